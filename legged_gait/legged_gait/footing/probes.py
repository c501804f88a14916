"""What a map shows around a foot: whether it is known, how its edges run, and how far off it is."""

import math

import numpy as np

from legged_gait.footing.foothold_search import LEDGE, FootholdRules, standing_place
from legged_model.arrays import Array
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.numerics.triples import Triple
from legged_model.terrain.queries import Index, height_function, standing_height
from legged_model.terrain.tiles import UNSEEN

EDGE_PROBES = 40
EDGE_SIGHT = 0.8  # L
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@jitable
def edge_skew(index: Index, rules: FootholdRules, spot: Triple, heading: float) -> float:
    """The turn from `heading` that squares a foot to the ledges near `spot`, or zero with none."""
    point, normal = standing_place(index, spot, rules.headroom)
    (x, y, z), ahead, left = point, 0.0, 0.0
    for probe in range(EDGE_PROBES):  # opposite pairs, on a sunflower's spiral
        radius = EDGE_SIGHT * rules.length * math.sqrt((probe + 0.5) / EDGE_PROBES)
        u, v = radius * math.cos(probe * GOLDEN_ANGLE), radius * math.sin(probe * GOLDEN_ANGLE)
        rise = standing_height(index, x + u, y + v, z, rules.headroom)
        rise -= standing_height(index, x - u, y - v, z, rules.headroom)
        rise += 2 * (u * normal[0] + v * normal[1]) / max(normal[2], 0.5)
        if LEDGE * rules.length < abs(rise) < 4 * rules.rise:
            ahead, left = ahead + rise * u, left + rise * v
    if not (ahead or left):
        return 0.0
    skew = (math.atan2(left, ahead) - heading + math.pi / 4) % (math.pi / 2) - math.pi / 4
    return clamp(skew, -rules.twist, rules.twist)


@jitable
def is_near_seen(index: Index, rules: FootholdRules, x: float, y: float) -> bool:
    """Whether the map has heights anywhere near a point."""
    for probe in range(9):
        u, v = (probe // 3 - 1) * rules.margin, (probe % 3 - 1) * rules.margin
        if height_function(index, x + u, y + v)[0] > UNSEEN:
            return True
    return False


@kernel
def is_seen(index: Index, rules: FootholdRules, points: Array) -> bool:
    """Whether the map has heights near any of these points."""
    seen = False
    for x, y, _ in points:
        seen = seen or is_near_seen(index, rules, x, y)
    return seen


@kernel
def height_errors(index: Index, rules: FootholdRules, feet: Array) -> Array:
    """How far the map lies over each foot, or NaN. Beside an edge, the nearer side counts."""
    errors = np.full(len(feet), np.nan)
    for leg, (x, y, z) in enumerate(feet):
        for probe in range(4, 13 if math.isfinite(z) else 0):  # from the middle
            u, v = (probe % 9 // 3 - 1) * rules.margin, (probe % 3 - 1) * rules.margin
            height = standing_height(index, x + u, y + v, z, rules.headroom)
            if height > UNSEEN and not abs(height - z) > abs(errors[leg]) - rules.margin:
                errors[leg] = height - z
    return errors
