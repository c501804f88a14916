"""What the sticks mean for one robot. They run from -1 to 1, with forward, left and up positive."""

import math
from collections.abc import Mapping

import numpy as np

from legged_gait.limits.legs import BACKWARD_SHARE, leg_limits, pose_limits
from legged_gait.limits.playback import top_speeds
from legged_gait.ros.settings import FOR_A_REAL_ROBOT
from legged_model.arrays import Array, Vector3
from legged_model.robot import Robot

Sticks = Mapping[str, float]  # by the names of `GamepadSettings.indices`


def past_deadzone(value: float, deadzone: float) -> float:
    """It grows from zero at the zone's edge, so the first motion is slow."""
    return math.copysign(max(min(abs(value), 1.0) - deadzone, 0.0) / (1 - deadzone), value)


class StickScale:
    """A full stick asks for a `share` of the top speed, or for the speed limit if that is less."""

    def __init__(self, robot: Robot, share: float) -> None:
        self._robot, self._share, self._poses = robot, share, pose_limits(robot)
        self.follow_limits(FOR_A_REAL_ROBOT["max_froude"], servos=True)  # the least, until told

    def follow_limits(self, max_froude: float, servos: bool) -> None:
        """Take `gait`'s parameters of these names, so that all of a stick's travel counts."""
        robot = self._robot
        top = self._share * top_speeds(robot, servos)
        limit = math.sqrt(max_froude) * robot.speed_scale
        self._tops = np.minimum(top, (limit, limit, limit / leg_limits(robot).radius))
        self._backward = min(BACKWARD_SHARE * top[0], limit)

    def velocity(self, sticks: Sticks) -> Vector3:
        """Forward and left in m/s, and the yaw rate in rad/s."""
        shares = np.array([sticks.get(name, 0.0) for name in ("forward", "left", "turn")])
        shares[:2] /= max(math.hypot(*shares[:2]), 1.0)  # a square gate's corner is no faster
        tops = (self._tops[0] if shares[0] > 0 else self._backward, *self._tops[1:])
        return np.asarray(shares * tops)

    def pose(self, sticks: Sticks) -> Array:
        """x, y and z in metres, then roll, pitch and yaw. The body tilts as the stick does."""
        shares = np.zeros(6)
        shares[2:] = [sticks.get(name, 0.0) for name in ("height", "left", "forward", "turn")]
        shares[3] *= -1
        return np.asarray(np.abs(shares) * np.where(shares > 0, self._poses[1], self._poses[0]))
