"""Two questions about convex hulls of points, asked too often for a call into a library."""

import math

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import inlined, jitable
from legged_model.numerics.triples import (
    Triple,
    across,
    between,
    crossed,
    direction_and_length,
    dot,
    moved,
    row,
    scaled,
)

MOST_ITERATIONS = 40


@jitable
def farthest(points: Array, way: Triple) -> tuple[int, float]:
    """The point that lies farthest along `way`, and how far."""
    best, most = 0, -math.inf
    for index in range(len(points)):
        extent = dot(row(points, index), way)
        if extent > most:
            best, most = index, extent
    return best, most


@jitable
def gap_between(first: Array, second: Array, offset: Triple, enough: float) -> float:
    """The distance between two hulls, or `enough` if it is more. Gilbert's algorithm.

    `offset` is from any point in the first to any in the second.
    """
    for _ in range(MOST_ITERATIONS):
        way, length = direction_and_length(offset)
        near, reach = farthest(first, way)
        far, back = farthest(second, scaled(-1.0, way))
        if -back - reach >= enough:
            return enough
        step = between(offset, between(row(first, near), row(second, far)))
        if length + back + reach < 0.02 * enough:  # the two bounds have met
            break
        offset = moved(offset, min(1.0, -dot(offset, step) / dot(step, step)), step)
    return min(length, enough)


@jitable
def settle(points: Array, com: Triple, down: Triple, face: Indices) -> tuple[Triple, float]:
    """The face on which a hull comes to rest: its normal, and its distance from `com`.

    The hull falls onto the face under its centre of mass, until that is the one on which it lies.
    `face` holds three corners: a guess at first, or -1, and then the answer.
    """
    normal, height = down, 0.0
    for _ in range(MOST_ITERATIONS):
        normal, height = _face_under(points, com, normal, face)
        if _is_under(points, com, face, normal):
            break
    return normal, height


@inlined
def _corners(points: Array, com: Triple, face: Indices) -> tuple[Triple, Triple, Triple]:
    a, b, c = row(points, face[0]), row(points, face[1]), row(points, face[2])
    return between(com, a), between(com, b), between(com, c)


@inlined
def _is_under(points: Array, com: Triple, face: Indices, down: Triple) -> bool:
    if face[0] < 0 or face[1] < 0 or face[2] < 0:
        return False
    a, b, c = _corners(points, com, face)
    return min(dot(crossed(a, b), down), dot(crossed(b, c), down), dot(crossed(c, a), down)) >= 0


@jitable
def _face_under(points: Array, com: Triple, down: Triple, face: Indices) -> tuple[Triple, float]:
    """Portal refinement: a triangle round the plumb line is pushed out until it is on the hull."""
    if _is_under(points, com, face, down):
        a, b, c = _corners(points, com, face)
    else:
        face[:] = -1
        (first, second), tiny = across(down), 1e-4  # m: well inside any robot
        centre = scaled(tiny, down)
        a, b = moved(centre, tiny, first), moved(centre, tiny, second)
        c = moved(moved(centre, -tiny, first), -tiny, second)
    for _ in range(MOST_ITERATIONS):
        normal = direction_and_length(crossed(between(a, b), between(a, c)))[0]
        corner, height = farthest(points, normal)
        height -= dot(com, normal)
        if height < dot(a, normal) + 1e-7:
            break
        point = between(com, row(points, corner))
        parting = crossed(down, point)
        if dot(a, parting) >= 0 > dot(b, parting):
            c, face[2] = point, corner
        elif dot(b, parting) >= 0 > dot(c, parting):
            a, face[0] = point, corner
        else:
            b, face[1] = point, corner
    return normal, height
