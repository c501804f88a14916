"""The numbers that the page shows, from the stream of balance states."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from legged_balance.state import BalanceState
from legged_model.arrays import Array
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.robot import Robot

PACE_WINDOW = 2.0  # wall seconds over which the real-time factor is taken
SILENCE = 1.0  # wall seconds without a state, after which the readings are stale
SHORTEST_SWING = 0.2  # in sqrt(L / g): a foot that is back sooner has only bounced
STILL_AFTER = 5.0  # in sqrt(L / g) with every foot down: longer than the pause of a crawl
SPEED_SMOOTHING = 1.5  # in sqrt(L / g): the body surges within each stride
MOST_SAMPLES = 100  # waiting for the next frame


@dataclass(frozen=True)
class Intent:
    """What the page shows of the newest plan."""

    gait: str = ""
    grade: str = ""
    status: str = ""
    speed: float = 0.0


class Readings:
    """Gathers states between frames. A `wall` time is in seconds of the monotonic clock."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self.intent = Intent()
        self.restart()

    def restart(self) -> None:
        """Forget the run so far."""
        self.state: BalanceState | None = None
        self._steps, self._speed = 0, 0.0
        self._lifted_at = np.full(len(self._robot.legs), math.inf)
        self._stepped_at = self._heard_at = -math.inf
        self._samples: deque[list[float]] = deque(maxlen=MOST_SAMPLES)
        self._pace: deque[tuple[float, float]] = deque()
        self._footfalls, self._collided = 0, False

    def add(self, state: BalanceState, wall: float) -> list[int]:
        """Take a state that is no older than the last. Gives the legs that have just landed."""
        before, self.state, self._heard_at = self.state, state, wall
        self._pace.append((wall, state.time))
        while self._pace[0][0] < wall - PACE_WINDOW:
            self._pace.popleft()
        if before is None or state.time == before.time:
            return []
        unit, speed = self._robot.time_scale, float(np.linalg.norm(state.com_velocity[:2]))
        if self.intent.grade in ("WALL", "OVERHANG"):
            speed = float(np.linalg.norm(state.com_velocity))
        blend = low_pass_share(state.time - before.time, SPEED_SMOOTHING * unit)
        self._speed += blend * (speed - self._speed)
        self._lifted_at[before.contacts & ~state.contacts] = before.time
        swung = state.time - self._lifted_at >= SHORTEST_SWING * unit
        landed = np.flatnonzero(state.contacts & ~before.contacts & swung).tolist()
        if state.mode != "active" or state.strategy == "fallen":
            landed = []
        if landed:
            self._stepped_at = state.time
        self._steps += len(landed)
        self._footfalls += len(landed)
        fell = state.strategy == "fallen" and before.strategy != "fallen"
        fell = fell and state.mode != "getting_up"
        self._collided |= fell or (state.tripped and not before.tripped)
        contacts = sum(1 << leg for leg in np.flatnonzero(state.contacts).tolist())
        margins = (state.static_margin, state.zmp_margin, state.capture_margin)
        self._samples.append(_rounded([state.time, contacts, *margins, speed, self.intent.speed]))
        return list(landed)

    def note_collision(self) -> None:
        """Have the next frame sound a bump."""
        self._collided = True

    def take(self, wall: float) -> dict[str, Any]:
        """The readings now, with the samples and sounds since the last call."""
        state, intent = self.state, self.intent
        if state is None:
            return {"state": "waiting"}
        is_silent = wall - self._heard_at > SILENCE
        readings = {
            "state": "no signal" if is_silent else self._doing(state),
            "gait": intent.gait,
            "grade": intent.grade,
            "status": intent.status,
            "strategy": state.strategy,
            "speed": round(self._speed, 3),
            "froude": round((self._speed / self._robot.speed_scale) ** 2, 3),
            "steps": self._steps,
            "height": round(float(state.com[2] - state.com_projection[2]), 4),
            "margins": _rounded([state.static_margin, state.zmp_margin, state.capture_margin]),
            "pace": 0.0 if is_silent else self._real_time_factor(),
            "support": _support(state),
            "samples": list(self._samples),
            "footfalls": self._footfalls,
            "collided": self._collided,
        }
        self._samples.clear()
        self._footfalls, self._collided = 0, False
        return readings

    def _doing(self, state: BalanceState) -> str:
        if state.strategy == "fallen" and state.mode != "getting_up":
            return "fallen"
        if state.mode != "active":
            return state.mode.replace("_", " ")
        steps = state.time - self._stepped_at < STILL_AFTER * self._robot.time_scale
        return "walking" if steps else "standing"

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
