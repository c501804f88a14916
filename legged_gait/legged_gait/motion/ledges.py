"""A swing over a ledge. The foot rises before it advances, and advances before it sinks.

A swing's *ledge* is the height between its ends that the slope of the ground does not explain.
"""

import math

import numpy as np

from legged_gait.plan import Steps
from legged_model.arrays import Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.numerics.triples import Triple, between, direction_and_length, dot, moved

# Shares of the swing's time, at a full ledge.
WAIT = (0.17, 0.27)  # for which the foot only rises at first, or only sinks at last
CLIMB = 0.55  # in which it gains or loses the height
# Shares of the chord: under the first there is no ledge, and at the second a full one.
FULL = (0.1, 0.35)


@jitable
def _eased(progress: float, lead: float) -> Triple:
    """From 0 to 1, with two derivatives. It is done `lead` early, or starts -`lead` late."""
    span = 1 - abs(lead)
    s = (progress + min(lead, 0.0)) / span
    if not 0 <= s <= 1:
        return clamp(s, 0.0, 1.0), 0.0, 0.0
    return s * s * (3 - 2 * s), 6 * s * (1 - s) / span, (6 - 12 * s) / span**2


@jitable
def ledge_shape(progress: float, ledge: float, chord: float) -> tuple[Triple, Triple]:
    """The share of the way along the ground, and that of the `ledge`, each with two derivatives."""
    fullness = clamp((abs(ledge) / (chord + 1e-9) - FULL[0]) / (FULL[1] - FULL[0]), 0.0, 1.0)
    fullness, s = math.copysign(fullness, ledge), clamp(progress, 0.0, 1.0)
    return _eased(s, -WAIT[0 if ledge > 0 else 1] * fullness), _eased(s, (1 - CLIMB) * fullness)


@jitable
def under_swing(start: Vector3, end: Vector3, up: Triple, progress: float) -> Triple:
    """Where a foot would be with no lift. `up` is the ground's unit normal."""
    chord = between(start, end)
    ledge = dot(chord, up)
    along, climbed = ledge_shape(progress, ledge, math.sqrt(dot(chord, chord)))
    return moved(moved(start, along[0], chord), ledge * (climbed[0] - along[0]), up)


@jitable
def swing_normal(steps: Steps, leg: int, step: int) -> Triple:
    """The mean of the ground's normals at both ends."""
    normals = steps.normals[leg]
    return direction_and_length(moved(normals[step], 1.0, normals[step + 1]))[0]


@jitable
def ledge_and_chord(steps: Steps, leg: int, step: int) -> tuple[float, float]:
    """Of a planned swing, in metres. The ledge is negative going down."""
    chord = between(steps.footholds[leg, step], steps.footholds[leg, step + 1])
    return dot(chord, swing_normal(steps, leg, step)), math.sqrt(dot(chord, chord))


@kernel
def highest_ledge(steps: Steps) -> float:
    """Up or down, in metres, of all the steps that are planned."""
    highest = 0.0
    for leg, lifts in enumerate(steps.lift):
        for step in range(len(lifts)):
            highest = max(highest, abs(ledge_and_chord(steps, leg, step)[0]))
    return highest


@jitable
def stagger(steps: Steps) -> float:
    """The spread in height of the nearest footholds that their slope leaves over, in metres."""
    footholds, normals = steps.footholds[:, :3], steps.normals[:, :3]
    heights = footholds[:, :, 2].copy()
    for axis in range(2):
        heights += footholds[:, :, axis] * (normals[:, :, axis].sum() / normals[:, :, 2].sum())
    return float(np.ptp(heights))
