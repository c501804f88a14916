"""A slow estimate of the steady wrench that the model lacks: a payload, or a misplaced mass.

It is in world axes, about the centre of mass, in weights and in weights times L.
"""

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, apply, clamp, cross

RESPONSE = 3.0  # in sqrt(L / g): longer than a stride, so that a push is not mistaken for a load
HEAVIEST, LIGHTEST = -1.6, 0.3  # upward
MOST_TORQUE = 0.08


@kernel
def track_disturbance(
    mean: Array,
    felt: Array,
    estimate: Estimate,
    ground_frames: Array,
    standing: Flags,
    wrenches: Array,
    length: float,
    duration: float,
) -> None:
    """`felt` is what moved the robot, in weights and metres; the feet were told `wrenches`."""
    column, axes = 0, len(wrenches) // max(standing.sum(), 1)
    for leg in range(len(standing)):
        if standing[leg]:
            force = apply(ground_frames[leg], wrenches[column : column + 3])
            add_scaled(felt, force, -1.0)
            add_scaled(felt[3:], cross(estimate.feet[leg] - estimate.com, force), -1.0)
            if axes == 6:
                moment = apply(ground_frames[leg], wrenches[column + 3 : column + 6])
                add_scaled(felt[3:], moment, -length)
            column += axes
    for axis in range(6):
        mean[axis] += (
            (felt[axis] / (length if axis > 2 else 1.0) - mean[axis]) * duration / RESPONSE
        )


@kernel
def steady_wrench(mean: Array) -> Array:
    """The part of the mean that a load can explain."""
    wrench = np.zeros(6)
    wrench[2] = clamp(mean[2], HEAVIEST, LIGHTEST)
    for axis in (3, 4):
        wrench[axis] = clamp(mean[axis], -MOST_TORQUE, MOST_TORQUE)
    return wrench
