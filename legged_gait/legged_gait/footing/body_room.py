"""Fits a body between what its legs can reach and what its trunk must clear. Lengths are in L."""

import functools
import math
from typing import NamedTuple

import numpy as np

from legged_gait.limits.outline import belly
from legged_gait.limits.reach import spheres_of_reach
from legged_gait.motion.sampling import step_at, swing_shape
from legged_gait.plan import Steps
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable
from legged_model.numerics.small_matrices import apply
from legged_model.numerics.triples import Triple, between, moved, set_row
from legged_model.robot import Robot
from legged_model.terrain.queries import Index, nearest

BELLY_ROOM = 0.15
FOLD = 0.5  # from the top of a swing to its hip: any nearer, and the leg can't follow
LOWEST = 0.6  # of a leg's length: a longer lunge than this allows is not worth crouching for
# The power of a swing's progress by which the body follows a foot down, with soles and without. A
# knee that points at the stair would meet it if its hip sank before it had passed the edge.
LATENESS = {True: 1.0, False: 2.5}
ROUNDS = 4


class BodyShape(NamedTuple):
    """In the body frame, in metres."""

    reach: Array  # see `spheres_of_reach`
    belly: Array  # see `belly`
    belly_room: float
    fold: float
    lateness: float
    inertia: float  # m²: how dear a change of pitch is, against one of height


@functools.lru_cache(maxsize=8)
def body_shape(robot: Robot) -> BodyShape:
    """A trunk over soles stays upright, and is far above the ground."""
    reach, length, soles = spheres_of_reach(robot), robot.leg_length, robot.has_soles
    return BodyShape(
        reach=reach,
        belly=np.zeros((0, 4)) if soles else belly(robot),
        belly_room=float(BELLY_ROOM * length),
        fold=float(FOLD * length),
        lateness=LATENESS[soles],
        inertia=math.inf if soles else max(float(np.mean(reach[:, 0] ** 2)), (length / 4) ** 2),
    )


@jitable
def carried_foot(steps: Steps, leg: int, time: float, lateness: float) -> Triple:
    """Where the body takes a foot to be: in a swing, on the chord."""
    k, progress = step_at(steps, leg, time)
    chord = between(steps.footholds[leg, k], steps.footholds[leg, k + 1])
    along = swing_shape(progress**lateness if chord[2] < 0 else progress)[0]
    return moved(steps.footholds[leg, k], along, chord)


@jitable
def room_for_body(
    shape: BodyShape,
    steps: Steps,
    pose: tuple[float, Vector3, Rotation],
    index: Index,
    placement: tuple[Rotation, Vector3],
) -> Triple:
    """The rise and the change of gradient that a body needs, at a time, position and rotation.

    `placement` takes the plan's frame to the ground's. Where bounds conflict, the legs' reach wins.
    """
    (time, body, rotation), balls, legs = pose, len(shape.belly), len(shape.reach)
    bounds = np.empty((balls + 2 * legs, 3))  # x and y from the body, and a least or a most rise
    for row, ball in enumerate(shape.belly):
        arm = apply(rotation, ball[:3])
        x, y, z = apply(placement[0], body + arm) + placement[1]
        lack = shape.belly_room + ball[3] - nearest(index, x, y, z)[0]
        set_row(bounds, row, (arm[0], arm[1], min(lack, 2 * shape.belly_room)))
    for leg, sphere in enumerate(shape.reach):
        hip, foot = (
            body + apply(rotation, sphere[:3]),
            carried_foot(steps, leg, time, shape.lateness),
        )
        k, progress = step_at(steps, leg, time)
        ends = steps.footholds[leg, k : k + 2, 2]
        top = ends.max() + steps.lift[leg, k] if 0 < progress < 1 else foot[2]
        x, y, z = between(hip, foot)
        upright = math.sqrt(max(sphere[3] ** 2 - x * x - y * y, (LOWEST * sphere[3]) ** 2))
        x, y = sphere[0] * rotation[0, 0], sphere[0] * rotation[1, 0]  # so that it never rolls
        set_row(bounds, balls + leg, (x, y, top + min(shape.fold, LOWEST * sphere[3]) - hip[2]))
        set_row(bounds, balls + legs + leg, (x, y, z + upright))
    # Going up, to pitch for a stretched hind leg would carry its hip further still from the foot.
    climbs, rise, along_x, along_y = rotation[2, 0] > 0.02, 0.0, 0.0, 0.0
    for _ in range(ROUNDS):  # each bound in turn is met by the least change
        for row, (x, y, bound) in enumerate(bounds):
            lack, is_most = bound - rise - along_x * x - along_y * y, row >= balls + legs
            turns = 0.0 if is_most and climbs else 1 / shape.inertia
            lack = (min(lack, 0.0) if is_most else max(lack, 0.0)) / (1 + turns * (x * x + y * y))
            rise += lack
            along_x, along_y = along_x + lack * turns * x, along_y + lack * turns * y
    return rise, along_x, along_y
