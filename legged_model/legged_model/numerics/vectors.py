"""Directions in space, for plain Python."""

import math

from legged_model.arrays import Array, Vector3


def across(vectors: Array, axis: Vector3) -> Array:
    """The part of each vector that is perpendicular to a unit axis."""
    return vectors - (vectors @ axis)[..., None] * axis


def unit(vector: Vector3) -> Vector3:
    """The same direction with a length of one. A vector of no length stays so."""
    return vector / max(math.hypot(*vector), 1e-12)
