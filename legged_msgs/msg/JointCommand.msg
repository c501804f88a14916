# A joint applies kp (position - q) + kd (velocity - dq) + effort.
# Angles are the URDF's. Every array has one entry a name.

std_msgs/Header header              # the stamp of the sensors that it answers
builtin_interfaces/Time plan_stamp  # that of the plan that it follows; a driver can ignore it
bool has_plan

string[] name
float64[] position  # rad
float64[] velocity  # rad/s
float64[] effort    # N m
float64[] kp        # N m / rad
float64[] kd        # N m s / rad
