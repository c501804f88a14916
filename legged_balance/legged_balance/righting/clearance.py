"""How far the robot's parts are from each other."""

from typing import NamedTuple

import numpy as np

from legged_balance.righting.hulls import gap_between
from legged_balance.righting.solids import Pose, Solids, carry
from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.triples import between, dot, row, set_row


class Pairs(NamedTuple):
    """The solids that could hit each other."""

    solids: Indices  # (pairs, 2)
    gaps: Array  # (pairs,): m that each must keep
    balls: Array  # (solids, 4): a centre in its part's frame, and a radius that holds the solid


@kernel
def gaps(solids: Solids, pairs: Pairs, pose: Pose) -> Array:
    """The distance between each pair's solids, or the gap that they must keep if that is less."""
    starts, balls, found = solids.starts, pairs.balls, pairs.gaps.copy()
    centres = np.empty((len(balls), 3))
    for solid, ball in enumerate(balls):
        set_row(centres, solid, carry(pose.frames[solids.owners[starts[solid]]], ball))
    for pair, gap in enumerate(pairs.gaps):
        a, b = pairs.solids[pair, 0], pairs.solids[pair, 1]
        offset = between(row(centres, a), row(centres, b))
        if dot(offset, offset) < (balls[a, 3] + balls[b, 3] + gap) ** 2:
            first = pose.corners[starts[a] : starts[a + 1]]
            second = pose.corners[starts[b] : starts[b + 1]]
            found[pair] = gap_between(first, second, offset, gap)
    return found
