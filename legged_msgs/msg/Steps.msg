# Each leg's next steps, as row-major arrays. Step k leaves foothold k and lands on foothold k + 1.
# Foothold 0 is where the foot stands, or last stood. A step that is not planned has infinite times.

uint8 legs           # front to rear, left before right
float64[] liftoff    # [leg][step], s, on the clock of the plan's stamp
float64[] touchdown  # [leg][step], s
float64[] lift       # [leg][step], m: how far the swing rises above its chord
float64[] footholds  # [leg][foothold][x, y, z], m: points on the ground
float64[] neutrals   # [leg][foothold][x, y, z], m: the footholds that would suit the path best
float64[] normals    # [leg][foothold][x, y, z]: of the ground
float64[] headings   # [leg][foothold], rad: the yaw of a sole
float64[] freedom    # [leg][foothold][ahead, aside], m: how far `balance` may move it
