"""Strides shorten uphill, as an animal's do: each step then has less height to gain.

The gradient comes from the body's own motion, so it needs no map and holds in any direction.
"""

import math

from legged_model.arrays import Vector3
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

MEMORY = 5.0  # in sqrt(L / g): a few strides, over which the body's bounce cancels
SLOWEST = 0.1  # in sqrt(g L): a robot that is slower than this may only be rising from a crouch
GRADIENTS = (0.07, 0.4)  # between which strides shorten
SHORTENING = 0.6  # of the stride, for each unit of gradient


class Climb:
    """Follows the estimated velocity of the centre of mass."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._rise, self._run = robot, 0.0, 0.0  # m/s, smoothed

    def follow(self, velocity: Vector3, seconds: float) -> None:
        """`velocity` is in `odom`, in m/s."""
        x, y, z = velocity.tolist()
        share = low_pass_share(seconds, MEMORY * self._robot.time_scale)
        self._rise += share * (z - self._rise)
        self._run += share * (math.hypot(x, y) - self._run)

    @property
    def stride_share(self) -> float:
        """The stride's length, over what it would be on the level."""
        gradient = self._rise / max(self._run, SLOWEST * self._robot.speed_scale)
        return 1 - SHORTENING * (clamp(gradient, *GRADIENTS) - GRADIENTS[0])
