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
from legged_model.kinematics.tendons import tendon_slot
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

HELD = 0.05
HANDOVER = 0.2  # of a swing, at each end: about where the leg is longest, so no joint's speed jumps
NEAR_STOP = 0.2  # rad from the sprung joint's limit, over which the knee takes over from it
# The weights on the foot that the spring's torque may stand for. Outside them the motor would do
# the bending, as in a leg that stretches to climb, so the knee takes over within `MARGIN`.
USEFUL = (0.0, 1.5)
MARGIN = 0.2


class Tendons:
    """It remembers how each leg landed. `slots` is empty for a robot with no such leg."""

    def __init__(self, robot: Robot) -> None:
        slots = enumerate(tendon_slot(robot, leg) for leg in robot.legs)
        self._robot, self.slots = robot, {leg: slot for leg, slot in slots if slot is not None}
        self._damping = HELD * (SINGULARITY_DAMPING * robot.leg_length) ** 2 * np.eye(3)
        self.release()

    def release(self) -> None:
        """Something else drives the joints."""
        self._landed = self._robot.stance.copy()

    def share(
        self, dynamics: Dynamics, positions: Array, posture: Array, swings: Swings
    ) -> tuple[Dynamics, Array]:
        """`dynamics` with the weighted inverses, and `posture` with each leg as it landed."""
        robot, feet, posture = self._robot, dynamics.feet, posture.copy()
        inverses, held = feet.inverses.copy(), robot.against_springs(positions)
        rooms = np.minimum(robot.limits.upper - positions, positions - robot.limits.lower)
        for number, slot in self.slots.items():
            joints, knee = robot.legs[number].joint_indices, robot.legs[number].knee
            jacobian = feet.jacobians[number][:, 6 + joints]
            progress = swings.progress[number] * swings.swinging[number]
            borne = held[joints[slot]] / (robot.weight * jacobian[2, slot] or 1.0)
            reasons = (
                min(progress, 1 - progress) / HANDOVER,
                1 - rooms[joints[slot]] / NEAR_STOP,
                max(USEFUL[0] - borne, borne - USEFUL[1]) / MARGIN,
            )
            taken_over, weights = clamp(max(reasons), 0.0, 1.0), np.ones(len(joints))
            weights[knee], weights[slot] = HELD ** (1 - taken_over), HELD**taken_over
            if taken_over > 0.5:
                self._landed[joints] = positions[joints]
            posture[joints[:slot]] = self._landed[joints[:slot]]
            weighted = jacobian * weights
            gram = weighted @ jacobian.T + self._damping
            inverses[number, : len(joints)] = np.linalg.solve(gram, weighted).T
        return dynamics._replace(feet=feet._replace(inverses=inverses)), posture
