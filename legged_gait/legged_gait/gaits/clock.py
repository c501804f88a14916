"""When each foot lifts and lands. Gait, duty and period change with no jump in any foot."""

import numpy as np

from legged_gait.plan import STEPS_AHEAD, GaitPlan
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp

COMMIT = 0.012  # s: an event this near is kept, since `balance` may act before the next plan comes
SHIFT_RATE = 0.25  # strides of change in a leg's touchdown, for each stride walked
DUTY_RATE = 0.3  # change in the duty factor, for each stride walked
RETIME = 0.25  # share by which one update may stretch or shorten the rest of a swing
SHORTEST_SWING = 0.7  # of the usual one, for a leg that lifts late


class GaitClock:
    """One phase, counted in strides, drives all legs. Leg i next lands at phase `_landing[i]`."""

    def __init__(self, legs: int) -> None:
        self.liftoff = np.full((legs, STEPS_AHEAD), np.inf)
        self.touchdown = np.full((legs, STEPS_AHEAD), np.inf)
        self.landed_at = np.full(legs, -np.inf)
        self.running = False
        self.duty = 1.0
        self.period = 1.0
        self._time = 0.0
        self._phase = 0.0
        self._landing = np.zeros(legs)

    def committed(self) -> Flags:
        """The legs whose first step has begun, or is about to."""
        return self.liftoff[:, 0] <= self._time + COMMIT

    def advance(self, time: float) -> Flags:
        """Move to `time`, and return the legs whose first step ended on the way."""
        self._phase += (time - self._time) / self.period
        self._time = time
        landed: Flags = self.touchdown[:, 0] <= time
        if landed.any():
            self.landed_at[landed] = self.touchdown[landed, 0]
            self._landing += landed
            for events in (self.liftoff, self.touchdown):
                events[landed, :-1] = events[landed, 1:]
                events[landed, -1] = np.inf
        return landed

    def start(self, pattern: Array, duty: float, period: float, first: int, wait: float) -> None:
        """Begin a stride in which leg `first` lifts after `wait` seconds."""
        self.running, self.duty, self.period = True, duty, period
        self._phase = -wait / period
        self._landing = (pattern - pattern[first]) % 1.0 + 1.0 - duty

    def resume(self, plan: GaitPlan) -> None:
        """Take over another clock's stride."""
        self.liftoff, self.touchdown = plan.steps.liftoff.copy(), plan.steps.touchdown.copy()
        self._time, self._phase, self.period = plan.time, 0.0, plan.period
        self.running = bool(np.isfinite(self.touchdown).all())
        if self.running:
            self.duty = 1 - float(np.mean(self.touchdown - self.liftoff)) / plan.period
            self._landing = (self.touchdown[:, 0] - plan.time) / plan.period

    def follow(self, pattern: Array, duty: float, period: float, elapsed: float) -> None:
        """Drift toward the touchdown `pattern`, and time the next steps."""
        strides = elapsed / period
        self.duty += clamp(duty - self.duty, -DUTY_RATE * strides, DUTY_RATE * strides)
        self.period = period
        _drift(self._landing, pattern, SHIFT_RATE * strides)
        due = self._time + (self._landing - self._phase) * period
        _retime(self.liftoff, self.touchdown, due, self._time, period, (1 - self.duty) * period)

    def stop(self) -> None:
        """Let the steps that have begun finish, and plan no more."""
        self.running = False
        waiting = ~self.committed()
        for events in (self.liftoff, self.touchdown):
            events[waiting, 0] = np.inf
            events[:, 1:] = np.inf


@kernel
def _drift(landing: Array, pattern: Array, most: float) -> None:
    """Move each landing toward the pattern, at the pattern's own phase that needs least change."""
    best, least = landing * 0.0, np.inf
    for anchor in range(len(landing)):
        error = (pattern - landing - (pattern[anchor] - landing[anchor]) + 0.5) % 1.0 - 0.5
        error -= error.mean()
        if (error**2).sum() < least - 1e-9:
            best, least = error, (error**2).sum()
    landing += best * min(1.0, most / (np.abs(best).max() + 1e-12))


@kernel
def _retime(
    liftoff: Array, touchdown: Array, due: Array, now: float, period: float, swing: float
) -> None:
    for leg in range(len(due)):
        lifts, lands = liftoff[leg, 0], touchdown[leg, 0]
        if lifts > now + COMMIT:
            lifts = max(due[leg] - swing, now + COMMIT / 2)
            lands = max(due[leg], lifts + SHORTEST_SWING * swing)
        elif lifts < now and lands > now + COMMIT:
            # Stretching the swing about `now` keeps its progress, so the foot stays where it is.
            stretch = clamp((due[leg] - now) / (lands - now), 1 - RETIME, 1 + RETIME)
            stretch = max(stretch, min(1.0, SHORTEST_SWING * swing / (lands - lifts)))
            lifts, lands = now + (lifts - now) * stretch, now + (lands - now) * stretch
        liftoff[leg, 0], touchdown[leg, 0] = lifts, lands
        for step in range(1, liftoff.shape[1]):
            earliest = touchdown[leg, step - 1] + (period - swing) / 2
            liftoff[leg, step] = max(due[leg] + step * period - swing, earliest)
            touchdown[leg, step] = liftoff[leg, step] + swing
