"""Draws triangles with a depth buffer, on the CPU: OpenGL needs a screen or a system's drivers."""

import math

import numpy as np

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import numba


def nearest_triangles(triangles: Array, width: int, height: int) -> tuple[Indices, Array]:
    """For each pixel, the number of the nearest triangle that covers it, or -1, and its depth.

    `triangles` is (n, 3, 3): each corner's column, row and depth, in an orthographic view.
    """
    nearest, depths = np.full((height, width), -1), np.full((height, width), np.inf)
    _compiled_fill(np.ascontiguousarray(triangles), nearest, depths)
    return nearest, depths


def _fill(triangles: Array, nearest: Indices, depths: Array) -> None:
    height, width = depths.shape
    for number in range(len(triangles)):
        x0, y0, z0 = triangles[number, 0]
        x1, y1, z1 = triangles[number, 1]
        x2, y2, z2 = triangles[number, 2]
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        if not abs(area) > 1e-9:
            continue
        along = ((z1 - z0) * (y2 - y0) - (z2 - z0) * (y1 - y0)) / area  # the depth's gradient
        down = ((z2 - z0) * (x1 - x0) - (z1 - z0) * (x2 - x0)) / area
        top, bottom = math.ceil(min(y0, y1, y2)), math.floor(max(y0, y1, y2))
        for y in range(max(top, 0), min(bottom + 1, height)):
            left, right = float(width), -1.0  # where the edges cross this row
            for xa, ya, xb, yb in ((x0, y0, x1, y1), (x1, y1, x2, y2), (x2, y2, x0, y0)):
                if ya != yb and min(ya, yb) <= y <= max(ya, yb):
                    crossing = xa + (y - ya) * (xb - xa) / (yb - ya)
                    left, right = min(left, crossing), max(right, crossing)
            for x in range(max(math.ceil(left - 1e-6), 0), min(math.floor(right) + 1, width)):
                depth = z0 + along * (x - x0) + down * (y - y0)
                if depth < depths[y, x]:
                    nearest[y, x], depths[y, x] = number, depth


_compiled_fill = numba.njit(_fill)  # not among the cached kernels, which every start would check
