"""A swinging foot that hits something rises at once. `gait` raises only the steps that follow."""

import numpy as np

from legged_balance.swing.tracker import Swings
from legged_gait.limits.legs import leg_limits
from legged_gait.periodic.stepping import TRIP_LIFT
from legged_model.robot import Robot

RISE_TIME = 0.2  # in sqrt(L / g)
OVERSHOOT = 1.3  # on the raised lift: the swing is part gone, and its arch is on the way down


class TripReflex:
    def __init__(self, robot: Robot) -> None:
        self._time_scale = robot.time_scale
        self._high = OVERSHOOT * TRIP_LIFT * leg_limits(robot).lift
        self._legs = np.zeros(len(robot.legs), bool)
        self._share: float | None = None  # of the way to the high lift

    def trigger(self, swings: Swings) -> None:
        if self._share is None:
            self._legs, self._share = swings.swinging.copy(), 0.0

    def apply(self, swings: Swings, seconds: float) -> None:
        """Raises the lifts that were just read from the plan, until those swings end."""
        if self._share is None:
            return
        self._legs &= swings.swinging
        self._share = min(1.0, self._share + seconds / (RISE_TIME * self._time_scale))
        swings.lift[self._legs] += self._share * np.maximum(self._high - swings.lift[self._legs], 0)
        if not self._legs.any():
            self._share = None
