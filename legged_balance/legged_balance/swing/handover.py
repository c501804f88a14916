"""How the weight passes from foot to foot: loads ramp, and a trailing sole rolls onto its toe."""

import numpy as np

from legged_balance.swing.state import Swings
from legged_gait.motion.sampling import swing_shape
from legged_gait.plan import Steps
from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import inlined
from legged_model.numerics.small_matrices import clamp

LOADING = 0.3  # in sqrt(L / g)
LEAST_BEARING = 0.02
HEEL_LEAD = 0.35  # of a swing's time: the most by which the heel rises before it
HEEL_LEVEL = 0.46  # of a swing's time: the sole is level again before it passes the other
HEEL_PITCH = 1.35  # rad for each L that the sole trails the centre of mass
LEAST_TRAIL = 0.05  # of L: stepping in place, a sole stays flat
MOST_PITCH = 0.5  # rad


@inlined
def share_load(swings: Swings, steps: Steps, time: float, time_scale: float) -> None:
    """Sets `bearing`, by the time since each foot landed and the time until it lifts."""
    for leg, step in enumerate(swings.step):
        following = min(step + swings.landed[leg], steps.liftoff.shape[1] - 1)
        until = steps.liftoff[leg, following] - time
        seconds = min(time - swings.landed_at[leg], until if until >= 0 else np.inf)
        swings.bearing[leg] = clamp(seconds / (LOADING * time_scale), LEAST_BEARING, 1.0)


@inlined
def lift_heels(
    swings: Swings, steps: Steps, com: Vector3, soles: Array, time: float, length: float
) -> None:
    """Sets `push_off` and `heel`. A heel rises only once the other foot has landed.

    On one foot, a pressure at the toe would brake the body in a way that the MPC does not know of.
    """
    for leg, step in enumerate(swings.step):
        push_off, heel = swings.push_off[leg], swings.heel[leg]
        lifts, duration = (
            steps.liftoff[leg, step],
            steps.touchdown[leg, step] - steps.liftoff[leg, step],
        )
        is_next = time < lifts < time + HEEL_LEAD * duration
        if time >= push_off[1] and is_next and not swings.swinging.any():
            trail = 0.0
            for axis in range(3):
                trail += (com[axis] - swings.target[leg, axis]) * soles[leg, axis, 0] / length
            if trail > LEAST_TRAIL:
                push_off[0], push_off[1] = time, lifts + HEEL_LEVEL * duration
                push_off[2] = min(HEEL_PITCH * (trail - LEAST_TRAIL), MOST_PITCH)
        heel[0] = heel[1] = heel[2] = 0.0
        if time < push_off[1]:
            span, pitch = push_off[1] - push_off[0], push_off[2]
            _, _, _, risen, rate, change = swing_shape((time - push_off[0]) / span)
            heel[0], heel[1], heel[2] = pitch * risen, pitch * rate / span, pitch * change / span**2
