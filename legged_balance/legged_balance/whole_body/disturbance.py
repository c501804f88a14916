"""A slow estimate of the steady wrench that the model lacks: a payload, or a misplaced mass.

It is in world axes, about the centre of mass, in weights and in weights times L.
"""

import numpy as np

from legged_balance.estimation.dynamics import RobotArrays
from legged_balance.estimation.estimator import RobotState
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import jitable
from legged_model.numerics.small_matrices import add_scaled, apply, clamp, cross

RESPONSE = 3.0  # in sqrt(L / g): longer than a stride, so that a push is not mistaken for a load
HEAVIEST, LIGHTEST = -1.6, 0.3  # upward
MOST_DRAG = 0.05  # level: servos that are softer than assumed fall behind, and brake the body
MOST_TORQUE = 0.08


@jitable
def commanded_wrench(
    state: RobotState, standing: Flags, frames: Array, wrenches: Array, length: float
) -> Array:
    """The sum of the standing feet's `wrenches`, which are one after another, each in its frame."""
    total, axes = np.zeros(6), len(wrenches) // max(standing.sum(), 1)
    for index, leg in enumerate(np.flatnonzero(standing)):
        wrench = wrenches[index * axes : (index + 1) * axes]
        force = apply(frames[leg], wrench[:3])
        add_scaled(total, force, 1.0)
        add_scaled(total[3:], cross(state.feet[leg] - state.com, force), 1 / length)
        if axes == 6:
            add_scaled(total[3:], apply(frames[leg], wrench[3:]), 1.0)
    return total


@jitable
def track_load(
    robot: RobotArrays,
    mean: Array,
    load: Array,
    wrenches: tuple[Array, Array, Array],
    seconds: float,
    is_slow: bool,
) -> None:
    """Average what moved the robot beyond its feet. `load` is the part that a load explains.

    `wrenches` are the one that moved it and the one that the joints felt, in SI units, and the
    `commanded_wrench`. That stands in if nothing was felt, but winds up while a foot is in the air.
    A crooked IMU shows as a level force, which only a biped whose stepping `is_slow` must heed.
    """
    moved, felt, commanded = wrenches
    for axis in range(6):
        unit = robot.weight * (1.0 if axis < 3 else robot.length)
        by_feet = felt[axis] / unit if len(felt) else commanded[axis]
        mean[axis] += (
            (moved[axis] / unit - by_feet - mean[axis]) * seconds / (RESPONSE * robot.time_scale)
        )
    load[2] = clamp(mean[2], HEAVIEST, LIGHTEST)
    for axis in (0, 1):
        load[axis] = 0.0 if len(felt) and not is_slow else clamp(mean[axis], -MOST_DRAG, MOST_DRAG)
    for axis in (3, 4):
        load[axis] = clamp(mean[axis], -MOST_TORQUE, MOST_TORQUE)
