"""The state at each knot, affine in the variables: a row's last entry is its constant.

With barred values nominal, the angular momentum h about the centre of mass c follows
    dh/dt = Σ (p̄ - c̄) × f + δp × f̄ - (c - c̄) × F̄
and the trunk turns as `Centroidal` says. Forces are constant in a segment, so this is exact.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import Centroidal
from legged_balance.mpc.reference import BodyReference, FootReference, attitude_in, heading_of
from legged_gait.motion.sampling import swing_shape
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import yaw_rotation
from legged_model.numerics.small_matrices import add_scaled, apply_transposed, cross, put

LEAST_SWING_LEFT = 0.05  # share of the chord; nearer the end, the rest is not stretched further


class Prediction(NamedTuple):
    """(segments + 1, 3, variables + 1)"""

    com: Array
    velocity: Array
    attitude: Array
    spin: Array


@kernel
def nominal_support(horizon: Horizon) -> Array:
    """The vertical force in each segment that carries the weight, on average, through flight."""
    durations = horizon.times[1:] - horizon.times[:-1]
    grounded = np.zeros(len(durations))
    for segment in range(len(durations)):
        grounded[segment] = 1.0 if horizon.columns[segment].max() >= 0 else 0.0
    return grounded * float(durations.sum() / max((durations * grounded).sum(), 1e-6))


@kernel
def predict(
    model: Centroidal,
    estimate: Estimate,
    horizon: Horizon,
    body: BodyReference,
    feet: FootReference,
    lifts: Array,
    disturbance: Array,
) -> Prediction:
    """`disturbance` is a steady wrench in the heading frame; `lifts` are the plan's."""
    shape = (len(horizon.times), 3, horizon.size + 1)
    com, velocity = np.zeros(shape), np.zeros(shape)
    attitude, spin, momentum = np.zeros(shape), np.zeros(shape), np.zeros(shape[1:])
    heading, speed = heading_of(estimate.rotation), model.length / model.time_scale
    axes = yaw_rotation(heading)
    put(velocity[0, :, -1], apply_transposed(axes, estimate.com_velocity) / speed)
    put(attitude[0, :, -1], attitude_in(heading, estimate.rotation))
    unit = model.mass * model.length * speed
    put(momentum[:, -1], apply_transposed(axes, estimate.angular_momentum) / unit)
    support = nominal_support(horizon)
    for now in range(len(support)):
        then, span = now + 1, horizon.times[now + 1] - horizon.times[now]
        force, torque = _wrench(model, horizon, body, feet, disturbance, support[now], now)
        turning = momentum * span  # the integral of the momentum over the segment
        for axis in range(3):
            put(velocity[then, axis], velocity[now, axis])
            add_scaled(velocity[then, axis], force[axis], span)
            put(com[then, axis], com[now, axis])
            add_scaled(com[then, axis], velocity[now, axis], span)
            add_scaled(com[then, axis], force[axis], span**2 / 2)
            add_scaled(turning[axis], torque[axis], span**2 / 2)
            add_scaled(momentum[axis], torque[axis], span)
        for axis, lever, sign in ((0, 1, -1.0), (1, 0, 1.0)):  # F̄ × c
            factor = sign * support[now] * span
            for order, term in enumerate((com[now, lever], velocity[now, lever], force[lever])):
                add_scaled(momentum[axis], term, factor)
                factor *= span / (order + 2)
                add_scaled(turning[axis], term, factor)
        for axis in range(3):
            put(attitude[then, axis], attitude[now, axis])
            for other in range(3):
                angular, linear = (model.per_angular[axis, other], model.per_linear[axis, other])
                add_scaled(attitude[then, axis], turning[other], angular)
                add_scaled(attitude[then, axis], com[then, other], linear)
                add_scaled(attitude[then, axis], com[now, other], -linear)
                add_scaled(spin[then, axis], momentum[other], angular)
                add_scaled(spin[then, axis], velocity[then, other], linear)
        _add_swings(model, horizon, feet, lifts, now, attitude[then], spin[then])
    return Prediction(com, velocity, attitude, spin)


@kernel
def _wrench(
    model: Centroidal,
    horizon: Horizon,
    body: BodyReference,
    feet: FootReference,
    disturbance: Array,
    support: float,
    segment: int,
) -> tuple[Array, Array]:
    """The net force, and the torque but for its F̄ × c term, in one segment."""
    force, torque = np.zeros((3, horizon.size + 1)), np.zeros((3, horizon.size + 1))
    centre = (body.nominal[segment] + body.nominal[segment + 1]) / 2
    columns = horizon.columns[segment]
    share = support / max((columns >= 0).sum(), 1)
    for stance, column in enumerate(columns):
        if column < 0:
            continue
        for axis in range(3):
            direction = feet.frames[stance, :, axis].copy()
            put(force[:, column + axis], direction)
            put(torque[:, column + axis], cross(feet.points[stance] - centre, direction))
            if model.axes == 6:
                put(torque[:, column + 3 + axis], direction)
        foothold = horizon.stances.column[stance]
        if foothold >= 0:
            torque[0, foothold + 1], torque[1, foothold] = share, -share
    force[2, -1] = disturbance[2] - 1.0
    torque[0, -1] = disturbance[3] + support * centre[1]
    torque[1, -1] = disturbance[4] - support * centre[0]
    return force, torque


@kernel
def _add_swings(
    model: Centroidal,
    horizon: Horizon,
    feet: FootReference,
    lifts: Array,
    segment: int,
    attitude: Array,
    spin: Array,
) -> None:
    """The trunk turns against the legs that swing in this segment."""
    stances = horizon.stances
    for stance, column in enumerate(stances.column):
        duration = stances.swing[stance]
        lifts_at = stances.begin[stance] - duration
        early = (horizon.times[segment] - lifts_at) / duration
        late = (horizon.times[segment + 1] - lifts_at) / duration
        if column < 0 or early >= 1 or late <= 0:
            continue
        left = max(1 - swing_shape(-lifts_at / duration)[0], LEAST_SWING_LEFT)
        before, after = swing_shape(early), swing_shape(late)
        coupling = model.per_foot[stances.leg[stance]]
        lift = lifts[stances.leg[stance], stances.hold[stance] - 1] / model.length
        follows = stance > 0 and stances.leg[stance - 1] == stances.leg[stance]
        previous = stances.column[stance - 1] if follows else -1
        moved = (attitude, (after[0] - before[0]) / left, after[3] - before[3])
        moving = (spin, after[1] / (duration * left), after[4] / duration)
        for rows, along, risen in (moved, moving):
            for axis in range(3):
                rows[axis, -1] += coupling[axis, 2] * lift * risen
                for other in range(3):
                    effect = coupling[axis, other] * along
                    chord = feet.points[stance, other] - feet.origins[stance, other]
                    rows[axis, -1] += effect * chord
                    if other < 2:
                        rows[axis, column + other] += effect
                    if other < 2 and previous >= 0:
                        rows[axis, previous + other] -= effect
