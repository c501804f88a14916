"""Shifts the body over the feet that will stay down, before the others lift.

The wanted ZMP is the point nearest to the body's way that is well inside the support. A linear
inverted pendulum follows it: its capture point is found backward in time, its mass forward.
"""

import math

import numpy as np

from legged_model.arrays import Array, Vector2
from legged_model.compiled import kernel
from legged_model.polygon import hull_indices, pull_inside


@kernel
def zmp_offsets(
    times: Array, poses: Array, liftoff: Array, touchdown: Array, footholds: Array, margin: float
) -> Array:
    """From the body's way to the wanted ZMP, (knots, 2)."""
    legs, steps = liftoff.shape
    offsets, support = np.zeros((len(times), 2)), np.empty((legs, 2))
    for knot in range(len(times)):
        time = _nearest_swing_time(times[knot], liftoff, touchdown)
        standing = 0
        for leg in range(legs):
            hold = 0
            while hold < steps and touchdown[leg, hold] <= time:
                hold += 1
            if hold == steps or time < liftoff[leg, hold]:
                support[standing, 0] = footholds[leg, hold, 0]
                support[standing, 1] = footholds[leg, hold, 1]
                standing += 1
        if 0 < standing < legs:
            polygon = support[hull_indices(support[:standing])]
            zmp = pull_inside(poses[knot, 0], poses[knot, 1], polygon, margin)
            offsets[knot, 0], offsets[knot, 1] = zmp[0] - poses[knot, 0], zmp[1] - poses[knot, 1]
    return offsets


@kernel
def _nearest_swing_time(time: float, liftoff: Array, touchdown: Array) -> float:
    """`time` if a foot swings then; else the start of the next swing, which is prepared for."""
    nearest = math.inf
    for leg in range(liftoff.shape[0]):
        for step in range(liftoff.shape[1]):
            if time < touchdown[leg, step]:
                nearest = min(nearest, max(time, liftoff[leg, step]))
    return nearest if nearest < math.inf else time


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
