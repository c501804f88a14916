"""Which of a robot's solids could hit each other, and how far apart they must stay."""

import itertools

import numpy as np
from numpy.random import Generator

from legged_balance.righting.clearance import Pairs, gaps
from legged_balance.righting.hulls import gap_between
from legged_balance.righting.solids import COARSENESS, Solids, pose_at
from legged_model.arrays import Array, Indices, Vector3
from legged_model.numerics.triples import between

TOUCHING = 0.003  # L
SAG = 0.06  # rad by which a limb may be off its course
PARTED, PARTING = 0.01, (0.01, 0.15, 100)  # L; the least and most rad to try, and how often
LEAST_GAP = 0.02  # L


def pairs_of(solids: Solids, usual: Array, length: float) -> Pairs:
    """`usual` are joint positions that the robot takes anyway, from its stance on. `length` is L.

    Parts that share a joint may touch, and so may solids that overlap at the stance. Those that
    are close in a usual pose keep part of that gap. A solid inside the part that carries its own,
    as a rotor is in its housing, may touch what the housing may.
    """
    poses, touching = [pose_at(solids, joints) for joints in usual], TOUCHING * length
    hulls = np.split(solids.corners, solids.starts[1:-1])
    centres = [hull.mean(axis=0) for hull in hulls]
    balls = [(*c, np.linalg.norm(hull - c, axis=1).max()) for hull, c in zip(hulls, centres)]
    parts, parents = solids.owners[solids.starts[:-1]], solids.parents
    placed = np.split(poses[0].corners, solids.starts[1:-1])
    middles = np.array([hull.mean(axis=0) for hull in placed])
    touchable = [{part, parents[part]} for part in parts]
    for solid, carrier in enumerate(parents[parts]):
        housings = np.flatnonzero(parts == carrier)
        if any(_holds(placed[housing], middles[solid], touching) for housing in housings):
            touchable[solid].add(parents[carrier])
    apart = [
        (a, b)
        for a, b in itertools.combinations(range(len(parts)), 2)
        if parts[a] not in touchable[b] and parts[b] not in touchable[a]
    ]
    roots = parts.copy()  # the part of each solid's limb that is on the trunk
    while (parents[roots] > 0).any():
        roots = np.where(parents[roots] > 0, parents[roots], roots)
    levers = np.linalg.norm(middles - poses[0].frames[roots, :, 3], axis=1) * (parts > 0)
    numbers = np.array(apart, np.int64).reshape(-1, 2)
    wanted = np.maximum(SAG * levers[numbers].max(axis=1), LEAST_GAP * length)
    pairs = Pairs(numbers, 2 * wanted, np.array(balls))
    found = np.array([gaps(solids, pairs, pose) for pose in poses])
    kept, least = found[0] > touching, np.where(found > touching, found, np.inf).min(axis=0)
    # Their shapes may be this much closer than their solids.
    unsure = np.minimum(0.9 * least, 1.5 * COARSENESS * length)
    return pairs._replace(solids=numbers[kept], gaps=np.maximum(least / 2, unsure)[kept])


def parted(
    solids: Solids, pairs: Pairs, joints: Array, bounds: Array, length: float, random: Generator
) -> Array:
    """Joint positions nearby, within `bounds`, at which no solids touch, if there are any.

    From there the search can tell which way leads apart, and which way through.
    """

    def touching(at: Array) -> Indices:
        found = gaps(solids, pairs, pose_at(solids, at))
        return pairs.solids[found < np.minimum(pairs.gaps, PARTED * length)]

    stuck = touching(joints)
    for spread in np.geomspace(*PARTING):
        if not len(stuck):
            break
        moves = np.zeros(len(solids.parents))
        for part in solids.owners[solids.starts[stuck[random.integers(len(stuck))]]]:
            while part > 0:
                moves[part], part = random.normal(0.0, spread), solids.parents[part]
        tried = np.where(moves[1:], np.clip(joints + moves[1:], *bounds), joints)
        if len(left := touching(tried)) < len(stuck):
            joints, stuck = tried, left
    return joints


def _holds(hull: Array, point: Vector3, within: float) -> bool:
    return gap_between(hull, point[None], between(hull[0], point), within) < within
