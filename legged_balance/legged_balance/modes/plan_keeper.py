"""Always has a plan. When `gait` falls silent, it plans the way to a stand itself."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from legged_balance.modes.easing import PoseEasing
from legged_balance.sensing.validator import Reading
from legged_gait.generator import PLAN_PERIOD
from legged_gait.periodic.planner import PeriodicPlanner
from legged_gait.plan import Feedback, GaitPlan
from legged_gait.settings import GaitSettings
from legged_model.arrays import Array
from legged_model.numerics.small_matrices import all_within
from legged_model.robot import Robot

FARTHEST = 1e9  # m
MOST_LEAD = 0.1  # s by which a plan may be from the future, as clocks on two machines differ


class PlanKeeper:
    """Its plans are on the clock of `Reading.time`."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._own_planner = robot, PeriodicPlanner(robot)
        self._easing, self._settings = PoseEasing(robot), GaitSettings()
        self._chosen: GaitPlan | None = None  # as its planner made it
        self.offered: GaitPlan | None = None  # the last that `gait` sent
        self.plan: GaitPlan | None = None  # in use
        self.planner: Literal["gait", "own"] = "own"  # of that one
        self.lost = False  # `gait` was followed once, and is not now

    def offer(self, plan: GaitPlan) -> None:
        """A plan that is not for this robot, or not finite, is ignored."""
        steps, path = plan.steps, plan.path
        fits = len(steps.liftoff) == len(self._robot.legs)
        fits = fits and len(plan.posture) == len(self._robot.stance) and len(path.times) > 1
        fits = fits and 0 < plan.period < math.inf
        if fits and all(all_within(a.ravel(), FARTHEST) for a in (path.positions, steps.footholds)):
            self.offered = plan

    def current(
        self, reading: Reading, timeout: float, ground: Array, feedback: Callable[[], Feedback]
    ) -> GaitPlan:
        """The plan to follow. One from `gait` is good for `timeout` seconds."""
        planner = self.planner
        chosen = self._choose(reading.time, max(timeout, 3 * reading.tick), feedback)
        if self.plan and self.planner != planner:
            self._easing.begin(self.plan, chosen, reading.time, ground)
        if self.plan is None or chosen is not self._chosen:
            self.plan, self._chosen = self._easing.apply(chosen), chosen
        return self.plan

    def _choose(self, now: float, timeout: float, feedback: Callable[[], Feedback]) -> GaitPlan:
        offered, plan = self.offered, self._chosen
        if offered and -MOST_LEAD < now - offered.time < timeout:
            # Changing planners in mid-stride would move feet that are in the air.
            goes_on = self.planner == "gait" or plan is None
            if goes_on or (plan and plan.gait == "stand" and offered.in_stance(now).all()):
                self.planner, self.lost = "gait", False
                return offered
        elif plan and self.planner == "gait":
            if now - plan.time < timeout:
                return plan
            self._own_planner.resume(plan)
            self.planner, self.lost = "own", True
        if plan and now - plan.time < PLAN_PERIOD:
            return plan
        return self._own_planner.update(now, np.zeros(3), np.zeros(6), self._settings, feedback())
