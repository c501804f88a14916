"""Cuts the plan into stances, and the horizon into segments in which no contact changes."""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.swing.state import Swings
from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import jitable

# Shares of the horizon. The near future matters most, but two legs need all of it in detail.
SEGMENT, LAST_SEGMENT = 0.115, 0.24
MOST_SEGMENTS = 12
MOST_FORCES = 108  # variables; the solver's time grows with their cube
FIRST_EVENT = 0.005  # an event sooner than this is taken as past
EVENT_GAP = 0.03  # events closer than this are one
LANDING_GAP = 0.02  # a foot lands at the first knot that is at most this much earlier
FOREVER = 1e3


class Stances(NamedTuple):
    """One row for each time that a foot stands, ordered by leg and then by time."""

    leg: Indices
    hold: Indices  # the plan's foothold
    begin: Array  # negative for a foot that stands already
    end: Array
    swing: Array  # the duration of the swing that leads to it
    column: Indices  # of its foothold's two variables; -1 for a foot that stands already
    previous: Indices  # the same foot's stance before this one; -1 for its first
    knot: Indices  # at which it lands


class Horizon(NamedTuple):
    """The MPC's time grid, and where each of its variables is."""

    stances: Stances
    times: Array  # (segments + 1,): the knots
    spans: Array  # (segments,)
    standing: Indices  # (segments,): how many feet stand
    support: Array  # (segments,): the vertical force that carries the weight, through flight too
    columns: Indices  # (segments, stances): of the wrench's variables; -1 where it does not stand
    forces: int  # variables, which come first
    size: int  # all variables


@jitable
def cut_horizon(
    swings: Swings, liftoff: Array, touchdown: Array, length: float, axes: int
) -> Horizon:
    """The plan's times count from now, in sqrt(L / g). A foot has `axes` variables a segment."""
    stances = _stances(swings, liftoff, touchdown, length)
    count = len(stances.leg)
    times, columns = np.zeros(MOST_SEGMENTS + 1), np.full((MOST_SEGMENTS, count), -1)
    segments, size, standing = 0, 0, np.zeros(MOST_SEGMENTS, np.int64)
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
                standing[segments] += 1
                size += axes
        segments += 1
    forces, times, standing = size, times[: segments + 1], standing[:segments]
    for stance in range(count):
        stances.knot[stance] = (times[:-1] < stances.begin[stance] - LANDING_GAP).sum()
        if stances.begin[stance] >= 0:
            stances.column[stance] = size
            size += 2
    spans = times[1:] - times[:-1]
    support = (standing > 0) * (times[-1] / max((spans * (standing > 0)).sum(), 1e-6))
    return Horizon(stances, times, spans, standing, support, columns[:segments], forces, size)


@jitable
def _stances(swings: Swings, liftoff: Array, touchdown: Array, length: float) -> Stances:
    legs, steps = liftoff.shape
    most = legs * (steps + 1)
    leg_of, hold_of, previous = np.full(most, -1), np.full(most, -1), np.full(most, -1)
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
            previous[count] = count - 1 if hold > first else -1
            count += 1
    found = (leg_of[:count], hold_of[:count], begin[:count], end[:count], swing[:count])
    return Stances(*found, np.full(count, -1), previous[:count], np.full(count, -1))
