"""Names the gait, by holding each stride against the robot's gait table."""

import math
from typing import NamedTuple

import numpy as np

from legged_gait.gaits.tables import Gait, gait_table
from legged_logs.analysis.footfalls import Step
from legged_model.arrays import Array, Vector3
from legged_model.robot import Robot

IRREGULAR = "irregular"
TOLERANCE = 0.09  # of a stride: the root mean square of the legs' errors of phase
TIE = 0.005  # the same pattern, so the duty factor decides
LATE = 1.25  # strides since a leg's last step, after which it is not keeping time
PAUSE = 8.0  # sqrt(L / g) with every foot down, which ends a stretch
RUNNING = 0.5  # a duty factor under this is a run, by definition
BLOCK = 500  # strides whose speeds are compared with each other
OUTLIER, STEADY = 4.5, 0.1  # a usual speed is within so many median deviations, or this share


class Stride(NamedTuple):
    """From one landing of a foot to its next."""

    period: float  # s
    speed: float  # m/s
    power: float  # W, of the motors; NaN if their torques are not known
    duty_factors: Array


class Stretch:
    """A time of one gait. Times are in seconds."""

    def __init__(self, gait: str, start: float) -> None:
        self.gait, self.start, self.end = gait, start, start
        self.samples = 0  # one for each step
        self._block: list[list[float]] = []
        self._totals: Array | float = 0.0  # of earlier blocks

    def add(self, end: float, stride: Stride) -> None:
        """One more stride, which ends at `end`."""
        if len(self._block) == BLOCK:
            self._totals, self._block = self._sums(), []
        self.end, self.samples = end, self.samples + 1
        self._block.append([1.0, *stride[:3], *stride.duty_factors])

    @property
    def mean(self) -> Stride:
        """Of the strides at a usual speed: those after a push, or from rest, are left out."""
        sums = self._sums()
        _, period, speed, power, *duties = (sums / sums[0]).tolist()
        return Stride(period, speed, power, np.array(duties))

    def _sums(self) -> Array:
        rows = np.array(self._block)
        speeds = rows[:, 2]
        off = np.abs(speeds - np.median(speeds))
        usual = off <= max(OUTLIER * np.median(off), STEADY * np.median(speeds))
        return np.asarray(self._totals + rows[usual].sum(axis=0))


class GaitFinder:
    """Give it each step, in order."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._table = robot, list(gait_table(robot).values())
        self._last: dict[int, tuple[Step, Vector3, float]] = {}  # of each leg: what `add` was given
        self._stretch: Stretch | None = None
        self._candidate: Stretch | None = None

    def add(self, step: Step, com: Vector3, work: float) -> Stretch | None:
        """The stretch that the step belongs to, once that has lasted a stride.

        `com` is the centre of mass (m), and `work` the motors' so far (J), as the foot lands.
        """
        robot, legs = self._robot, len(self._robot.legs)
        idle = step.lifted - max((each.landed for each, *_ in self._last.values()), default=0.0)
        if idle > PAUSE * robot.time_scale:
            self._last, self._stretch, self._candidate = {}, None, None
        before = self._last.get(step.leg)
        self._last[step.leg] = (step, com, work)
        if before is None:
            return None
        period = step.landed - before[0].landed
        speed = float(np.linalg.norm(com - before[1])) / period
        steps = [self._last.get(leg, before)[0] for leg in range(legs)]
        ages = np.array([step.landed - each.landed for each in steps]) / period
        duties = (1 - np.array([each.landed - each.lifted for each in steps]) / period).clip(0, 1)
        name = IRREGULAR
        if len(self._last) == legs and ages.max() < LATE:
            name = recognise(self._table, -ages, float(duties.mean()), speed / robot.speed_scale)
        stretch = self._stretch
        if stretch is None or stretch.gait != name:
            if self._candidate is None or self._candidate.gait != name:
                start = stretch.end if stretch else min(each.lifted for each in (*steps, before[0]))
                self._candidate = Stretch(name, start)
            stretch = self._candidate
        stretch.add(step.landed, Stride(period, speed, (work - before[2]) / period, duties))
        # One step that is miscounted spoils a whole stride, so it takes two to end a gait.
        interrupts = name == IRREGULAR and self._stretch not in (None, stretch)
        if stretch.samples < legs * (1 + interrupts):
            return None
        self._stretch, self._candidate = stretch, None
        return stretch


def recognise(table: list[Gait], touchdowns: Array, duty: float, speed: float) -> str:
    """`touchdowns` are in strides, from any moment, and `speed` is in sqrt(g L)."""
    errors = [
        min(_mismatch(touchdowns - gait.touchdown), _mismatch(touchdowns - gait.left_lead))
        for gait in table
    ]
    together = _mismatch(touchdowns)
    if min(*errors, together) > TOLERANCE:
        return IRREGULAR
    if together < min(errors):
        return "hop" if len(touchdowns) == 2 else "pronk"
    alike = [gait for gait, error in zip(table, errors) if error < min(errors) + TIE]
    alike = [gait for gait in alike if (gait.fast_duty < RUNNING) == (duty < RUNNING)] or alike
    return min(alike, key=lambda gait: abs(gait.duty(speed) - duty)).name


def _mismatch(phases: Array) -> float:
    """How far phases are from being all the same."""
    turns = np.exp(math.tau * 1j * phases)
    return float(np.sqrt(np.mean(np.angle(turns * turns.sum().conjugate()) ** 2)) / math.tau)
