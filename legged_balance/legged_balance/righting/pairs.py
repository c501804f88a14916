"""Which of a robot's solids could hit each other, and how far apart they must stay."""

import itertools

import numpy as np

from legged_balance.righting.clearance import Pairs, gaps
from legged_balance.righting.hulls import gap_between
from legged_balance.righting.solids import Solids, pose_at
from legged_model.arrays import Array, Vector3
from legged_model.numerics.triples import between

TOUCHING = 0.003  # L
SAG = 0.06  # rad by which a limb may be off its course
LEAST_GAP = 0.02  # L


def pairs_of(solids: Solids, usual: Array, length: float) -> Pairs:
    """`usual` are joint positions that the robot takes anyway, from its stance on. `length` is L.

    Parts that share a joint may touch, and so may solids that overlap at the stance. Those that
    are close in a usual pose keep half of that gap. A solid inside the part that carries its own,
    as a rotor is in its housing, hits nothing.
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
    roots = parts.copy()  # the part of each solid's limb that is on the trunk
    while (parents[roots] > 0).any():
        roots = np.where(parents[roots] > 0, parents[roots], roots)
    middles = np.array([hull.mean(axis=0) for hull in placed])
    levers = np.linalg.norm(middles - poses[0].frames[roots, :, 3], axis=1) * (parts > 0)
    numbers = np.array(apart, np.int64).reshape(-1, 2)
    wanted = np.maximum(SAG * levers[numbers].max(axis=1), LEAST_GAP * length)
    pairs = Pairs(numbers, 2 * wanted, np.array(balls))
    found = np.array([gaps(solids, pairs, pose) for pose in poses])
    kept, least = found[0] > touching, np.where(found > touching, found, np.inf).min(axis=0)
    return pairs._replace(solids=pairs.solids[kept], gaps=least[kept] / 2)


def _holds(hull: Array, point: Vector3, within: float) -> bool:
    return gap_between(hull, point[None], between(hull[0], point), within) < within
