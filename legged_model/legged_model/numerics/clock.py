"""Turns stamps, which may repeat, run back, jump or be missing, into time that only runs on."""

import numpy as np

LONGEST_TICK = 0.5  # s; a longer gap, or a step back of over `REORDERING`, is a jump of the clock
REORDERING = 0.05  # s
LATEST_STAMP = 1e11  # s: far beyond any clock's


class SteadyClock:
    """Its `time` is the stamp until the stamps jump. A jump, or no number, counts as one tick."""

    def __init__(self, usual_tick: float) -> None:
        self.tick = usual_tick  # s between stamps, smoothed
        self.stamp = 0.0  # the last one that was taken
        self.offset = 0.0  # stamp - time: the sum of the jumps
        self._started = False

    @property
    def time(self) -> float:
        """In seconds. It never decreases."""
        return self.stamp - self.offset

    def advance(self, stamp: float) -> float:
        """Returns the seconds that have passed: zero for a stamp that is repeated or late."""
        sound = isinstance(stamp, (float, int, np.number)) and abs(stamp) < LATEST_STAMP
        now = float(stamp) if sound else self.stamp + self.tick
        elapsed = now - self.stamp if self._started else self.tick
        if -REORDERING <= elapsed <= 1e-6:
            return 0.0
        self.stamp, self._started = now, True
        if not 0 < elapsed <= LONGEST_TICK:
            self.offset += elapsed - self.tick
            return self.tick
        self.tick += 0.1 * (min(elapsed, 3 * self.tick) - self.tick)
        return elapsed
