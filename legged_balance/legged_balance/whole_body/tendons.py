"""Lets a leg with a joint to spare bounce on a spring below its knee, as a horse does on a tendon.

Such a spring pays only if the weight bends it, and costs if the motor must bend it to lift the
foot. So a standing leg holds its knee and gives at the spring, and a swinging leg holds the spring
and folds at the knee. The foot's motion is shared out by a weighted inverse of the Jacobian,

    W Jᵀ (J W Jᵀ + λ² I)⁻¹

where W is `HELD` for the joint that is held, and 1 for the others.
"""

import numpy as np

from legged_balance.estimation.dynamics import SINGULARITY_DAMPING, Dynamics
from legged_balance.swing.state import Swings
from legged_model.arrays import Array
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

HELD = 0.05
HANDOVER = 0.2  # of a swing, at each end
NEAR_STOP = 0.2  # rad from the sprung joint's limit, over which the knee takes over from it


def tendon_slots(robot: Robot) -> dict[int, int]:
    """For each leg that can bounce, the place among its joints of the lowest one with a spring."""
    if not robot.springs or robot.has_soles:  # a sole's ankle is not spare: it keeps the sole flat
        return {}
    return {
        number: slot
        for number, leg in enumerate(robot.legs)
        for slot, joint in enumerate(leg.joint_indices)
        if len(leg.joints) > 3 and slot > leg.knee and robot.springs.stiffness[joint]
    }


class Tendons:
    """It remembers how each leg landed."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self.slots = robot, tendon_slots(robot)
        self._landed = robot.stance.copy()
        self._damping = HELD * (SINGULARITY_DAMPING * robot.leg_length) ** 2 * np.eye(3)

    def release(self) -> None:
        """Something else drives the joints."""
        self._landed = self._robot.stance.copy()

    def share(
        self, dynamics: Dynamics, positions: Array, posture: Array, swings: Swings
    ) -> tuple[Dynamics, Array]:
        """`dynamics` with the weighted inverses, and `posture` with standing legs as they landed."""
        feet, limits, posture = dynamics.feet, self._robot.limits, posture.copy()
        inverses = feet.inverses.copy()
        for number, slot in self.slots.items():
            leg = self._robot.legs[number]
            joints, weights = leg.joint_indices, np.ones(len(leg.joints))
            joint, progress = joints[slot], swings.progress[number] * swings.swinging[number]
            room = min(
                limits.upper[joint] - positions[joint], positions[joint] - limits.lower[joint]
            )
            # How far the knee has taken over from the spring, from 0 to 1.
            knee = clamp(
                max(min(progress, 1 - progress) / HANDOVER, 1 - room / NEAR_STOP), 0.0, 1.0
            )
            weights[leg.knee], weights[slot] = HELD ** (1 - knee), HELD**knee
            if knee > 0.5:
                self._landed[joints] = positions[joints]
            posture[joints[:slot]] = self._landed[joints[:slot]]
            jacobian = feet.jacobians[number][:, 6 + joints]
            weighted = jacobian * weights
            gram = weighted @ jacobian.T + self._damping
            inverses[number, : len(joints)] = np.linalg.solve(gram, weighted).T
        return dynamics._replace(feet=feet._replace(inverses=inverses)), posture
