"""What to call the ground that a robot is on."""

import math

GRADES = (("FLAT", 10.0), ("INCLINE", 60.0), ("WALL", 120.0))  # up to these degrees from level
WALKABLE = ("FLAT", "INCLINE")


def grade_of(normal_z: float) -> str:
    """FLAT, INCLINE, WALL or OVERHANG, from the z of the ground's unit normal."""
    steeper = (name for name, limit in GRADES if normal_z >= math.cos(math.radians(limit)))
    return next(steeper, "OVERHANG")
