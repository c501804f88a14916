"""Always has a plan. When `gait` falls silent, it plans the way to a stand itself."""

import math
from collections.abc import Callable

import numpy as np

from legged_gait.generator import PLAN_PERIOD
from legged_gait.periodic.planner import PeriodicPlanner
from legged_gait.plan import Feedback, GaitPlan
from legged_gait.settings import GaitSettings
from legged_model.numerics.small_matrices import all_within
from legged_model.robot import Robot

FARTHEST = 1e9  # m
MOST_LEAD = 0.1  # s by which a plan may be from the future, as clocks on two machines differ


class PlanKeeper:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._planner = PeriodicPlanner(robot)
        self._settings = GaitSettings()
        self._offered: GaitPlan | None = None
        self._plan: GaitPlan | None = None
        self._own = True
        self.lost = False  # `gait` was heard once, and we are not following it

    def offer(self, plan: GaitPlan) -> None:
        """A plan that is not for this robot, or not finite, is ignored."""
        steps, path = plan.steps, plan.path
        fits = len(steps.liftoff) == len(self._robot.legs)
        fits = fits and len(plan.posture) == len(self._robot.stance) and len(path.times) > 1
        fits = fits and 0 < plan.period < math.inf
        if fits and all(all_within(a.ravel(), FARTHEST) for a in (path.positions, steps.footholds)):
            self._offered = plan

    def shift(self, seconds: float) -> None:
        """The clock has jumped."""
        self._offered = None
        self._plan = self._plan and self._plan.shifted(seconds)

    def current(self, now: float, timeout: float, feedback: Callable[[], Feedback]) -> GaitPlan:
        offered, plan = self._offered, self._plan
        if offered and -MOST_LEAD < now - offered.time < timeout:
            # Changing planners in mid-stride would move feet that are in the air.
            if not (self._own and plan) or (plan.gait == "stand" and offered.in_stance(now).all()):
                self._plan, self._own, self.lost = offered, False, False
                return offered
        elif plan and not self._own:
            if now - plan.time < timeout:
                return plan
            self._planner.resume(plan)
            self._own = self.lost = True
        if plan is None or not 0 <= now - plan.time < PLAN_PERIOD:
            plan = self._planner.update(now, np.zeros(3), np.zeros(6), self._settings, feedback())
            self._plan = plan
        return plan
