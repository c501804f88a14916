"""When a simulator that serves a controller in another process may take its next tick."""

import math

from legged_sim.conditions import TICK

OLDEST_PLAN = 0.045  # simulated seconds: two periods of the planner, and a tick
PLAN_PATIENCE = 10.0  # wall seconds, after which we take the planner for dead and go on
REPEAT_AFTER = 0.1  # wall seconds without an answer, after which the reading is sent again
CATCH_UP = 0.05  # wall seconds of lateness that we make up for


class Lockstep:
    """Times are simulated, but for those called `wall`.

    Without `strict` it waits only at the start, so that the robot does not fall while its
    controller loads.
    """

    def __init__(self, strict: bool, needs_commands: bool, needs_plans: bool) -> None:
        self._strict, self._needs_commands, self._needs_plans = strict, needs_commands, needs_plans
        self._next_tick_wall = -math.inf
        self.restart()

    def restart(self) -> None:
        """Wait for the controller again, as at the start."""
        self._started = self._planner_is_lost = self._answerable = False
        self._time = self._command_time = self._plan_time = -math.inf
        self._sent_wall = self._repeated_wall = -math.inf

    def sent(self, time: float, wall: float, whole: bool) -> None:
        """A reading went out. One that lost a part on its way may get no answer."""
        self._time, self._sent_wall, self._repeated_wall = time, wall, wall
        self._answerable = whole

    def heard_command(self, time: float) -> None:
        """`time` is that of the reading which it answers, in seconds."""
        self._command_time = time

    def heard_plan(self, time: float) -> None:
        """`time` is the plan's, in seconds."""
        if time > self._plan_time:
            self._plan_time, self._planner_is_lost = time, False

    def awaited(self, wall: float) -> str:
        """The node that holds us up, if one does."""
        if (self._started and not self._strict) or not self._answerable:
            return ""
        if self._needs_commands and self._command_time < self._time - TICK / 2:
            return "balance"
        if self._needs_plans and self._plan_time < self._time - OLDEST_PLAN:
            self._planner_is_lost |= self._started and wall > self._sent_wall + PLAN_PATIENCE
            return "" if self._planner_is_lost else "gait"
        return ""

    def should_repeat(self, wall: float) -> bool:
        """Whether to send the last reading again, since its answer may be lost."""
        due = wall > self._repeated_wall + REPEAT_AFTER and bool(self.awaited(wall))
        if due:
            self._repeated_wall = wall
        return due

    def take_turn(self, wall: float, real_time_factor: float) -> bool:
        """Whether to tick now. If so, the turn is used up."""
        if real_time_factor == 0 or self.awaited(wall):
            return False
        period = TICK / real_time_factor
        if wall < self._next_tick_wall - period / 2:  # timers come a little early or late
            return False
        self._next_tick_wall = max(self._next_tick_wall, wall - CATCH_UP) + period
        self._started |= self._answerable
        return True
