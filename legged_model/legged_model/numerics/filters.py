"""The two filters that smooth a signal."""

import math

from legged_model.numerics.compiled import jitable


@jitable
def low_pass_share(elapsed: float, time_constant: float) -> float:
    """The share of the way to its input that a first-order lag covers: y += share (x - y).

    It is the backward Euler step, so it is under 1 however long `elapsed` is.
    """
    return elapsed / (elapsed + time_constant)


@jitable
def settle(
    value: float, rate: float, target: float, omega: float, seconds: float
) -> tuple[float, float]:
    """A value and its rate after `seconds` of critically damped motion, at `omega` rad/s."""
    drive, fade = (rate + omega * (value - target)) * seconds, math.exp(-omega * seconds)
    return target + (value - target + drive) * fade, (rate - omega * drive) * fade
