"""Keeps each knee short of straight, where a leg can't move along its length and may flip over.

With b the knee's bend beyond the least, a foot's goal gives way along the leg until

    b ≥ 0        db/dt ≥ -ω b        d²b/dt² ≥ -2 ω db/dt - ω² b

A leg that swings over a ledge is kept from folding flat in the same way.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Feet
from legged_balance.swing.state import Swings
from legged_balance.swing.trajectory import FootGoals
from legged_gait.limits.reach import MOST_BEND
from legged_model.arrays import Array, Indices
from legged_model.kinematics.knees import linkages
from legged_model.numerics.compiled import jitable
from legged_model.numerics.small_matrices import add_scaled, apply, norm
from legged_model.robot import Robot

LEAST_BEND = 0.25  # rad, or half of the stance's if that is less
SPARE_FOLD = 0.1  # rad short of the limit
BRAKING = 8.0  # ω, in rad per sqrt(L / g)


class Knees(NamedTuple):
    """One entry a leg."""

    slots: Indices  # among the leg's joints
    joints: Indices  # among all joints
    stops: Array  # rad: the position with the least bend
    folds: Array  # rad: the position with the most, for a leg in the air
    senses: Array  # see `Linkage`
    omega: float  # rad/s


def knee_stops(robot: Robot) -> Knees:
    """The least bend is from the geometry alone: a joint's own limit is the limiter's concern."""
    joints = np.array([leg.joint_indices[leg.knee] for leg in robot.legs], np.int64)
    straight, senses = np.array([(each.straight, each.sense) for each in linkages(robot)]).T.copy()
    least = np.minimum(LEAST_BEND, np.abs(robot.stance[joints] - straight) / 2)
    limits = np.where(senses > 0, robot.limits.upper[joints], robot.limits.lower[joints])
    most = np.minimum(senses * (limits - straight) - SPARE_FOLD, MOST_BEND)
    most = np.maximum(most, np.abs(robot.stance[joints] - straight) + least)
    stops, folds = straight + senses * least, straight + senses * most
    return Knees(robot.knees, joints, stops, folds, senses, BRAKING / robot.time_scale)


@jitable
def keep_knees_bent(
    knees: Knees, goals: FootGoals, feet: Feet, positions: Array, twist: Array, swings: Swings
) -> None:
    """Changes `goals`. `twist` is the body's, in body axes."""
    for leg, joint in enumerate(knees.joints):
        carried, omega = apply(feet.jacobians[leg, :, :6], twist), knees.omega
        for side in range(1 + (swings.swinging[leg] and swings.ledge[leg] != 0)):
            sense, stop = (
                knees.senses[leg] * (1 - 2 * side),
                (knees.folds if side else knees.stops)[leg],
            )
            row = feet.inverses[leg, knees.slots[leg]] * sense  # bend, by the foot's motion
            bend = (positions[joint] - stop) * sense
            bend += _give_way(goals.error[leg], 0 * row, row, -bend)
            rate = _give_way(goals.velocity[leg], carried, row, -omega * bend)
            _give_way(
                goals.acceleration[leg], feet.drift[leg], row, -omega * (2 * rate + omega * bend)
            )


@jitable
def _give_way(goal: Array, given: Array, row: Array, least: float) -> float:
    """Shift `goal` until row · (goal - given) is at least `least`, and return that product."""
    value = 0.0
    for axis in range(len(row)):
        value += row[axis] * (goal[axis] - given[axis])
    add_scaled(goal, row[:3], max(least - value, 0.0) / (norm(row[:3]) ** 2 + 1e-9))
    return max(value, least)
