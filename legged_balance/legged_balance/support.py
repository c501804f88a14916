"""The measures of balance. Points are in the ground plane, in metres."""

import math

import numpy as np
from numpy.typing import ArrayLike

from legged_model.arrays import Array, Vector2, Vector3
from legged_model.errors import InputError
from legged_model.numerics.compiled import jitable
from legged_model.numerics.pendulum import capture_point_of
from legged_model.numerics.polygon import hull_indices, signed_margin

LEAST_SUPPORT = 0.1  # of the weight: with less vertical force, the ZMP is only noise


def support_polygon(contacts: ArrayLike) -> Array:
    """The convex hull of the contacts, anticlockwise: a segment, a point, or empty in flight."""
    points = _points(contacts, "contacts")
    return points[hull_indices(points)]


def stability_margin(point: ArrayLike, polygon: ArrayLike) -> float:
    """The distance from `point` to the polygon's edge, positive inside; -inf with no support."""
    x, y = checked_point(point, "point")
    corners = support_polygon(polygon)
    return signed_margin(x, y, corners) + 0.0 if len(corners) else -math.inf


def capture_point(position: ArrayLike, velocity: ArrayLike, height: float) -> Vector2:
    """Where to step to come to rest: position + velocity * sqrt(height / g)."""
    if not isinstance(height, (int, float, np.number)) or not 0 < height < math.inf:
        raise InputError(f"height must be a positive number of metres, not {height!r}")
    return capture_point_of(
        checked_point(position, "position"), checked_point(velocity, "velocity"), height
    )


@jitable
def zero_moment_point(
    com: Vector3, force: Vector3, torque: Vector3, ground_z: float, weight: float
) -> tuple[Vector2, bool]:
    """Where the ground's `force`, with its `torque` about the centre of mass, tips nothing.

    p = c - (h F + τ × z) / F_z. The flag is false, and there is none, with little vertical force.
    """
    if force[2] < LEAST_SUPPORT * weight:
        return com[:2].copy(), False
    height = com[2] - ground_z
    tipping = np.array([height * force[0] + torque[1], height * force[1] - torque[0]])
    return com[:2] - tipping / force[2], True


def _points(values: ArrayLike, name: str) -> Array:
    try:
        points = np.array(values, dtype=float)
    except (TypeError, ValueError):
        points = np.full(1, np.nan)
    if points.size == 0:
        return np.empty((0, 2))
    if points.ndim != 2 or points.shape[1] not in (2, 3) or not np.isfinite(points).all():
        raise InputError(f"{name} must be finite (x, y) coordinates, not {values!r}")
    return np.ascontiguousarray(points[:, :2])


def checked_point(value: ArrayLike, name: str) -> Vector2:
    """Its x and y. Raises `InputError`, which calls it `name`, if it is no point."""
    points = _points([value], name)  # type: ignore[arg-type]
    if len(points) != 1:
        raise InputError(f"{name} must be finite (x, y) coordinates, not {value!r}")
    return np.asarray(points[0])
