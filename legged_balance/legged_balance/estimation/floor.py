"""Keeps the height from drifting on a level floor. Constants are in units of L and sqrt(L / g)."""

import math

from legged_model.arrays import Array, Vector3
from legged_model.numerics.filters import low_pass_share
from legged_model.robot import Robot

DRIFT_RESPONSE = 2.0
WATCHED_RESPONSE = 1.0  # with no loads to go by it drifts faster, and must stay within `SAME_FLOOR`
SAME_FLOOR = 0.08
LEVEL = 0.0633  # a gradient of 3.6°
ASKEW = 2 * LEVEL  # a gradient that is real whichever way it runs: no IMU sits so crookedly
COURSE_MEMORY = 4.0  # about a stride, so that sway is no change of course


class Floor:
    """Feet sink into a level floor and skid on it, which leg odometry reads as a climb."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._height = robot, math.inf
        self._course = (0.0, 0.0)  # m/s, in x and y

    def excess(self, ground: Array, velocity: Vector3 | None, seconds: float) -> float:
        """The metres to take off the height in this tick, over the plane `ground`.

        `velocity` is given for a watched robot, and then only the slope along its course counts. A
        crooked IMU or encoder makes a level floor seem to slope sideways, and to cross a slope is
        not to climb.
        """
        robot, (_, _, height, slope_x, slope_y) = self._robot, ground.tolist()
        slope = math.hypot(slope_x, slope_y)
        if velocity is not None:
            share, (x, y) = low_pass_share(seconds, COURSE_MEMORY * robot.time_scale), self._course
            x, y = x + share * (velocity.item(0) - x), y + share * (velocity.item(1) - y)
            self._course = (x, y)
            if slope < ASKEW and (x or y):
                slope = abs(slope_x * x + slope_y * y) / math.hypot(x, y)
        drift = height - self._height
        if abs(drift) > SAME_FLOOR * robot.leg_length or slope > LEVEL:
            self._height = height
            return 0.0
        response = DRIFT_RESPONSE if velocity is None else WATCHED_RESPONSE
        return float(drift * seconds / (response * robot.time_scale))
