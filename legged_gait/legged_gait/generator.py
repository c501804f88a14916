"""The gait generator: takes the user's wishes and the balance state, and gives plans."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from legged_gait.periodic import PeriodicPlanner
from legged_gait.plan import Feedback, GaitPlan
from legged_gait.pose_limits import pose_limits
from legged_gait.settings import GaitSettings
from legged_model.arrays import Vector3
from legged_model.errors import InputError
from legged_model.robot import Robot

PLAN_PERIOD = 0.02  # s


class GaitGenerator:
    def __init__(
        self,
        robot: Robot,
        settings: GaitSettings | None = None,
        gaits_file: str | Path | None = None,
    ) -> None:
        self.settings = settings or GaitSettings()
        self._planner = PeriodicPlanner(robot, gaits_file)
        self._pose_limits = pose_limits(robot)
        self._command = np.zeros(3)
        self._pose_offset = np.zeros(6)

    @property
    def gaits(self) -> tuple[str, ...]:
        return self._planner.selector.names

    def set_gait(self, name: str) -> None:
        self._planner.selector.set_gait(name)

    def set_velocity(self, forward: float, left: float, yaw_rate: float) -> None:
        """In m/s and rad/s. What the robot can't do is clamped."""
        self._command = _three_numbers("a velocity", (forward, left, yaw_rate))

    def set_body_pose(self, position: ArrayLike, rpy: ArrayLike) -> None:
        """An offset from the stance, in metres and radians. What is out of reach is clamped."""
        offset = np.concatenate(
            (_three_numbers("a body position", position), _three_numbers("a body angle", rpy))
        )
        self._pose_offset = np.clip(offset, *self._pose_limits)

    def reset(self) -> None:
        """Stand at the origin again. The gait and the commands stay."""
        self._planner.reset()

    def update(self, time: float, feedback: Feedback | None) -> GaitPlan:
        return self._planner.update(
            float(time), self._command, self._pose_offset, self.settings, feedback
        )


def _three_numbers(what: str, values: ArrayLike) -> Vector3:
    try:
        vector = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        vector = np.empty(0)
    if vector.shape != (3,) or not np.isfinite(vector).all():
        raise InputError(f"{what} is three finite numbers, not {values!r}")
    return vector
