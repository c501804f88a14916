"""The linear inverted pendulum, ẍ = (g / h) (x - zmp)."""

import math

from legged_model.arrays import GRAVITY, Array
from legged_model.numerics.compiled import jitable


@jitable
def capture_point_of(position: Array, velocity: Array, height: float) -> Array:
    """Where to step to come to rest: position + velocity * sqrt(height / g). Metres."""
    return position + velocity * math.sqrt(height / GRAVITY)
