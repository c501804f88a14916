"""Finds pushes in a run's states, since no topic tells of them."""

import math
from collections import deque

import numpy as np

from legged_balance.state import BalanceState
from legged_cockpit.panels.history import is_down
from legged_model.arrays import GRAVITY, Vector2
from legged_model.robot import Robot

PUSH_TIME = 0.12  # s: a simulated push takes 0.1
FAINTEST = 0.09  # in sqrt(g L): a walk or a trot leaves up to 0.07 unexplained
ROCKING = 0.3  # in L: times a change in the trunk's spin, it is a speed that the pendulum misses
ABOVE_USUAL = 2.5  # times the most of late: a gallop leaves more at every stride
LATELY = (0.2, 1.2)  # s ago
QUIET = 1.0  # s after a push, in which the scramble is not another


class PushFinder:
    """A push is a change of velocity that the feet did not make.

    They make that of a pendulum on the ZMP: a = g (com - zmp) / height.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._pull, self._gained = np.zeros(2), np.zeros(2)
        # The time, the velocity less what the feet made, and the spin about the level axes.
        self._surpluses: deque[tuple[float, Vector2, Vector2]] = deque()
        self._sizes: deque[tuple[float, float]] = deque()
        self._found_at = -math.inf

    def is_pushed(self, state: BalanceState) -> bool:
        """Take the next state, which is later than the last. True once for each push."""
        now, surpluses, sizes = state.time, self._surpluses, self._sizes
        height = state.com[2] - state.com_projection[2]
        if is_down(state) or state.mode != "active" or height <= 0:
            surpluses.clear()
            return False
        pull = GRAVITY * (state.com - state.zmp)[:2] / height
        if surpluses:
            self._gained = self._gained + (pull + self._pull) / 2 * (now - surpluses[-1][0])
        self._pull = pull
        surpluses.append((now, state.com_velocity[:2] - self._gained, state.angular_velocity[:2]))
        while surpluses[0][0] < now - 1.05 * PUSH_TIME:
            surpluses.popleft()
        size = math.dist(surpluses[-1][1], surpluses[0][1]) / self._robot.speed_scale
        sizes.append((now, size))
        while sizes[0][0] < now - LATELY[1]:
            sizes.popleft()
        if size < FAINTEST or now < self._found_at + QUIET:
            return False
        spins = np.ptp([spin for *_, spin in surpluses], axis=0)
        if size < FAINTEST + ROCKING * math.hypot(*spins) * self._robot.time_scale:
            return False
        if any(ABOVE_USUAL * each > size for then, each in sizes if then < now - LATELY[0]):
            return False
        self._found_at = now
        return True
