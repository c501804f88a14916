"""What is above and below a point in a user's world. No controller is told of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from legged_model.arrays import Array, Indices

BUCKET = 0.25  # m: triangles are looked up once for each square of this size
NUDGE = np.array([1.0, math.pi]) * 1e-6  # m: so that a line does not run along an edge
THIN = 1e-5  # m: surfaces closer than this are at one height
SUNK = 0.02  # m by which a sole may be under our picture of the ground, and still stand on it


class Column(NamedTuple):
    """Where a vertical line meets surfaces, from the lowest up."""

    heights: Array
    upward: Array  # the z of each unit normal
    parts: Indices

    def is_clear(self, low: float, high: float) -> bool:
        """Whether this stretch is outside every part. Under an open surface counts as inside."""
        above = self.heights > low + THIN
        if np.any(self.heights[above] < high):
            return False
        # Of a sheet with two faces, the underside comes first.
        order = np.argsort(self.heights[above] + THIN * np.sign(self.upward[above]))
        _, firsts = np.unique(self.parts[above][order], return_index=True)
        return bool(np.all(self.upward[above][order][firsts] < 0))


class Surface:
    """Answers as `Ground` does. Where nothing is below a point, the height is `bottom`."""

    def __init__(self, parts: Sequence[Array], bottom: float) -> None:
        triangles = np.concatenate([np.zeros((0, 3, 3)), *parts])
        owners = np.repeat(np.arange(len(parts)), [len(each) for each in parts])
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        kept = np.abs(normals[:, 2]) > 1e-6 * np.linalg.norm(normals, axis=1)  # not upright
        self._triangles, self._owners, self._bottom = triangles[kept], owners[kept], bottom
        self._upward = normals[kept, 2] / np.linalg.norm(normals[kept], axis=1)
        outlines = self._triangles[..., :2]
        self._low, self._high = outlines.min(axis=1) // BUCKET, outlines.max(axis=1) // BUCKET
        self._buckets: dict[tuple[float, ...], Indices] = {}

    def column(self, point: Array) -> Column:
        """Where the vertical line through a point's x and y meets the surfaces."""
        place = point[:2] + NUDGE
        if (key := tuple(place // BUCKET)) not in self._buckets:
            overlaps = (self._low <= key) & (self._high >= key)
            self._buckets[key] = np.flatnonzero(overlaps[:, 0] & overlaps[:, 1])
        near = self._buckets[key]
        x, y, z = np.moveaxis(self._triangles[near] - (*place, 0.0), 2, 0)
        # Each corner's weight is the area that the line spans with the other two.
        areas = x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]
        hit = np.all(areas * self._upward[near, None] >= 0, axis=1)
        heights = (areas * z)[hit].sum(axis=1) / areas[hit].sum(axis=1)
        order = np.argsort(heights)
        met = near[hit][order]
        return Column(heights[order], self._upward[met], self._owners[met])

    def height_below(self, points: ArrayLike) -> Array:
        """The z of the upward surface under each point, in metres."""
        return np.array([self._below(point)[0] for point in np.asarray(points)])

    def distance(self, points: ArrayLike) -> Array:
        """To the plane of the triangle below each point."""
        points = np.asarray(points)
        heights, upward = np.array([self._below(point) for point in points]).T
        return np.asarray((points[:, 2] - heights) * upward)

    def _below(self, point: Array) -> tuple[float, float]:
        heights, upward, _ = self.column(point)
        under = np.flatnonzero((heights <= point[2] + SUNK) & (upward > 0))
        return (heights[under[-1]], upward[under[-1]]) if len(under) else (self._bottom, 1.0)
