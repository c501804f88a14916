"""The numbers that the page shows, from the newest balance state and the history before it."""

import math
from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from legged_balance.state import BalanceState
from legged_cockpit.panels.history import Footfall, History, Intent, Moment, is_down, margins_of
from legged_cockpit.panels.timeline import Timeline
from legged_model.arrays import Array
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.robot import Robot

PLOT_SECONDS = 6.0
PACE_WINDOW = 2.0  # wall seconds over which the real-time factor is taken
SILENCE = 1.0  # wall seconds without a state, after which the readings are stale
LEAP = 1.5  # s between two states: time has not passed, but jumped


class News(NamedTuple):
    """What has happened since the last frame."""

    is_jump: bool  # all that was shown is void, and `moments` fill the plots anew
    moments: list[Moment]
    footfalls: Iterable[Footfall]  # the newest first


class Readings:
    """A `wall` time is in seconds of the monotonic clock. A replay has a `timeline`."""

    def __init__(self, robot: Robot, timeline: Timeline | None = None) -> None:
        self._robot, self._timeline = robot, timeline
        self.intent = Intent()
        self.state: BalanceState | None = None
        self.live = History(robot)  # stays empty in a replay
        self._origin: float | None = None
        self._heard_at = -math.inf
        self._pace: deque[tuple[float, float]] = deque()
        self._shown: History | None = None
        self._moment: Moment | None = None  # the last that was shown
        self._seconds: float | None = None  # of that, into the recording

    def add(self, state: BalanceState, origin: float, wall: float) -> bool:
        """Take a state, whose odom was placed at `origin`. True if it begins a run, or rewinds."""
        before, self.state, self._heard_at = self.state, state, wall
        is_new = before is None or origin != self._origin or state.time < before.time
        self._origin = origin
        if is_new:
            self.live = History(self._robot)
        if is_new or (before and state.time > before.time + LEAP):
            self._pace.clear()
        self._pace.append((wall, state.time))
        while self._pace[0][0] < wall - PACE_WINDOW:
            self._pace.popleft()
        if self._timeline is None:
            self.live.add(state, self.intent)
            self.live.forget_until(state.time - PLOT_SECONDS)
        return is_new

    def is_silent(self, wall: float) -> bool:
        """Whether the states have stopped coming."""
        return wall - self._heard_at > SILENCE

    def advance(self) -> News:
        """Move what is shown on to the newest state."""
        shown, last = self._shown, self._moment
        self._shown, self._seconds = history, _ = self._find()
        if history is None or self.state is None:
            self._moment = None
            return News(last is not None, [], ())
        now = self.state.time
        if last and history is shown and last.time <= now < last.time + PLOT_SECONDS:
            moments = history.between(last.time, now)
            self._moment = moments[-1] if moments else last
            return News(False, moments, [each for m in moments[::-1] for each in m.footfalls])
        moments = history.between(now - PLOT_SECONDS, now)
        self._moment = moments[-1] if moments else None
        return News(True, moments, history.footfalls_before(now))

    def plotted(self) -> list[Moment]:
        """All that the plots show now, for a page that has just opened."""
        history, moment = self._shown, self._moment
        return (
            history.between(moment.time - PLOT_SECONDS, moment.time) if history and moment else []
        )

    @property
    def effort(self) -> dict[str, Any] | None:
        """As an `EffortMeter` read at the moment that is shown."""
        return self._moment.effort if self._moment else None

    def figures(self, wall: float, is_paused: bool) -> dict[str, Any]:
        """As of the last `advance`. One that is not valid is None, and a stale one is left out."""
        state, intent, moment = self.state, self.intent, self._moment
        if state is None:
            return {"state": "paused" if is_paused else "waiting"}
        if self.is_silent(wall) and not is_paused:
            return {"state": "no signal"}
        speed = moment.speed if moment else None
        height = float(state.com[2] - state.com_projection[2])
        return {
            "state": "paused" if is_paused and self._timeline is None else self._doing(state),
            "is_down": is_down(state),
            "gait": intent.gait if state.mode == "active" else "",
            "grade": intent.grade if state.mode == "active" else "",
            "status": intent.status,
            "strategy": state.strategy,
            "speed": speed and round(speed, 3),
            "froude": speed and round((speed / self._robot.speed_scale) ** 2, 3),
            "steps": moment.steps if moment else None,
            "height": None if is_down(state) else round(height, 4),
            "margins": margins_of(state),
            "pace": 0.0 if is_paused else self._real_time_factor(),
            "support": None if is_down(state) else _support(state),
            "seconds": self._seconds and round(self._seconds, 3),
        }

    def _find(self) -> tuple[History | None, float | None]:
        if self._timeline is None:
            return self.live, None
        return (self.state and self._timeline.find(self.state.time, self._origin)) or (None, None)

    def _doing(self, state: BalanceState) -> str:
        if state.strategy == "fallen" and state.mode != "getting_up":
            return "fallen"
        if state.mode != "active" or self._moment is None:
            return state.mode.replace("_", " ")
        return "walking" if self._moment.is_walking else "standing"

    def _real_time_factor(self) -> float | None:
        (first_wall, first), (last_wall, last) = self._pace[0], self._pace[-1]
        span = last_wall - first_wall
        return round((last - first) / span, 2) if span > PACE_WINDOW / 4 else None


def _support(state: BalanceState) -> dict[str, Any]:
    """From above, as (ahead, left) of the centre of mass."""
    axes = yaw_rotation(yaw_of(state.body_rotation))[:2, :2]

    def seen(points: Array) -> Array:
        return np.asarray((points[..., :2] - state.com[:2]) @ axes)

    polygon, zmp = seen(state.support_polygon), seen(state.zmp)
    has_zmp = state.zmp_valid and len(polygon) > 0
    return {
        "polygon": _rounded(polygon),
        "feet": _rounded(seen(state.feet)),
        "contacts": state.contacts.tolist(),
        "capture": _rounded(seen(state.capture_point)),
        "zmp": _rounded(zmp) if has_zmp else None,
        "offset": _rounded(zmp - polygon.mean(axis=0)) if has_zmp else None,
    }


def _rounded(values: ArrayLike) -> Any:
    return np.asarray(values, dtype=float).round(4).tolist()
