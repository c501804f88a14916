"""A run so far: what the plots and the counts were at each moment of it."""

import bisect
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from legged_balance.state import BalanceState
from legged_cockpit.panels.effort import EffortMeter
from legged_model.arrays import Vector3
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import yaw_of
from legged_model.robot import Robot

SHORTEST_SWING = 0.2  # in sqrt(L / g): a foot that is back sooner has only bounced
STILL_AFTER = 5.0  # in sqrt(L / g) with every foot down: longer than the pause of a crawl
SPEED_SMOOTHING = 1.5  # in sqrt(L / g): the body surges within each stride


@dataclass(frozen=True)
class Intent:
    """What the page shows of the newest plan."""

    gait: str = ""
    grade: str = ""
    status: str = ""
    speed: float | None = None  # m/s, as commanded


class Footfall(NamedTuple):
    """In odom."""

    position: Vector3  # m
    yaw: float  # rad


class Moment(NamedTuple):
    """What is known at one balance state. A value that is not valid is None."""

    time: float  # s: the state's stamp
    sample: tuple[float | None, ...]  # for the plots: time, contacts, three margins, two speeds
    speed: float | None  # m/s, smoothed
    steps: int
    is_walking: bool
    footfalls: tuple[Footfall, ...]  # since the moment before
    collided: bool
    effort: dict[str, Any]


def is_down(state: BalanceState) -> bool:
    """Whether its feet do not carry it, so that its speed, height and margins are not known."""
    return state.strategy == "fallen" or state.mode == "getting_up"


def margins_of(state: BalanceState) -> list[float | None]:
    """Of the centre of mass, the ZMP and the capture point. There are none with no polygon."""
    if is_down(state) or not len(state.support_polygon):
        return [None] * 3
    zmp = round(state.zmp_margin, 4) if state.zmp_valid else None
    return [round(state.static_margin, 4), zmp, round(state.capture_margin, 4)]


class History:
    """One run, from a start or a reset. Its `moments` are in order of time."""

    def __init__(self, robot: Robot) -> None:
        self.moments: list[Moment] = []
        self.meter = EffortMeter(robot)
        self._unit = robot.time_scale
        self._state: BalanceState | None = None
        self._steps, self._speed, self._stepped_at = 0, 0.0, -math.inf
        self._lifted_at = np.full(len(robot.legs), math.inf)

    def add(self, state: BalanceState, intent: Intent) -> None:
        """Take a state that is no older than the last. One of the same time adds no moment."""
        before = self._state or state
        if self._state and state.time == before.time:
            return
        self._state, is_up = state, not is_down(state)
        climbs = intent.grade in ("WALL", "OVERHANG")
        speed = math.hypot(*state.com_velocity[: 3 if climbs else 2]) if is_up else 0.0
        blend = low_pass_share(state.time - before.time, SPEED_SMOOTHING * self._unit)
        self._speed += (blend if self.moments and is_up else 1.0) * (speed - self._speed)
        footfalls = self._footfalls(before, state)
        if footfalls:
            self._steps, self._stepped_at = self._steps + len(footfalls), state.time
        self.meter.add_state(state, is_up)
        contacts = sum(1 << leg for leg in np.flatnonzero(state.contacts).tolist())
        speeds = (round(speed, 3) if is_up else None, intent.speed)
        moment = Moment(
            time=state.time,
            sample=(round(state.time, 3), contacts, *margins_of(state), *speeds),
            speed=self._speed if is_up else None,
            steps=self._steps,
            is_walking=state.time - self._stepped_at < STILL_AFTER * self._unit,
            footfalls=footfalls,
            collided=not (is_up or is_down(before)) or (state.tripped and not before.tripped),
            effort=self.meter.reading,
        )
        self.moments.append(moment)

    def count_until(self, time: float) -> int:
        """How many moments are no later than `time`."""
        return bisect.bisect_right(self.moments, time, key=lambda moment: moment.time)

    def between(self, after: float, until: float) -> list[Moment]:
        """Those later than `after`, and no later than `until`."""
        return self.moments[self.count_until(after) : self.count_until(until)]

    def footfalls_before(self, time: float) -> Iterator[Footfall]:
        """The newest first."""
        for index in reversed(range(self.count_until(time))):
            yield from self.moments[index].footfalls

    def forget_until(self, time: float) -> None:
        """Drop old moments. The counts go on."""
        del self.moments[: self.count_until(time)]

    def _footfalls(self, before: BalanceState, state: BalanceState) -> tuple[Footfall, ...]:
        self._lifted_at[before.contacts & ~state.contacts] = before.time
        if state.mode != "active" or is_down(state):
            return ()
        swung = state.time - self._lifted_at >= SHORTEST_SWING * self._unit
        landed = state.feet[state.contacts & ~before.contacts & swung]
        return tuple(Footfall(foot, yaw_of(state.body_rotation)) for foot in landed)
