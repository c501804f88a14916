# The ground: a height function with obstacles on it. Metres and radians, in the header's frame.
#
# The height is `floor` plus the grid, which is flat in each half of a cell. The diagonal runs
# from a cell's lowest x and y to its highest.

std_msgs/Header header  # the frame is map
string name

float64 floor
float64[] heights   # [y][x], above the floor; empty for no grid
uint32 columns      # samples along x
float64[2] origin   # x and y of the first sample
float64 cell 1.0    # between samples
bool repeats        # the grid and what stands on it tile the plane

float64[] spheres  # [sphere][x, y, z, radius]
float64[] boxes    # [box][x, y, z, three sizes, roll, pitch, yaw]
float64[] walls    # [wall][x and y of one end, x and y of the other, radius, z of the top]
float64[] exit     # x and y of the way out of a maze, or empty
