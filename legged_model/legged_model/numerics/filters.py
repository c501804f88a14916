"""The two filters that smooth a signal."""

import math
from typing import TypeVar

from legged_model.arrays import Array
from legged_model.numerics.compiled import jitable

Signal = TypeVar("Signal", float, Array)


@jitable
def low_pass_share(elapsed: float, time_constant: float) -> float:
    """The share of the way to its input that a first-order lag covers: y += share (x - y).

    It is the backward Euler step, so it is under 1 however long `elapsed` is.
    """
    return elapsed / (elapsed + time_constant)


@jitable
def settle(
    value: Signal, rate: Signal, target: Signal, omega: float, seconds: float
) -> tuple[Signal, Signal]:
    """A value and its rate after `seconds` of critically damped motion, at `omega` rad/s."""
    drive, fade = (rate + omega * (value - target)) * seconds, math.exp(-omega * seconds)
    return target + (value - target + drive) * fade, (rate - omega * drive) * fade
