"""The shape of a swing that costs little work.

A leg's work goes with the square of its top speed, so the foot gets up to speed early and coasts.
Then it leaves most of its braking to the ground, as a walking person's heel does.
"""

from legged_balance.swing.state import Swings
from legged_gait.motion.ledges import ledge_shape
from legged_gait.motion.sampling import swing_shape
from legged_model.numerics.compiled import jitable
from legged_model.numerics.small_matrices import clamp
from legged_model.numerics.triples import Triple, between, direction_and_length

# Shares of the swing's time.
SPEEDING, SLOWING = 0.34, 0.28
HIGHEST = 0.46
BRAKING = 0.2  # share of its top speed that a foot sheds before it lands


@jitable
def coasting_shape(
    progress: float, careful: bool
) -> tuple[float, float, float, float, float, float]:
    """The share of the chord covered and of the lift risen, each with two derivatives.

    A `careful` foot keeps to the plan's own shape, for which obstacles were cleared.
    """
    if careful:
        return swing_shape(progress)
    s = clamp(progress, 0.0, 1.0)
    top = 1 / (1 - (SPEEDING + BRAKING * SLOWING) / 2)
    gained, lost = _ramp(s, SPEEDING), _ramp(s - 1 + SLOWING, SLOWING)
    span = HIGHEST if s < HIGHEST else HIGHEST - 1
    u = 1 + (s - HIGHEST) / span  # from 0 on the ground to 1 at the top
    arch = u * (2 - u)
    return (
        top * (gained[0] - BRAKING * lost[0]),
        top * (gained[1] - BRAKING * lost[1]),
        top * (gained[2] - BRAKING * lost[2]),
        arch**2,
        4 * arch * (1 - u) / span,
        (8 * (1 - u) ** 2 - 4 * arch) / span**2,
    )


@jitable
def course(
    progress: float, careful: bool, ledge: float, chord: float
) -> tuple[Triple, Triple, Triple]:
    """Shares of a swing's `chord`, of its `ledge` and of its lift, each with two derivatives."""
    shape = coasting_shape(progress, careful)
    if not ledge:
        return shape[:3], shape[:3], shape[3:]
    along, climbed = ledge_shape(progress, ledge, chord)
    return along, climbed, shape[3:]


@jitable
def course_of(swings: Swings, leg: int) -> tuple[Triple, Triple, Triple]:
    """The `course` of a leg's swing, now."""
    chord = direction_and_length(between(swings.start[leg], swings.target[leg]))[1]
    return course(swings.progress[leg], swings.careful[leg], swings.ledge[leg], chord)


@jitable
def _ramp(time: float, duration: float) -> tuple[float, float, float]:
    """The distance, speed and acceleration of a smooth start from rest to a speed of 1."""
    u = clamp(time / duration, 0.0, 1.0)
    distance = duration * u**3 * (1 - u / 2) + max(time - duration, 0.0)
    return distance, u * u * (3 - 2 * u), 6 * u * (1 - u) / duration
