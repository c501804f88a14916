"""Ground as a plane. A plane is five numbers: a point on it, then its gradient dz/dx and dz/dy."""

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import jitable, kernel


@kernel
def height_at(plane: Array, x: float, y: float) -> float:
    """The plane's z over a point."""
    return float(plane[2] + plane[3] * (x - plane[0]) + plane[4] * (y - plane[1]))


@kernel
def plane_normal(plane: Array) -> Vector3:
    """The upward unit normal."""
    z = (1 + plane[3] ** 2 + plane[4] ** 2) ** -0.5
    return np.array((-plane[3] * z, -plane[4] * z, z))


@jitable
def fit_plane(points: Array, expected: tuple[float, float], prior: float) -> Array:
    """Through the mean of `points`, with the gradient s that minimises

        Σ (δz - s · (δx, δy))² + prior |s - expected|²

    Points in a row say nothing of the slope across it, so the `prior` (m²) must be above zero.
    """
    plane = np.empty(5)
    for axis in range(3):
        plane[axis] = points[:, axis].sum() / len(points)
    xx, yy, xy, xz, yz = prior, prior, 0.0, prior * expected[0], prior * expected[1]
    for point in points:
        x, y, z = point[0] - plane[0], point[1] - plane[1], point[2] - plane[2]
        xx, yy, xy, xz, yz = xx + x * x, yy + y * y, xy + x * y, xz + x * z, yz + y * z
    determinant = xx * yy - xy * xy
    plane[3], plane[4] = (yy * xz - xy * yz) / determinant, (xx * yz - xy * xz) / determinant
    return plane
