"""The shortest roomy route to a goal, on a grid of where the robot fits. All in the map frame."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from legged_gait.limits.outline import Outline
from legged_gait.navigation.obstacles import FACE, FLIGHT
from legged_model.arrays import Array, Flags, Vector2
from legged_model.numerics.compiled import kernel
from legged_model.terrain import Ground
from legged_model.terrain.queries import Index, height_function, nearest, standing_height
from legged_model.terrain.tiles import UNSEEN

WINDOW = 160  # cells each way from the robot; a farther goal is approached in stages
BORDER = 6.0  # berths of open ground, around all that matters, for detours
AMPLE_ROOM = 1.7  # berths: with less, a route costs more, so it keeps to the middle of a passage
CRAMP_COST = 6.0
FLIGHT_CELLS = 8  # over which stairs are judged
PROBE = 0.72  # cells: spheres of this radius on the grid overlap, so no thin wall slips between

Kind = Literal["direct", "moved", "stage", "unreachable"]


@dataclass(frozen=True, eq=False)
class Route:
    """`moved` ends at the free point nearest to a goal in an obstacle; `stage` ends on the way."""

    points: Array  # (points, 2); none if unreachable
    kind: Kind


def find_route(ground: Ground | None, outline: Outline, start: Vector2, goal: Vector2) -> Route:
    """By Dijkstra's search over a grid, or straight with no `ground`. Metres."""
    cell = outline.pace
    if ground is None:
        return Route(np.array([start, goal]), "direct")
    low, high = _window(ground, outline, start, goal)
    points = np.dstack(np.meshgrid(*map(np.arange, low, high + cell, (cell, cell)), indexing="ij"))
    room, raised = _room(ground, outline, points)
    free = room >= outline.berth
    if not free.any():
        return Route(np.zeros((0, 2)), "unreachable")
    from_start, to_goal = (np.linalg.norm(points - end, axis=2) for end in (start, goal))
    source = int(np.argmin(np.where(free, from_start, np.inf)))
    cramp = np.clip(AMPLE_ROOM - room / outline.berth, 0, None) / (AMPLE_ROOM - 1)
    graph = _graph(free, 1 + CRAMP_COST * cramp**2)
    cost, previous = dijkstra(graph, directed=False, indices=source, return_predecessors=True)
    reachable = np.isfinite(cost).reshape(free.shape)
    miss = np.where(reachable, to_goal, np.inf)
    kind: Kind = "direct"
    if np.any(goal < low) or np.any(goal > high):
        miss[1:-1, 1:-1] = np.inf
        kind = "stage" if np.isfinite(miss).any() else "unreachable"
    elif miss.min() > to_goal.min():
        nearest_free = np.where(free & ~raised, to_goal, np.inf).min()
        in_obstacle = (
            nearest_free > to_goal.min() and miss.min() <= nearest_free + 2 * outline.berth
        )
        kind = "moved" if in_obstacle else "unreachable"
    if kind == "unreachable":
        return Route(np.zeros((0, 2)), kind)
    cells = [int(np.argmin(miss))]
    while cells[-1] != source:
        cells.append(previous[cells[-1]])
    route = points.reshape(-1, 2)[cells[::-1]]
    return Route(np.vstack([route[:-1], goal]) if kind == "direct" else route, kind)


def _window(
    ground: Ground, outline: Outline, start: Vector2, goal: Vector2
) -> tuple[Vector2, Vector2]:
    """The lowest and the highest corner of the grid."""
    terrain, centres = ground.terrain, ground.solids.centres[:, :2]
    corners = [start, goal]
    if not terrain.repeats:
        bounds = ground.solids.half_bounds()[:, :2]
        corners += [centres - bounds, centres + bounds]
        index = ground.index
        samples = np.maximum(index.heights.shape, index.tiles.shape[:2])[::-1]
        first = np.array([index.x0, index.y0])
        corners += [first, first + index.cell * (samples - 1)] if samples.all() else []
    stacked, border = np.vstack(corners), BORDER * outline.berth
    limit = max(WINDOW * outline.pace, border)
    return (
        np.maximum(stacked.min(axis=0) - border, start - limit),
        np.minimum(stacked.max(axis=0) + border, start + limit),
    )


def _room(ground: Ground, outline: Outline, points: Array) -> tuple[Array, Flags]:
    """Each point's distance to a wall or a drop, and whether it is on top of an obstacle."""
    cell = outline.pace
    heights, steep, crowded, raised = _survey(
        ground.index, points, cell, outline.step, outline.height
    )
    is_seen = heights > UNSEEN
    known = np.where(is_seen, heights, np.inf)

    def drop(cells: int) -> Array:
        """To the lowest ground within so many cells along x or y."""
        lowest = [ndimage.minimum_filter1d(known, 2 * cells + 1, axis) for axis in (0, 1)]
        return np.asarray(heights - np.minimum(*lowest))

    blocked = crowded | (drop(1) > outline.drop) | (steep & (drop(2) > 2 * cell * FACE))
    blocked |= drop(FLIGHT_CELLS) > outline.step + FLIGHT_CELLS * cell * FLIGHT
    if not blocked.any():
        return np.full(blocked.shape, np.inf), raised
    return cell * ndimage.distance_transform_edt(~blocked), raised


@kernel
def _survey(
    index: Index, points: Array, cell: float, step: float, headroom: float
) -> tuple[Array, Flags, Flags, Flags]:
    shape = points.shape[:2]
    heights, crowded, raised = np.empty(shape), np.empty(shape, np.bool_), np.empty(shape, np.bool_)
    steep, probe = np.empty(shape, np.bool_), PROBE * cell
    for i in range(shape[0]):
        for j in range(shape[1]):
            x, y = points[i, j, 0], points[i, j, 1]
            soil = height_function(index, x, y)[0]
            heights[i, j] = standing_height(index, x, y, soil, headroom)
            steep[i, j] = nearest(index, x, y, heights[i, j] + 1e-6)[3] < 1 / math.hypot(1, FACE)
            room = nearest(index, x, y, heights[i, j] + step + probe)[0]
            crowded[i, j] = room < probe and heights[i, j] > UNSEEN
            raised[i, j] = heights[i, j] > soil + step
    return heights, steep, crowded, raised


def _graph(free: Flags, weight: Array) -> sparse.csr_matrix:
    """Each free cell joined to its eight neighbours."""
    width, cells, padded = free.shape[1], np.flatnonzero(free), np.pad(free, 1)
    edges = []
    for i, j in ((0, 1), (1, 0), (1, 1), (1, -1)):
        start = cells[padded[cells // width + 1 + i, cells % width + 1 + j]]
        end = start + i * width + j
        edges.append((start, end, math.hypot(i, j) * (weight.flat[start] + weight.flat[end])))
    starts, ends, costs = map(np.concatenate, zip(*edges))
    return sparse.csr_matrix((costs, (starts, ends)), shape=(free.size, free.size))
