"""Keeps the robot's parts clear of each other."""

import itertools
from typing import NamedTuple

import numpy as np

from legged_balance.righting.hulls import gap_between
from legged_balance.righting.solids import Pose, Solids, carry, pose_at
from legged_model.arrays import Array, Indices, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.triples import between, dot, row, set_row

TOUCHING = 0.003  # L


class Pairs(NamedTuple):
    """The solids that could hit each other."""

    solids: Indices  # (pairs, 2)
    gaps: Array  # (pairs,): m that each must keep
    balls: Array  # (solids, 4): a centre in its part's frame, and a radius that holds the solid


def pairs_of(solids: Solids, usual: Array, clearance: float, length: float) -> Pairs:
    """`usual` are joint positions that the robot takes anyway. `clearance` is in `length`s.

    Parts that share a joint may touch, and so may solids that overlap in a usual pose. Those that
    are close in one keep half of that gap. A solid inside the part that carries its own, as a rotor
    is in its housing, hits nothing.
    """
    poses, touching = [pose_at(solids, joints) for joints in usual], TOUCHING * length
    hulls = np.split(solids.corners, solids.starts[1:-1])
    centres = [hull.mean(axis=0) for hull in hulls]
    balls = [(*c, np.linalg.norm(hull - c, axis=1).max()) for hull, c in zip(hulls, centres)]
    parts, parents = solids.owners[solids.starts[:-1]], solids.parents
    placed = np.split(poses[0].corners, solids.starts[1:-1])
    outside = [
        (solid, part)
        for solid, part in enumerate(parts)
        if not any(
            _holds(placed[other], placed[solid].mean(axis=0), touching)
            for other in np.flatnonzero(parts == parents[part])
        )
    ]
    apart = [
        (first, second)
        for (first, a), (second, b) in itertools.combinations(outside, 2)
        if a != b and parents[a] != b and parents[b] != a
    ]
    wide = np.full(len(apart), 2 * clearance * length)
    pairs = Pairs(np.array(apart, np.int64).reshape(-1, 2), wide, np.array(balls))
    least = np.min([gaps(solids, pairs, pose) for pose in poses], axis=0)
    kept = least > touching
    return pairs._replace(solids=pairs.solids[kept], gaps=least[kept] / 2)


def _holds(hull: Array, point: Vector3, within: float) -> bool:
    return gap_between(hull, point[None], between(hull[0], point), within) < within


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
