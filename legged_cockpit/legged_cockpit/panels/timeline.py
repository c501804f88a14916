"""A whole recording as histories, so that a replay shows its own past wherever it is put."""

from typing import Any, NamedTuple

from legged_balance.state import BalanceState
from legged_cockpit.panels.history import History, Intent, is_down
from legged_cockpit.panels.pushes import PUSH_TIME, PushFinder
from legged_model.robot import Robot

NEAR = 0.1  # s: a state this near to a run's first or last is of that run
MOST_MARKS = 200


class _Run(NamedTuple):
    origin: float | None  # the stamp at which its odom was placed, if that was recorded
    history: History
    seconds: list[float]  # into the bag, for each moment
    pushes: PushFinder


class Timeline:
    """It is filled from the start of a bag of `duration` seconds, while the replay already runs."""

    def __init__(self, robot: Robot, duration: float) -> None:
        self._robot, self.duration = robot, duration
        self.marks: list[dict[str, Any]] = []  # each a `kind`, fall or push, and its `seconds`
        self.read_until = 0.0  # s into the bag
        self._runs: list[_Run] = []
        self._was_down = False

    @property
    def newest(self) -> History | None:
        """The run that is being filled."""
        return self._runs[-1].history if self._runs else None

    def add(
        self, seconds: float, state: BalanceState, origin: float | None, intent: Intent
    ) -> None:
        """The next state, which was recorded so many seconds into the bag."""
        runs, self.read_until = self._runs, seconds
        if not runs or origin != runs[-1].origin or state.time < runs[-1].history.moments[-1].time:
            runs.append(_Run(origin, History(self._robot), [], PushFinder(self._robot)))
        run = runs[-1]
        run.history.add(state, intent)
        if len(run.history.moments) > len(run.seconds):
            run.seconds.append(seconds)
            if run.pushes.is_pushed(state):
                self._mark("push", seconds - PUSH_TIME / 2)
        if is_down(state) and not self._was_down and state.mode != "getting_up":
            self._mark("fall", seconds)
        self._was_down = is_down(state)

    def find(self, time: float, origin: float | None) -> tuple[History, float] | None:
        """The run of a state, and its seconds into the bag. None until it has been read."""
        runs = [run for run in self._runs if run.origin in (None, origin)]
        for slack in (0.0, NEAR):
            for run in runs:
                moments = run.history.moments
                if moments[0].time - slack <= time <= moments[-1].time + slack:
                    return run.history, run.seconds[max(run.history.count_until(time) - 1, 0)]
        return None

    def _mark(self, kind: str, seconds: float) -> None:
        if len(self.marks) < MOST_MARKS:
            self.marks.append({"kind": kind, "seconds": round(max(seconds, 0.0), 2)})
