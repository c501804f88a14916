"""What each controller is sent for a command."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from legged_balance.output.ros2_control.configuration import JointController
from legged_balance.signals import JointCommand
from legged_balance.whole_body.gains import tracking_gains
from legged_model.arrays import Array
from legged_model.robot import Robot
from legged_ros.release import is_before, package_version

# Seconds from a reading to the middle of its command's effect, at the least. Too little adds
# damping to the controller's spring; too much takes damping away, and the robot shakes.
LEAD = 0.002
FIRST_WITH_EFFORTS = (4, 22)  # of joint_trajectory_controller; before, it rejects such points


def points_take_efforts() -> bool:
    """By the controller that is installed here, or else by the release of ROS."""
    version = package_version("joint_trajectory_controller")
    return version >= FIRST_WITH_EFFORTS if version else not is_before("jazzy")


class Target(NamedTuple):
    """In the order of the controller's joints. It has no velocity, which most would reject."""

    positions: Array
    efforts: Array | None


class Targets:
    """In servo angles. Unless it `sends_efforts`, a torque is folded into the position."""

    def __init__(
        self, robot: Robot, controllers: Sequence[JointController], sends_efforts: bool = True
    ) -> None:
        self._robot, self._sends_efforts = robot, sends_efforts
        self._indices = [list(map(robot.joint_names.index, each.joints)) for each in controllers]
        self.takes_efforts = controllers[0].interface == "effort"
        self._p, self._d = np.zeros((2, len(robot.joint_names)))
        if self.takes_efforts:
            for indices, each in zip(self._indices, controllers):
                self._p[indices], self._d[indices] = each.p, each.d
        # Our loop is too late to cancel a spring as stiff as a servo's, so we treat it as one.
        self.are_servos = not self.takes_efforts or bool(np.median(self._p / robot.kp) >= 1)
        # Gains beyond the controller's own act through our late loop, which can't bear high ones.
        self._most_kd = self._d + tracking_gains(robot).kd

    def of(self, command: JointCommand, q: Array, dq: Array) -> list[Target]:
        """One a controller, given the joint states that the command answers."""
        robot, positions, efforts = self._robot, command.positions, None
        if self.takes_efforts:
            positions, efforts = self._folded(command, q + LEAD * dq, dq)
            if self._sends_efforts:
                efforts = robot.servo_direction * efforts
            else:  # the controller's spring gives the torque, if it is stretched so far
                positions, efforts = positions + efforts / np.where(self._p, self._p, np.inf), None
        angles = robot.to_servo_angles(positions)
        return [Target(angles[i], None if efforts is None else efforts[i]) for i in self._indices]

    def _folded(self, command: JointCommand, q: Array, dq: Array) -> tuple[Array, Array]:
        """The controller adds p (position - q) - d dq. Its spring is put where the joint is."""
        limits, kd = self._robot.limits, np.minimum(command.kd, self._most_kd)
        torque = command.kp * (command.positions - q) + kd * (command.velocities - dq)
        torque = np.clip(torque + command.efforts, -limits.effort, limits.effort)
        positions = np.clip(q, limits.lower, limits.upper)
        return positions, torque - self._p * (positions - q) + self._d * dq
