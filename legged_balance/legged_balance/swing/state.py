"""What each leg is doing."""

from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Flags, Indices


class Swings(NamedTuple):
    """One row a leg, in `odom` and SI units. Only `SwingTracker` changes it."""

    swinging: Flags  # it is told to
    landed: Flags  # the plan still has it in the air, but it stands
    seeking: Flags  # its swing is over, but it has yet to find the ground
    aimed: Flags  # its target has been chosen
    careful: Flags  # it comes to rest before it lands
    airborne: Flags  # it swings at the next reading, which shows only the commands that have acted
    clear: Flags  # it should touch nothing then
    lifted_at: Array  # when it was last told to swing
    landed_at: Array  # when it was last told to stand
    step: Indices  # the plan's step that is under way, or next
    progress: Array
    start: Array
    target: Array  # where a foot that stands is
    start_heading: Array
    end_heading: Array
    end_normal: Array  # of the ground at the target
    duration: Array
    lift: Array
    ledge: Array  # see `ledge_shape`
    bearing: Array  # 0 to 1: a standing foot takes its load gradually, and gives it up so
    push_off: Array  # (legs, 3): when the heel begins to rise, when it is level, and its most pitch
    heel: Array  # (legs, 3): the sole's pitch about its toe now, with two derivatives


def all_standing(legs: int) -> Swings:
    """As at the start."""
    return Swings(
        swinging=np.zeros(legs, bool),
        landed=np.zeros(legs, bool),
        seeking=np.zeros(legs, bool),
        aimed=np.zeros(legs, bool),
        careful=np.zeros(legs, bool),
        airborne=np.zeros(legs, bool),
        clear=np.zeros(legs, bool),
        lifted_at=np.full(legs, -np.inf),
        landed_at=np.full(legs, -np.inf),
        step=np.zeros(legs, np.int64),
        progress=np.zeros(legs),
        start=np.zeros((legs, 3)),
        target=np.zeros((legs, 3)),
        start_heading=np.zeros(legs),
        end_heading=np.zeros(legs),
        end_normal=np.tile([0.0, 0.0, 1.0], (legs, 1)),
        duration=np.ones(legs),
        lift=np.zeros(legs),
        ledge=np.zeros(legs),
        bearing=np.ones(legs),
        push_off=np.full((legs, 3), -np.inf),
        heel=np.zeros((legs, 3)),
    )
