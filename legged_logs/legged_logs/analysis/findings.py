"""All that is learnt of a run, one balance state at a time."""

import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from legged_balance.state import BalanceState
from legged_logs.analysis.effort import EffortMeter
from legged_logs.analysis.falls import LOOK_BACK, Clue, Fall, FallDetector, explain
from legged_logs.analysis.footfalls import Footfalls, Slip, Step
from legged_logs.analysis.gaits import GaitFinder, Stretch
from legged_logs.analysis.gaps import Gap
from legged_logs.analysis.tallies import MarginCounts, Odometer, Overview
from legged_model.arrays import Array
from legged_model.robot import Robot

CLOSE_UP_TICK, CLOSE_UP_SIZE = 0.04, 700  # sqrt(L / g) between states, and how many: 3 slow strides
SETTLING = 2.0  # sqrt(L / g) after a gap, in which a new estimate's own error looks like a slip
BEGINNING = 0.2  # sqrt(L / g): a log that begins in motion needs that time to settle too
UNDER_WAY = 0.1  # sqrt(g L): more than a robot that stood gains in its `BEGINNING`
# Every one is counted, and this many are kept.
MOST_STEPS, MOST_LISTED, MOST_FALLS = 4000, 200, 5

Kept = TypeVar("Kept")


class Findings:
    """Times are in seconds since the first reading.

    What adds to the walk's figures waits until it is too old to be a part of a fall.
    """

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.start = self.duration = 0.0  # `start` is the first stamp
        self.notes: list[str] = []
        self.counts: Counter[str] = Counter()  # of readings, steps, slips, falls and gaps
        self.steps: list[Step] = []
        self.slips: list[Slip] = []
        self.falls: list[Fall] = []
        self.stretches: list[Stretch] = []
        self.longest: Stretch | None = None
        self.close_up: Sequence[BalanceState] = ()  # the end of the longest stretch
        self.close_up_steps: Sequence[Step] = ()
        self.remarks: list[Clue] = []
        self.restarts: list[float] = []
        self.gaps: list[Gap] = []
        self.overview, self.margins = Overview(), MarginCounts(robot.leg_length)
        self.odometer, self.motors = Odometer(robot.leg_length), EffortMeter(robot)
        self._waiting: deque[tuple[float, Callable[[], None]]] = deque()
        self._walked: deque[BalanceState] = deque(maxlen=CLOSE_UP_SIZE)
        self._recent: deque[BalanceState] = deque(maxlen=CLOSE_UP_SIZE)
        self._recent_steps: deque[Step] = deque(maxlen=MOST_LISTED)
        self._recent_slips: deque[Slip] = deque(maxlen=MOST_LISTED)
        self._recent_remarks: deque[Clue] = deque(maxlen=MOST_LISTED)
        self._detector, self._gaits = FallDetector(robot), GaitFinder(robot)
        self._footfalls: Footfalls | None = None
        self._settled_at = 0.0

    def add(self, state: BalanceState) -> None:
        """The next state, whose time counts from the first reading."""
        self.overview.add(state)
        robot = self.robot
        begins = state.time < BEGINNING * robot.time_scale
        if begins and math.hypot(*state.body_velocity) > UNDER_WAY * robot.speed_scale:
            self._settled_at = SETTLING * robot.time_scale
        self._sample(self._recent, state)
        if self._detector.falls(state):
            self._note_fall(state)
        if not self._detector.is_up:
            self.finish()
            return
        self._waiting.append((state.time, partial(self._count_state, state)))
        self._footfalls = self._footfalls or Footfalls(self.robot, state.time)
        for found in self._footfalls.add(state):
            self._note(found)
            if isinstance(found, Step):
                self._waiting.append((state.time, partial(self._count_stride, found, state)))
        self._count_until(state.time - LOOK_BACK * robot.time_scale)

    def add_torques(self, time: float, seconds: float, torques: Array, velocities: Array) -> None:
        """The joints' torques and velocities in the `seconds` up to `time`."""
        if self._footfalls and seconds > 0:
            self._waiting.append((time, partial(self.motors.add, seconds, torques, velocities)))

    def remark(self, time: float, text: str) -> None:
        """Something that the states do not show."""
        self._recent_remarks.append(Clue(time, text))
        _keep(self.remarks, self._recent_remarks[-1])

    def skip(self, gap: Gap) -> None:
        """No figure spans a gap, and the states that follow it are in a new frame."""
        self.finish()
        self._recent.clear()
        self._walked.clear()
        self.counts["gaps"] += 1
        _keep(self.gaps, gap)
        self._settled_at = gap.end + SETTLING * self.robot.time_scale
        self.remark(gap.end, str(gap))

    def restart(self, time: float) -> None:
        """The robot was put elsewhere, and the states that follow are in a new frame."""
        self.finish()
        for recent in (self._recent, self._walked, self._recent_slips, self._recent_remarks):
            recent.clear()
        self._detector = FallDetector(self.robot)
        _keep(self.restarts, time)

    def end(self, state: BalanceState) -> None:
        """The last state of the log. A simulated run, or a robot's power, may end with a fall."""
        self.add(state)
        if self._detector.is_going_down(state):
            self._note_fall(state)

    def finish(self) -> None:
        """The robot has stopped walking, or the log has ended."""
        if self._footfalls is not None:
            self._land()
            self._count_until(math.inf)
            self._footfalls, self._gaits = None, GaitFinder(self.robot)
            self.odometer.lift()

    def _land(self) -> None:
        for found in self._footfalls.finish() if self._footfalls else ():
            self._note(found)

    def _note(self, found: Step | Slip) -> None:
        if isinstance(found, Step):
            _keep(self.steps, found, MOST_STEPS)
            self._waiting.append((found.landed, partial(self._count_step, found)))
        elif found.time >= self._settled_at:
            self.counts["slips"] += 1
            self._recent_slips.append(found)
            _keep(self.slips, found)

    def _note_fall(self, state: BalanceState) -> None:
        """From its first sign on, nothing belongs to the walk."""
        self._land()
        legs = self.robot.legs
        slips = [
            Clue(slip.time, f"the foot {legs[slip.leg].foot} slid {slip.distance:.2f} m")
            for slip in self._recent_slips
        ]
        fall = explain(self.robot, [*self._recent, state], [*slips, *self._recent_remarks])
        self.counts["falls"] += 1
        _keep(self.falls, fall, MOST_FALLS)
        self._count_until(fall.began)
        self._waiting.clear()

    def _count_until(self, time: float) -> None:
        while self._waiting and self._waiting[0][0] < time:
            self._waiting.popleft()[1]()

    def _count_state(self, state: BalanceState) -> None:
        self.margins.add(state)
        self.odometer.add(state.body_position)
        self._sample(self._walked, state)

    def _count_step(self, step: Step) -> None:
        self.counts["steps"] += 1
        self._recent_steps.append(step)

    def _count_stride(self, step: Step, state: BalanceState) -> None:
        if not (stretch := self._gaits.add(step, state.com, self.motors.work)):
            return
        if stretch not in self.stretches[-1:]:
            _keep(self.stretches, stretch)
        if self.longest is None or stretch.samples >= self.longest.samples:
            self.longest = stretch
            self.close_up, self.close_up_steps = tuple(self._walked), tuple(self._recent_steps)

    def _sample(self, states: deque[BalanceState], state: BalanceState) -> None:
        if not states or state.time - states[-1].time >= CLOSE_UP_TICK * self.robot.time_scale:
            states.append(state)


def _keep(kept: list[Kept], found: Kept, most: int = MOST_LISTED) -> None:
    if len(kept) < most:
        kept.append(found)
