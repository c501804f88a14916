# When and where the feet go, and how the body should move over them.
# A plan is a function of absolute time, so a late one does no harm.

std_msgs/Header header                # when it was planned; the frame is odom
builtin_interfaces/Time origin_stamp  # that of the BalanceState that it was planned from

string gait          # the gait in use: never "auto"
float64 period       # s: of a stride; the horizon of a standing plan
float64[3] velocity  # forward and left in m/s, yaw in rad/s: the command, limited and ramped
BodyPath path
Steps steps
float64[] posture    # [joint]: held joints' targets, and the seed for the legs' IK
float64[] swivel     # [leg], rad: the turn of each knee's plane from the stance's
bool is_static       # the path keeps the centre of mass over the feet
bool mapped          # heights come from a terrain; if not, they are above flat ground at z = 0
string grade         # FLAT, INCLINE, WALL or OVERHANG
string status        # of the goal, and why the robot is blocked or walks blind, if it does
