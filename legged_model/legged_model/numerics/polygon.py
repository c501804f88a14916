"""Convex polygons in the ground plane. Compiled: SciPy's hull costs a whole tick's budget."""

import math

import numpy as np

from legged_model.arrays import Array, Indices, Vector2
from legged_model.numerics.compiled import jitable, kernel

COINCIDENT = 1e-9  # metres: closer points are one point, and a thinner triangle is a line


@kernel
def hull_indices(points: Array) -> Indices:
    """The rows that are corners of the hull, anticlockwise, by gift wrapping. Uses x and y."""
    count = len(points)
    corners = np.empty(count, np.int64)
    if count == 0:
        return corners
    first = 0
    for i in range(count):
        if (points[i, 0], points[i, 1]) < (points[first, 0], points[first, 1]):
            first = i
    found, current = 0, first
    while found < count:
        corners[found] = current
        found += 1
        best, best_x, best_y, best_length = -1, 0.0, 0.0, 0.0
        for i in range(count):
            x, y = points[i, 0] - points[current, 0], points[i, 1] - points[current, 1]
            length = math.hypot(x, y)
            if length < COINCIDENT:
                continue
            turn = best_x * y - best_y * x
            in_line = abs(turn) <= COINCIDENT * max(length, best_length)
            if best < 0 or (length > best_length if in_line else turn < 0):
                best, best_x, best_y, best_length = i, x, y, length
        for corner in corners[:found]:
            gap_x, gap_y = points[best, 0] - points[corner, 0], points[best, 1] - points[corner, 1]
            if best < 0 or math.hypot(gap_x, gap_y) < COINCIDENT:
                return corners[:found].copy()
        current = best
    return corners


@jitable
def nearest_on_edge(x: float, y: float, polygon: Array) -> tuple[float, float, bool]:
    """The nearest point of an anticlockwise polygon's outline, and whether (x, y) is inside."""
    inside = len(polygon) > 2
    best_x, best_y, best_distance = x, y, math.inf
    for i in range(len(polygon)):
        start, end = polygon[i], polygon[(i + 1) % len(polygon)]
        edge_x, edge_y = end[0] - start[0], end[1] - start[1]
        from_x, from_y = x - start[0], y - start[1]
        inside = inside and edge_x * from_y - edge_y * from_x >= 0
        along = (from_x * edge_x + from_y * edge_y) / max(edge_x**2 + edge_y**2, COINCIDENT**2)
        along = min(max(along, 0.0), 1.0)
        distance = math.hypot(from_x - along * edge_x, from_y - along * edge_y)
        if distance < best_distance:
            best_x, best_y = start[0] + along * edge_x, start[1] + along * edge_y
            best_distance = distance
    return best_x, best_y, inside


@kernel
def signed_margin(x: float, y: float, polygon: Array) -> float:
    """The distance to the outline, positive inside. Zero for a polygon with no corners."""
    edge_x, edge_y, inside = nearest_on_edge(x, y, polygon)
    distance = math.hypot(x - edge_x, y - edge_y)
    return distance if inside else -distance


@jitable
def pull_inside(x: float, y: float, polygon: Array, margin: float) -> Vector2:
    """A point near (x, y) that is `margin` inside the polygon, or as far as there is room."""
    corners = len(polygon)
    if corners < 3:
        x, y, _ = nearest_on_edge(x, y, polygon)
        return np.array([x, y])
    margin = min(margin, signed_margin(polygon[:, 0].mean(), polygon[:, 1].mean(), polygon))
    for i in range(4 * corners):  # alternating projections; four rounds settle a sharp corner
        start, end = polygon[i % corners], polygon[(i + 1) % corners]
        length = math.hypot(end[0] - start[0], end[1] - start[1])
        inward_x, inward_y = (start[1] - end[1]) / length, (end[0] - start[0]) / length
        shortfall = max(0.0, margin - (x - start[0]) * inward_x - (y - start[1]) * inward_y)
        x, y = x + shortfall * inward_x, y + shortfall * inward_y
    return np.array([x, y])
