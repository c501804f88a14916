"""Where the legs are led by position, the trunk makes room for an arm's weight.

It moves over the feet, against the shift of the centre of mass, which so stays where it was.
"""

from functools import cached_property

import numpy as np

from legged_balance.swing.upper_pose import UpperPose
from legged_model.arrays import Array, Vector3
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_model.robot import Robot

FARTHEST = 0.2  # of L, which the legs can reach
LEAST_CARRIED = 0.3  # share of the mass that goes with the trunk, however heavy the legs


class Lean:
    """Linear about the stance. The height is left alone: it does not tip the robot."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def of_body(self, upper: UpperPose | None) -> Vector3 | None:
        """How far the body moves, in metres and its own axes."""
        if upper is None:
            return None
        most = FARTHEST * self._robot.leg_length
        return np.append((-upper.shift[:2] / self._slopes[1]).clip(-most, most), 0.0)

    def of_joints(self, upper: UpperPose | None) -> Array:
        """How far each joint turns for that, with the feet in their places."""
        offset = self.of_body(upper)
        return np.zeros(len(self._robot.stance)) if offset is None else self._slopes[0] @ offset

    @cached_property
    def _slopes(self) -> tuple[Array, Array]:
        """For a metre of the body's: (joints, 3) of turn, and the centre of mass's x and y."""
        robot, data = self._robot, posed(self._robot)
        turns = np.zeros((len(robot.stance), 3))
        for leg in robot.legs:
            jacobian = foot_jacobian(robot, data, leg)[: 6 if robot.has_soles else 3]
            own = np.linalg.pinv(jacobian[:, 6 + leg.joint_indices], rcond=1e-2)
            turns[leg.joint_indices] = -own @ jacobian[:, :3]
        carried = 1 + np.diag(data.Jcom[:2, 6:] @ turns[:, :2])
        return turns, np.maximum(carried, LEAST_CARRIED)
