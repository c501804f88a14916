"""All that is learnt of a run, one balance state at a time."""

from collections import Counter, deque
from collections.abc import Sequence

from legged_balance.state import BalanceState
from legged_logs.analysis.falls import Clue, Fall, FallWatch, explain
from legged_logs.analysis.footfalls import Footfalls, Slip, Step
from legged_logs.analysis.gaits import GaitFinder, Stretch
from legged_logs.analysis.tallies import MarginCounts, Odometer, Overview
from legged_model.robot import Robot

CLOSE_UP_TICK, CLOSE_UP_SIZE = 0.04, 700  # sqrt(L / g) between states, and how many: 3 slow strides
# Every one is counted, and this many are kept.
MOST_STEPS, MOST_LISTED, MOST_FALLS = 4000, 200, 5


class Findings:
    """Times are in seconds since the first reading."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.start = self.duration = 0.0  # `start` is the first stamp
        self.notes: list[str] = []
        self.counts: Counter[str] = Counter()  # of readings, steps, slips and falls
        self.steps: list[Step] = []
        self.slips: list[Slip] = []
        self.falls: list[Fall] = []
        self.stretches: list[Stretch] = []
        self.longest: Stretch | None = None
        self.close_up: Sequence[BalanceState] = ()  # the end of the longest stretch
        self.close_up_steps: Sequence[Step] = ()
        self.remarks: list[Clue] = []
        self.restarts: list[float] = []
        self.overview, self.margins = Overview(), MarginCounts(robot.leg_length)
        self.odometer = Odometer(robot.leg_length)
        self._recent: deque[BalanceState] = deque(maxlen=CLOSE_UP_SIZE)
        self._recent_steps: deque[Step] = deque(maxlen=MOST_LISTED)
        self._recent_slips: deque[Slip] = deque(maxlen=MOST_LISTED)
        self._recent_remarks: deque[Clue] = deque(maxlen=MOST_LISTED)
        self._watch, self._gaits = FallWatch(robot), GaitFinder(robot)
        self._footfalls: Footfalls | None = None

    def add(self, state: BalanceState) -> None:
        self.duration = state.time
        self.overview.add(state)
        recent = self._recent
        if not recent or state.time - recent[-1].time >= CLOSE_UP_TICK * self.robot.time_scale:
            recent.append(state)
        if self._watch.falls(state):
            self.finish()
            self._note_fall(state)
        if not self._watch.is_up:
            self.finish()
            return
        self.margins.add(state)
        self.odometer.add(state.body_position)
        self._footfalls = self._footfalls or Footfalls(self.robot, state.time)
        for found in self._footfalls.add(state):
            self._note(found)
            if isinstance(found, Step) and (stretch := self._gaits.add(found, state.com)):
                self._note_stretch(stretch)

    def remark(self, text: str) -> None:
        """Something that happened now, and that the states do not show."""
        self._recent_remarks.append(Clue(self.duration, text))
        if len(self.remarks) < MOST_LISTED:
            self.remarks.append(self._recent_remarks[-1])

    def restart(self) -> None:
        """The states that follow are in a new frame."""
        self.finish()
        self._recent.clear()
        self._watch = FallWatch(self.robot)
        if len(self.restarts) < MOST_LISTED:
            self.restarts.append(self.duration)

    def finish(self) -> None:
        """The robot has stopped walking, or the log has ended."""
        if self._footfalls is not None:
            for found in self._footfalls.finish():
                self._note(found)
            self._footfalls, self._gaits = None, GaitFinder(self.robot)
            self.odometer.lift()

    def _note(self, found: Step | Slip) -> None:
        if isinstance(found, Step):
            self.counts["steps"] += 1
            self._recent_steps.append(found)
            self.steps += [found] * (len(self.steps) < MOST_STEPS)
        else:
            self.counts["slips"] += 1
            self._recent_slips.append(found)
            self.slips += [found] * (len(self.slips) < MOST_LISTED)

    def _note_stretch(self, stretch: Stretch) -> None:
        if stretch not in self.stretches[-1:] and len(self.stretches) < MOST_LISTED:
            self.stretches.append(stretch)
        if self.longest is None or stretch.samples >= self.longest.samples:
            self.longest = stretch
            self.close_up, self.close_up_steps = tuple(self._recent), tuple(self._recent_steps)

    def _note_fall(self, state: BalanceState) -> None:
        self.counts["falls"] += 1
        if len(self.falls) < MOST_FALLS:
            legs = self.robot.legs
            slips = [
                Clue(slip.time, f"the foot {legs[slip.leg].foot} slid {slip.distance:.2f} m")
                for slip in self._recent_slips
            ]
            known = [*slips, *self._recent_remarks]
            self.falls.append(explain(self.robot, [*self._recent, state], known))
