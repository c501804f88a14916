"""Shifts the body over the feet that will stay down, before the others lift.

The wanted ZMP is the point nearest to the body's way that is well inside the support. A linear
inverted pendulum follows it: its capture point is found backward in time, its mass forward.
"""

import math

import numpy as np

from legged_gait.motion.sampling import step_at
from legged_gait.motion.travel import Way
from legged_gait.plan import STEPS_AHEAD, Steps
from legged_model.arrays import Array, Vector2
from legged_model.numerics.compiled import kernel
from legged_model.numerics.polygon import hull_indices, pull_inside
from legged_model.numerics.small_matrices import add_scaled, put

TOGETHER = 1e-3  # s between legs that swing as a group


@kernel
def zmp_offsets(way: Way, steps: Steps, landed_at: Array, margin: float) -> Array:
    """From the body's way to the wanted ZMP, (knots, 2).

    While all feet are down, the support is that of the nearest swing, past or to come. So the
    weight crosses over in the middle of that time.
    """
    times, liftoff, touchdown = way.times, steps.liftoff, steps.touchdown
    legs = len(liftoff)
    offsets, support = np.zeros((len(times), 2)), np.empty((legs, 2))
    to_swing, holds = np.empty(legs), np.empty(legs, np.int64)
    for knot, time in enumerate(times if np.isfinite(touchdown).any() else times[:0]):
        for leg in range(legs):
            hold = 0
            while hold < STEPS_AHEAD and touchdown[leg, hold] <= time:
                hold += 1
            since = time - (touchdown[leg, hold - 1] if hold else landed_at[leg])
            until = liftoff[leg, hold] - time if hold < STEPS_AHEAD else math.inf
            to_swing[leg], holds[leg] = max(min(since, until), 0.0), hold
        standing, nearest = 0, to_swing.min()
        for leg in range(legs):
            if to_swing[leg] > nearest + TOGETHER:
                put(support[standing], steps.footholds[leg, holds[leg], :2])
                standing += 1
        if standing:
            polygon = support[hull_indices(support[:standing])]
            x, y, _ = way.poses[knot]
            zmp = pull_inside(x, y, polygon, margin)
            offsets[knot, 0], offsets[knot, 1] = zmp[0] - x, zmp[1] - y
    return offsets


@kernel
def mean_shift(times: Array, steps: Steps, shifts: Array) -> Array:
    """At each time, the mean over the standing feet of their `shifts`, (legs, holds, 2)."""
    means = np.zeros((len(times), 2))
    for knot, time in enumerate(times):
        standing = 0
        for leg in range(len(shifts)):
            step, progress = step_at(steps, leg, time)
            if not 0 < progress < 1:
                add_scaled(means[knot], shifts[leg, step + (progress >= 1)], 1.0)
                standing += 1
        for axis in range(2):
            means[knot, axis] /= max(standing, 1)
    return means


@kernel
def follow_zmp(times: Array, zmp: Array, start: Vector2, omega: float) -> tuple[Array, Array]:
    """The offsets and velocities of a pendulum that starts at `start` and does not diverge."""
    knots = len(times)
    capture, offsets = zmp.copy(), np.empty((knots, 2))
    for axis in range(2):
        for knot in range(knots - 2, -1, -1):
            fade = math.exp(-omega * (times[knot + 1] - times[knot]))
            held = zmp[knot + 1, axis]
            capture[knot, axis] = held + fade * (capture[knot + 1, axis] - held)
        offsets[0, axis] = start[axis]
        for knot in range(1, knots):
            fade = math.exp(-omega * (times[knot] - times[knot - 1]))
            goal = (capture[knot - 1, axis] + capture[knot, axis]) / 2
            offsets[knot, axis] = goal + fade * (offsets[knot - 1, axis] - goal)
    return offsets, omega * (capture - offsets)
