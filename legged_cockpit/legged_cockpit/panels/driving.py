"""Turns what the pages ask into `cmd_vel`, and stops the robot when its driver goes."""

import math
from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from legged_gait.limits.legs import speed_limits
from legged_model.arrays import GRAVITY, Vector3
from legged_model.robot import Robot

ANIMAL_GAIT = "horse"  # changes gait by speed, as the stages promise
ANIMAL_STAGES = {"walk": 0.1, "trot": 0.65, "gallop": 1.75}  # Froude numbers in each gait's band
PLAIN_STAGES = {"slow": 0.2, "brisk": 0.4, "fast": 0.65}  # shares of the top speed
STEERING = 0.6  # the share of the top sideways speed and turn rate that a full stick asks for
SIDEWAYS_PULL = 0.12  # in g: turns widen with speed, so that the feet hold
SILENCE = 0.5  # s without a word from the driver, after which the robot stops
LOST = 3.0  # s, after which it stays stopped until the driver has let go of the controls
REPEATS = 3  # of a last command, since `cmd_vel` is best effort


@dataclass(frozen=True)
class Stage:
    """A forward speed that the keys can choose."""

    name: str
    speed: float  # m/s


class Interruption(NamedTuple):
    """A stop that nobody asked for."""

    cause: str  # what became of the page: busy, hidden, silent or closed
    had_goal: bool


def stages(robot: Robot, gaits: Sequence[str]) -> list[Stage]:
    """What W and S step through, above the stop."""
    top = float(speed_limits(robot)[0])
    animal = [Stage(n, math.sqrt(f) * robot.speed_scale) for n, f in ANIMAL_STAGES.items()]
    if ANIMAL_GAIT in gaits and animal[-1].speed <= top:
        return animal
    return [Stage(name, share * top) for name, share in PLAIN_STAGES.items()]


class Driving:
    """One page drives at a time. While none does, `cmd_vel` is left to other programs."""

    def __init__(self, robot: Robot, gaits: Sequence[str]) -> None:
        self.stages = stages(robot, gaits)
        self._tops = np.array([self.stages[-1].speed, *STEERING * speed_limits(robot)[1:]])
        self.driver: Hashable | None = None
        self.has_goal = False
        self.interruption: Interruption | None = None  # until someone drives or halts
        self._absence = "silent"  # why the driver is not heard, if it is not
        self._velocity = np.zeros(3)
        self._heard = -math.inf
        self._must_let_go: set[Hashable] = set()
        self._last_words: deque[Vector3] = deque()

    @property
    def is_moving(self) -> bool:
        """Whether the robot is being asked to move."""
        return bool(self._velocity.any())

    @property
    def is_quiet(self) -> bool:
        """Whether nobody drives, and the last stop has been published."""
        return self.driver is None and not self._last_words

    @property
    def wants_animal_gait(self) -> bool:
        """Whether it moves on stages that are named for gaits, and so needs `horse`."""
        return self.is_moving and self.stages[0].name in ANIMAL_STAGES

    def is_held(self, page: Hashable) -> bool:
        """Whether the page's controls count for nothing until they have been at rest."""
        return page in self._must_let_go

    def steer(self, page: Hashable, shares: Sequence[float], now: float) -> None:
        """Take a page's forward, left and turn, from -1 to 1. `now` is in wall seconds."""
        if not any(shares):
            self._must_let_go.discard(page)
            if page == self.driver and self.is_moving:
                self._stop()
        elif not self.is_held(page):
            self._take_over(page)
            self._velocity, self.has_goal = self._tops * shares, False
            most = SIDEWAYS_PULL * GRAVITY / max(abs(self._velocity[0]), 1e-9)
            self._velocity[2] = np.clip(self._velocity[2], -most, most)
        if page == self.driver:
            self._heard, self._absence = now, "silent"

    def miss(self, page: Hashable, cause: str, now: float) -> None:
        """A page says that it is away, so there is no need to wait for its silence."""
        if page == self.driver and cause == "hidden":
            self._interrupt(cause)
        elif page == self.driver:
            self._heard, self._absence = min(self._heard, now - 2 * SILENCE), cause

    def follow_goal(self, page: Hashable, now: float) -> None:
        """Make a page the driver of a goal, which lasts while the page is heard from."""
        if self.is_moving:
            self._must_let_go.add(self.driver)
        self._take_over(page)
        self._velocity, self.has_goal, self._heard = np.zeros(3), True, now

    def forget_goal(self) -> None:
        """It has been reached, or given up."""
        if self.has_goal:
            self.driver, self.has_goal = None, False

    def halt(self) -> None:
        """Stop, whoever drives, and give up any goal."""
        if self.is_moving:
            self._must_let_go.add(self.driver)
        self._stop()
        self.interruption = None

    def leave(self, page: Hashable) -> None:
        """Forget a page that has closed, and stop if it was driving."""
        if page == self.driver:
            self._interrupt("closed")
        self._must_let_go.discard(page)

    def command(self, now: float) -> Vector3 | None:
        """What to publish now, if anything."""
        patience = LOST if self.is_moving else 2 * SILENCE
        if self.driver is not None and now - self._heard >= patience:
            self._interrupt(self._absence)
        if self.is_moving:
            return self._velocity if now - self._heard <= SILENCE else np.zeros(3)
        return self._last_words.popleft() if self._last_words else None

    def _take_over(self, page: Hashable) -> None:
        if page != self.driver and self.is_moving:
            self._must_let_go.add(self.driver)
        self.driver, self.interruption = page, None
        self._last_words.clear()

    def _interrupt(self, cause: str) -> None:
        interruption = Interruption(cause, self.has_goal)
        self.halt()
        self.interruption = interruption

    def _stop(self) -> None:
        self._last_words = deque([np.zeros(3)] * REPEATS)
        self.driver, self._velocity, self.has_goal = None, np.zeros(3), False
