"""Cuts the plan into stances, and the horizon into segments in which no contact changes."""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.swing.tracker import Swings
from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel

LONGEST = 2.8  # a slow gait's whole stride would tell the pendulum nothing more
# Shares of the horizon. The near future matters most, but two legs need all of it in detail.
SEGMENT, LAST_SEGMENT = 0.115, 0.24
MOST_SEGMENTS = 12
MOST_FORCES = 108  # variables; the solver's time grows with their cube
FIRST_EVENT = 0.005  # an event sooner than this is taken as past
EVENT_GAP = 0.03  # events closer than this are one
FOREVER = 1e3


class Stances(NamedTuple):
    """One row for each time that a foot stands, ordered by leg and then by time."""

    leg: Indices
    hold: Indices  # the plan's foothold
    begin: Array  # negative for a foot that stands already
    end: Array
    swing: Array  # the duration of the swing that leads to it
    column: Indices  # of its foothold's two variables; -1 for a foot that stands already


class Horizon(NamedTuple):
    stances: Stances
    times: Array  # (segments + 1,)
    columns: Indices  # (segments, stances): of the wrench's variables; -1 where it does not stand
    forces: int  # variables, which come first
    size: int  # all variables


@kernel
def cut_horizon(
    swings: Swings, liftoff: Array, touchdown: Array, period: float, axes: int
) -> Horizon:
    """The plan's times must be in the MPC's units already."""
    length = min(period, LONGEST)
    stances = _stances(swings, liftoff, touchdown, length)
    count = len(stances.leg)
    times, columns = np.zeros(MOST_SEGMENTS + 1), np.full((MOST_SEGMENTS, count), -1)
    segments, size = 0, 0
    while segments < MOST_SEGMENTS and times[segments] < length - EVENT_GAP and size < MOST_FORCES:
        now, event = times[segments], length
        soonest = now + (EVENT_GAP if segments else FIRST_EVENT)
        for stance in range(count):
            for time in (stances.begin[stance], stances.end[stance]):
                if soonest < time < event:
                    event = time
        usual = SEGMENT * (length - now) + (LAST_SEGMENT if len(liftoff) > 2 else SEGMENT) * now
        pieces = max(1, math.ceil((event - now) / usual - 0.3))
        times[segments + 1] = now + (event - now) / pieces
        middle = (now + times[segments + 1]) / 2
        for stance in range(count):
            if stances.begin[stance] < middle < stances.end[stance]:
                columns[segments, stance] = size
                size += axes
        segments += 1
    forces = size
    for stance in range(count):
        if stances.begin[stance] >= 0:
            stances.column[stance] = size
            size += 2
    return Horizon(stances, times[: segments + 1], columns[:segments], forces, size)


@kernel
def _stances(swings: Swings, liftoff: Array, touchdown: Array, length: float) -> Stances:
    legs, steps = liftoff.shape
    most = legs * (steps + 1)
    leg_of, hold_of = np.empty(most, np.int64), np.empty(most, np.int64)
    begin, end, swing = np.empty(most), np.empty(most), np.ones(most)
    count = 0
    for leg in range(legs):
        swinging = swings.swinging[leg]
        first = swings.step[leg] + (1 if swinging or swings.landed[leg] else 0)
        for hold in range(first, steps + 1):
            if hold == first and not swinging:
                begin[count] = -1.0
            elif hold == first or 0 < touchdown[leg, hold - 1] < length - EVENT_GAP:
                begin[count] = touchdown[leg, hold - 1]
                swing[count] = begin[count] - liftoff[leg, hold - 1]
            else:
                break
            lifts = liftoff[leg, hold] if hold < steps else FOREVER
            end[count] = min(lifts, FOREVER) if lifts > 0 else FOREVER
            leg_of[count], hold_of[count] = leg, hold
            count += 1
    column = np.full(count, -1)
    return Stances(
        leg_of[:count], hold_of[:count], begin[:count], end[:count], swing[:count], column
    )
