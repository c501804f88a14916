# The reference for the body frame, at two or more knots. The body frame is fixed in the trunk:
# at the stance its origin is the centre of mass, x points forward and z up.

float64[] times         # s, increasing, on the clock of the plan's stamp
float64[] positions     # [knot][x, y, z], m
float64[] velocities    # [knot][x, y, z], m/s
float64[] orientations  # [knot][x, y, z, w]
