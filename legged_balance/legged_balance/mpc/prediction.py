"""The MPC's dynamics: the state at each knot, as expressions in the variables (see `qp`).

With barred values nominal, F̄ the vertical force that carries the weight and d the steady load:

    dv/dt = Σ f - z + d
    dh/dt = Σ [(p̄ - c̄) × f + δ × f̄ + m] - (c - c̄) × F̄ + d       angular momentum about c
    dθ/dt = ω = per_angular h + per_linear v + Σ per_foot ṗ       see `MpcModel`

The second is Σ (p - c) × f, linearised. Wrenches are constant in a segment, so each state is a
polynomial in time, and it is integrated exactly.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.mpc.model import MpcModel
from legged_balance.mpc.reference import Reference
from legged_balance.swing.shape import course
from legged_model.arrays import Array
from legged_model.numerics.compiled import jitable
from legged_model.numerics.small_matrices import add_scaled, cross, put

LEAST_SWING_LEFT = 0.05  # share of the chord; nearer the end, the rest is not stretched further


class Prediction(NamedTuple):
    """Each is (knots, 3, variables + 1), but `footholds` has one row a stance."""

    com: Array
    velocity: Array
    attitude: Array
    spin: Array
    footholds: Array
    momentum: Array  # angular; the first knot is left out


@jitable
def predict(model: MpcModel, reference: Reference) -> Prediction:
    """From the state now, segment by segment."""
    horizon, feet = reference.horizon, reference.feet
    shape = (len(horizon.times), 3, horizon.size + 1)
    com, velocity = np.zeros(shape), np.zeros(shape)
    attitude, spin, momentum = np.zeros(shape), np.zeros(shape), np.zeros(shape[1:])
    put(velocity[0, :, -1], reference.velocity)
    put(attitude[0, :, -1], reference.attitude)
    put(momentum[:, -1], reference.momentum)
    momenta = np.zeros(shape)
    for now, span in enumerate(horizon.spans):
        then = now + 1
        force, torque = _wrench(model, reference, now)
        momentum_integral = momentum * span
        for axis in range(3):
            put(velocity[then, axis], velocity[now, axis])
            add_scaled(velocity[then, axis], force[axis], span)
            put(com[then, axis], com[now, axis])
            add_scaled(com[then, axis], velocity[now, axis], span)
            add_scaled(com[then, axis], force[axis], span**2 / 2)
            add_scaled(momentum_integral[axis], torque[axis], span**2 / 2)
            add_scaled(momentum[axis], torque[axis], span)
        for axis, lever, sign in ((0, 1, -1.0), (1, 0, 1.0)):  # -c × F̄, with c quadratic in time
            factor = sign * horizon.support[now] * span
            for order, term in enumerate((com[now, lever], velocity[now, lever], force[lever])):
                add_scaled(momentum[axis], term, factor)
                factor *= span / (order + 2)
                add_scaled(momentum_integral[axis], term, factor)
        for axis in range(3):
            put(attitude[then, axis], attitude[now, axis])
            for other in range(3):
                angular, linear = model.per_angular[axis, other], model.per_linear[axis, other]
                add_scaled(attitude[then, axis], momentum_integral[other], angular)
                add_scaled(attitude[then, axis], com[then, other], linear)
                add_scaled(attitude[then, axis], com[now, other], -linear)
                add_scaled(spin[then, axis], momentum[other], angular)
                add_scaled(spin[then, axis], velocity[then, other], linear)
        _add_swings(model, reference, now, attitude[then], spin[then])
        put(momenta[then].ravel(), momentum.ravel())
    footholds = np.zeros((len(feet.points), 3, horizon.size + 1))
    for stance, column in enumerate(horizon.stances.column):
        put(footholds[stance, :, -1], feet.points[stance])
        if column >= 0:
            footholds[stance, 0, column] = footholds[stance, 1, column + 1] = 1.0
    return Prediction(com, velocity, attitude, spin, footholds, momenta)


@jitable
def _wrench(model: MpcModel, reference: Reference, segment: int) -> tuple[Array, Array]:
    """dv/dt, and dh/dt but for its term -c × F̄, in one segment."""
    horizon, feet, load = reference.horizon, reference.feet, reference.load
    force, torque = np.zeros((3, horizon.size + 1)), np.zeros((3, horizon.size + 1))
    centre = (reference.body.com[segment] + reference.body.com[segment + 1]) / 2
    support = horizon.support[segment]
    share = support / max(horizon.standing[segment], 1)
    for stance, column in enumerate(horizon.columns[segment]):
        if column < 0:
            continue
        for axis in range(3):
            direction = feet.frames[stance, :, axis].copy()
            put(force[:, column + axis], direction)
            put(torque[:, column + axis], cross(feet.points[stance] - centre, direction))
            if model.axes == 6:
                put(torque[:, column + 3 + axis], direction)
        shift = horizon.stances.column[stance]
        if shift >= 0:  # δ × f̄
            torque[0, shift + 1], torque[1, shift] = share, -share
    force[0, -1], force[1, -1], force[2, -1] = load[0], load[1], load[2] - 1.0
    torque[0, -1], torque[1, -1] = load[3] + support * centre[1], load[4] - support * centre[0]
    return force, torque


@jitable
def _add_swings(
    model: MpcModel, reference: Reference, segment: int, attitude: Array, spin: Array
) -> None:
    """Σ per_foot ṗ and its integral: the trunk turns against the legs that swing in a segment."""
    times, stances, feet = reference.horizon.times, reference.horizon.stances, reference.feet
    careful = reference.careful
    for stance, column in enumerate(stances.column):
        duration = stances.swing[stance]
        lifts_at = stances.begin[stance] - duration
        early, late = (
            (times[segment] - lifts_at) / duration,
            (times[segment + 1] - lifts_at) / duration,
        )
        if column < 0 or early >= 1 or late <= 0:
            continue
        ledge, span = feet.ledges[stance]
        now = course(-lifts_at / duration, careful, ledge, span)
        left = max(1 - now[0][0], LEAST_SWING_LEFT)
        before, after = course(early, careful, ledge, span), course(late, careful, ledge, span)
        coupling, previous = model.per_foot[stances.leg[stance]], stances.previous[stance]
        origin = stances.column[previous] if previous >= 0 else -1
        moved = (
            attitude,
            (after[0][0] - before[0][0]) / left,
            after[1][0] - before[1][0],
            after[2][0] - before[2][0],
        )
        moving = (
            spin,
            after[0][1] / (duration * left),
            after[1][1] / duration,
            after[2][1] / duration,
        )
        for rows, along, climbed, risen in (moved, moving):
            upward = feet.lifts[stance] * risen + ledge * (climbed - along * (1 - now[1][0]))
            for axis in range(3):
                rows[axis, -1] += coupling[axis, 2] * upward
                for other in range(3):  # the chord is p̄ + δ, less the same of its origin
                    effect = coupling[axis, other] * along
                    chord = feet.points[stance, other] - feet.origins[stance, other]
                    rows[axis, -1] += effect * chord
                    if other < 2:
                        rows[axis, column + other] += effect
                    if other < 2 and origin >= 0:
                        rows[axis, origin + other] -= effect
