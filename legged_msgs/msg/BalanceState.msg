# Why the robot stays up, or why it does not. Every number is finite, in SI units.

std_msgs/Header header                # the stamp of the sensors; the frame is odom
builtin_interfaces/Time origin_stamp  # when odom was placed; a change voids older points

# The body frame is fixed in the trunk: at the stance its origin is the centre of mass,
# x points forward and z up. Its twist is given in odom's axes.
geometry_msgs/Pose body_pose
geometry_msgs/Twist body_twist
float64[] joint_positions  # as `legged inspect` orders them; commanded, with no joint feedback

geometry_msgs/Point com
geometry_msgs/Vector3 com_velocity
geometry_msgs/Point com_projection     # on the ground, along gravity
geometry_msgs/Point zmp                # com_projection when not valid
bool zmp_valid
geometry_msgs/Point capture_point
geometry_msgs/Point[] support_polygon  # anticlockwise: no corner in flight, one, two or more

# Distances to the polygon's edge: positive inside, negative outside, zero in flight.
float64 static_margin
float64 zmp_margin
float64 capture_margin

# One a leg: front to rear, left before right.
geometry_msgs/Point[] feet       # each foot's lowest point, or its sole's centre
bool[] contacts
geometry_msgs/Point[] footholds  # where a swinging foot will land; where the others stand

string strategy   # none, ankle, stepping, flight or fallen
string mode       # passive, standing_up, getting_up, active, lying_down or stopped
bool tripped      # a swinging foot has just hit something
bool may_step     # false while the robot is passive, stopped, lying down or lifted
bool steers_feet  # `balance` moves footholds itself; if not, the plan is played as it is
