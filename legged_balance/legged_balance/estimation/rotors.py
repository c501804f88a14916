"""Learns each joint's rotor inertia, which no URDF states, from the legs' swings.

A swinging leg feels no ground. So the torque that its model leaves unexplained, as far as it goes
with the commanded acceleration, is an error in the inertia. The measured acceleration would not
do, as its noise is in that torque too. A motor that gives less than it is asked for seems heavier.
"""

import numpy as np

from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

LIGHTEST, HEAVIEST = 0.05, 4.0  # of the assumed rotor inertia
MEMORY = 1.0  # of swinging, in sqrt(L / g)
GENTLE = 0.5  # rad in L / g: a lesser acceleration teaches little


class RotorEstimator:
    """`inertias` has one for each joint, in kg m²."""

    def __init__(self, robot: Robot) -> None:
        assumed = np.array(robot.model.armature[6:])
        self.inertias, self._time_scale = assumed.copy(), robot.time_scale
        start = np.full(len(assumed), (2 * GENTLE / robot.time_scale**2) ** 2)
        self._memory = np.array([LIGHTEST * assumed, HEAVIEST * assumed, start])

    def update(self, accelerations: Array, unexplained: Array, seconds: float) -> None:
        """Accelerations are in rad/s², and NaN for a joint that does not swing. Torques are N m."""
        share = seconds / (MEMORY * self._time_scale)
        least = (GENTLE / self._time_scale**2) ** 2
        _learn(self.inertias, self._memory, accelerations, unexplained, min(share, 0.2), least)


@kernel
def _learn(
    inertias: Array, memory: Array, accelerations: Array, torques: Array, share: float, least: float
) -> None:
    """Normalised least mean squares. `memory` has the bounds, and the mean squared acceleration."""
    for joint, acceleration in enumerate(accelerations):
        if not np.isnan(acceleration):
            memory[2, joint] += share * (acceleration**2 - memory[2, joint])
            step = share * acceleration * torques[joint] / (memory[2, joint] + least)
            inertias[joint] = clamp(inertias[joint] - step, memory[0, joint], memory[1, joint])
