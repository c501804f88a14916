# What the foot sensors feel.

std_msgs/Header header
string[] name    # of each leg or its foot link; if empty: front to rear, left before right
bool[] contacts  # true on the ground
