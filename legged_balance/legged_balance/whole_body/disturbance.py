"""A slow estimate of the steady wrench that the model lacks: a payload, or a misplaced mass.

It is in world axes, about the centre of mass, in weights and in weights times L.
"""

import numpy as np

from legged_balance.estimation.estimator import RobotState
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, apply, clamp, cross

RESPONSE = 3.0  # in sqrt(L / g): longer than a stride, so that a push is not mistaken for a load
HEAVIEST, LIGHTEST = -1.6, 0.3  # upward
MOST_TORQUE = 0.08


@kernel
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


@kernel
def track_load(mean: Array, load: Array, unexplained: Array, duration: float) -> None:
    """Average what moved the robot beyond its commands. `load` is the part that a load explains."""
    add_scaled(mean, unexplained - mean, duration / RESPONSE)
    load[2] = clamp(mean[2], HEAVIEST, LIGHTEST)
    for axis in (3, 4):
        load[axis] = clamp(mean[axis], -MOST_TORQUE, MOST_TORQUE)
