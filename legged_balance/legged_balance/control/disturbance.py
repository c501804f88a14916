"""A slow estimate of the steady wrench that the model lacks: a payload, or a misplaced mass."""

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.mpc.solver import Decision
from legged_model.arrays import Array, Flags
from legged_model.compiled import cross, kernel
from legged_model.robot import Robot
from legged_model.small_matrices import add_scaled, apply, clamp

RESPONSE = 3.0  # in sqrt(L / g): longer than a stride, so that a push is not mistaken for a load
HEAVIEST, LIGHTEST = -1.6, 0.3  # in weights, upward
MOST_TORQUE = 0.08  # in weights times L


class Disturbance:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._mean = np.zeros(6)
        self.wrench = np.zeros(6)  # world axes, about the CoM; in weights, and weights times L

    def update(
        self,
        felt: Array,
        estimate: Estimate,
        decision: Decision,
        standing: Flags,
        wrenches: Array,
        seconds: float,
    ) -> None:
        """`felt` is what moved the robot, in SI units; `wrenches` are what the feet were told."""
        robot = self._robot
        share = seconds / (RESPONSE * robot.time_scale)
        self.wrench = _update(
            self._mean,
            felt / robot.weight,
            estimate,
            decision.ground_frames,
            standing,
            wrenches,
            robot.leg_length,
            share,
        )


@kernel
def _update(
    mean: Array,
    felt: Array,
    estimate: Estimate,
    frames: Array,
    standing: Flags,
    wrenches: Array,
    length: float,
    share: float,
) -> Array:
    column, axes = 0, len(wrenches) // max(standing.sum(), 1)
    for leg in range(len(standing)):
        if standing[leg]:
            force = apply(frames[leg], wrenches[column : column + 3])
            add_scaled(felt, force, -1.0)
            add_scaled(felt[3:], cross(estimate.feet[leg] - estimate.com, force), -1.0)
            if axes == 6:
                add_scaled(felt[3:], apply(frames[leg], wrenches[column + 3 : column + 6]), -length)
            column += axes
    add_scaled(mean, felt - mean, share)
    wrench = np.zeros(6)
    wrench[2] = clamp(mean[2], HEAVIEST, LIGHTEST)
    for axis in (3, 4):
        wrench[axis] = clamp(mean[axis] / length, -MOST_TORQUE, MOST_TORQUE)
    return wrench
