"""Figures of a whole run, kept in memory that does not grow with it."""

import math

import numpy as np

from legged_balance.state import BalanceState
from legged_model.arrays import Array, Vector3

MARGINS = ("static_margin", "zmp_margin", "capture_margin")
MARGIN_RANGE, MARGIN_BINS = 2.0, 8000  # L each side of zero
MOST_MOMENTS = 2400


def margins(state: BalanceState) -> list[float]:
    """NaN where there is none."""
    known = (len(state.support_polygon), state.zmp_valid, len(state.support_polygon))
    return [getattr(state, name) if has else math.nan for name, has in zip(MARGINS, known)]


class MarginCounts:
    """A histogram of each margin, in metres."""

    def __init__(self, leg_length: float) -> None:
        self._width = 2 * MARGIN_RANGE * leg_length / MARGIN_BINS
        self._counts = np.zeros((len(MARGINS), MARGIN_BINS), np.int64)

    def add(self, state: BalanceState) -> None:
        """Count this state's margins."""
        for counts, margin in zip(self._counts, margins(state)):
            if math.isfinite(margin):
                place = round(margin / self._width) + MARGIN_BINS // 2
                counts[min(max(place, 0), MARGIN_BINS - 1)] += 1

    def quantile(self, name: str, share: float) -> float | None:
        """None if the robot never had that margin."""
        below = self._counts[MARGINS.index(name)].cumsum()
        place = int(np.searchsorted(below, share * below[-1]))
        return (place - MARGIN_BINS // 2) * self._width if below[-1] else None


class Odometer:
    """Measures the path in chords of a leg's length, so that sway adds nothing."""

    def __init__(self, leg_length: float) -> None:
        self._chord = leg_length
        self._from: Vector3 | None = None
        self._done = self._open = 0.0

    @property
    def distance(self) -> float:
        """So far, in metres."""
        return self._done + self._open

    def add(self, position: Vector3) -> None:
        """The next position, in metres."""
        self._from = position if self._from is None else self._from
        self._open = math.dist(position, self._from)
        if self._open > self._chord:
            self.lift()
            self._from = position

    def lift(self) -> None:
        """The next position is not walked to."""
        self._done, self._open, self._from = self.distance, 0.0, None


class Overview:
    """Evenly thinned states. Each has the lowest margins of the ticks that it stands for."""

    def __init__(self) -> None:
        self.states: list[BalanceState] = []
        self.lowest_margins: list[Array] = []
        self._every, self._ticks = 1, 0

    def add(self, state: BalanceState) -> None:
        """The next state."""
        if self._ticks % self._every:
            self.lowest_margins[-1] = np.fmin(self.lowest_margins[-1], margins(state))
        else:
            if len(self.states) == MOST_MOMENTS:
                lowest, self._every = self.lowest_margins, 2 * self._every
                self.lowest_margins = list(np.fmin(lowest[::2], lowest[1::2]))
                self.states = self.states[::2]
            self.states.append(state)
            self.lowest_margins.append(np.array(margins(state)))
        self._ticks += 1
