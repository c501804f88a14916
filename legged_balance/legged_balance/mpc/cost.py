"""What the MPC wants, as ½ xᵀ H x + gᵀ x. Weights are per unit of time."""

import numpy as np

from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import Centroidal
from legged_balance.mpc.prediction import Prediction, nominal_support
from legged_balance.mpc.reference import BodyReference, FootReference
from legged_balance.swing.tracker import Swings
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled

HEIGHT = 40.0  # height and tilt come first: a leg that is too long or too short does nothing
ATTITUDE = (15.0, 15.0, 5.0)
VELOCITY = (1.5, 1.5, 1.0)  # light, so that the feet can go where balance needs them
SPIN = 0.3
NEUTRAL = 2.0  # a standing foot's distance from its neutral place under the body
STATIC_NEUTRAL = 30.0  # in a static gait that distance is the margin
FORCE = 0.1
SOLE_MOMENT = 1.0  # dear, so that soles stay flat and a step is taken in time
AFTERMATH = 0.6  # the last knot stands for this much time beyond the horizon
STEADY_AIM = 0.3  # against moving a foothold, more and more as its swing ends
REGULARIZATION = 1e-3


@kernel
def tracking_rows(
    horizon: Horizon, body: BodyReference, feet: FootReference, states: Prediction, static: bool
) -> Array:
    """Weighted errors, one an affine row: the cost is the sum of their squares."""
    times, stances = horizon.times, horizon.stances
    segments = len(times) - 1
    rows = np.zeros((10 * segments + 2 * (horizon.columns >= 0).sum(), horizon.size + 1))
    row = 0
    for knot in range(1, segments + 1):
        span = times[knot] - times[knot - 1]
        share = (span + (times[knot + 1] - times[knot] if knot < segments else AFTERMATH)) / 2
        row = _want(rows, row, states.com[knot, 2], body.nominal[knot, 2], HEIGHT * share)
        for axis in range(3):
            attitude, velocity = body.tilt[knot, axis], body.velocity[knot, axis]
            spin = (attitude - body.tilt[knot - 1, axis]) / span
            row = _want(rows, row, states.attitude[knot, axis], attitude, ATTITUDE[axis] * share)
            row = _want(rows, row, states.velocity[knot, axis], velocity, VELOCITY[axis] * share)
            row = _want(rows, row, states.spin[knot, axis], spin, SPIN * share)
        standing = horizon.columns[knot - 1] >= 0
        weight = (STATIC_NEUTRAL if static else NEUTRAL) * span / max(standing.sum(), 1)
        for stance in range(len(standing)):
            for axis in range(2 if standing[stance] else 0):
                under_body = feet.neutrals[stance, axis] - body.way[knot, axis]
                wanted = feet.points[stance, axis] - under_body
                if stances.column[stance] >= 0:
                    rows[row, stances.column[stance] + axis] = -(weight**0.5)
                row = _want(rows, row, states.com[knot, axis], wanted, weight)
    return rows


@kernel
def _want(rows: Array, row: int, state: Array, wanted: float, weight: float) -> int:
    add_scaled(rows[row], state, weight**0.5)
    rows[row, -1] -= wanted * weight**0.5
    return row + 1


@kernel
def quadratic_cost(
    model: Centroidal,
    horizon: Horizon,
    feet: FootReference,
    swings: Swings,
    aims: Array,
    rows: Array,
    weight_carried: float,
) -> tuple[Array, Array]:
    """`aims` are the swinging feet's present targets, in the heading frame."""
    size, stances = horizon.size, horizon.stances
    gram = np.dot(rows.T, rows)
    hessian, gradient = gram[:size, :size].copy(), gram[size, :size].copy()
    support = nominal_support(horizon) * weight_carried
    for segment, columns in enumerate(horizon.columns):
        standing = (columns >= 0).sum()
        scale = (horizon.times[segment + 1] - horizon.times[segment]) * standing
        for stance, column in enumerate(columns):
            for axis in range(model.axes if column >= 0 else 0):
                hessian[column + axis, column + axis] += scale * (
                    FORCE if axis < 3 else SOLE_MOMENT
                )
                if axis < 3:
                    even_share = feet.frames[stance, 2, axis] * support[segment] / standing
                    gradient[column + axis] -= scale * FORCE * even_share
    for stance, column in enumerate(stances.column):
        leg, weight = stances.leg[stance], 0.0
        if swings.aimed[leg] and (stance == 0 or stances.leg[stance - 1] != leg):
            progress = swings.progress[leg]
            weight = STEADY_AIM * (progress / (1.02 - progress)) ** 2 / len(aims)
        for axis in range(2 if column >= 0 else 0):
            hessian[column + axis, column + axis] += weight + REGULARIZATION
            gradient[column + axis] -= weight * (aims[leg, axis] - feet.points[stance, axis])
    return hessian, gradient
