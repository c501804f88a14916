"""Turns measured heights into tiles: small planes that are free of noise, and keep a stair's edge.

A tile is a cell's height, and its gradient along x and y. Smoothing would make a ramp of a riser,
so a cell's plane is fitted only to those of its neighbours that lie on the same surface.
"""

import math

import numpy as np

from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import jitable, kernel

UNSEEN = -1e5  # m: the height of ground that is not known
AROUND = 2  # cells each way that a fit uses, and across which a hole is bridged
NOISES = 3.5  # standard deviations within which two heights are of one surface
SLANT = 0.8  # cells: the same, for a slope that a robot could walk on
SURE_SLOPE = 3.0  # standard errors that a gradient needs, or the tile is level
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def noise_of(heights: Array) -> float:
    """The standard deviation in metres, from a median, which neither slopes nor edges move."""
    rows = heights[:: max(1, len(heights) // 40)]
    bends = np.abs(np.diff(rows, 2)).ravel()
    bends = bends[np.isfinite(bends)]
    return float(np.median(bends)) / (0.6745 * math.sqrt(6)) if len(bends) else 0.0


@jitable
def _height(heights: Array, row: int, column: int) -> float:
    inside = 0 <= row < heights.shape[0] and 0 <= column < heights.shape[1]
    return float(heights[row, column]) if inside else math.nan


@jitable
def _is_borne_out(heights: Array, row: int, column: int, tolerance: float) -> bool:
    """A cell that no neighbour agrees with is a stray return."""
    for down, right in DIRECTIONS:
        for way in (1, -1):
            other = _height(heights, row + way * down, column + way * right)
            if abs(other - heights[row, column]) <= tolerance:
                return True
    return False


@jitable
def _bridged(heights: Array, row: int, column: int, tolerance: float) -> float:
    """From known cells on opposite sides, so that no tread grows into the shadow of its edge."""
    best, least = UNSEEN, math.inf
    for down, right in DIRECTIONS:
        before = after = math.nan
        for cells in range(AROUND, 0, -1):
            one = _height(heights, row - cells * down, column - cells * right)
            other = _height(heights, row + cells * down, column + cells * right)
            before, after = (
                before if math.isnan(one) else one,
                after if math.isnan(other) else other,
            )
        misfit = max(abs(before - after), tolerance)
        if not math.isnan(before + after) and misfit < least:
            best, least = (
                (before + after) / 2 if misfit <= tolerance else min(before, after),
                misfit,
            )
    return best


@kernel
def level_tiles(heights: Array, noise: float, cell: float) -> Array:
    """(rows, columns, 3), with holes bridged and stray returns dropped, but not yet fitted."""
    tiles, tolerance = np.zeros((*heights.shape, 3)), 1.5 * max(NOISES * noise, SLANT * cell)
    for row in range(heights.shape[0]):
        for column in range(heights.shape[1]):
            height = heights[row, column]
            if math.isnan(height) or not _is_borne_out(heights, row, column, tolerance):
                bridged = _bridged(heights, row, column, tolerance)
                height = height if bridged == UNSEEN and not math.isnan(height) else bridged
            tiles[row, column, 0] = height
    return tiles


@kernel
def fit_tiles(
    tiles: Array,
    fitted: Flags,
    heights: Array,
    window: tuple[int, int, int],
    noise: float,
    cell: float,
) -> None:
    """Fits the tiles not yet `fitted` in a `window`: a row, a column, and cells each way."""
    (middle_row, middle_column, half), tolerance = window, max(NOISES * noise, SLANT * cell)
    for row in range(max(middle_row - half, 0), min(middle_row + half + 1, len(tiles))):
        for column in range(
            max(middle_column - half, 0), min(middle_column + half + 1, tiles.shape[1])
        ):
            if not fitted[row, column] and tiles[row, column, 0] > UNSEEN:
                plane = (tiles[row, column, 0], 0.0, 0.0)
                for _ in range(2):
                    plane = _refitted(heights, row, column, plane, tolerance, noise)
                tiles[row, column, 0] = plane[0]
                tiles[row, column, 1], tiles[row, column, 2] = plane[1] / cell, plane[2] / cell
            fitted[row, column] = True


@jitable
def _refitted(
    heights: Array,
    row: int,
    column: int,
    plane: tuple[float, float, float],
    tolerance: float,
    noise: float,
) -> tuple[float, float, float]:
    """Least squares over the cells near a `plane`: a height, and its rise a cell along x and y."""
    count = u = v = z = uu = vv = uv = uz = vz = 0.0
    for j in range(max(-AROUND, -row), min(AROUND + 1, heights.shape[0] - row)):
        for i in range(max(-AROUND, -column), min(AROUND + 1, heights.shape[1] - column)):
            rise = heights[row + j, column + i] - plane[0]
            if abs(rise - plane[1] * i - plane[2] * j) <= tolerance:
                count, u, v, z = count + 1, u + i, v + j, z + rise
                uu, vv, uv, uz, vz = (
                    uu + i * i,
                    vv + j * j,
                    uv + i * j,
                    uz + i * rise,
                    vz + j * rise,
                )
    if not count:
        return plane
    uu, vv, uv = uu - u * u / count + 1e-6, vv - v * v / count + 1e-6, uv - u * v / count
    uz, vz, determinant = uz - u * z / count, vz - v * z / count, uu * vv - uv * uv
    along_x, along_y = (vv * uz - uv * vz) / determinant, (uu * vz - uv * uz) / determinant
    if along_x * uz + along_y * vz <= (SURE_SLOPE * noise) ** 2:
        along_x = along_y = 0.0
    return plane[0] + (z - along_x * u - along_y * v) / count, along_x, along_y
