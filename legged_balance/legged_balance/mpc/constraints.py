"""What the MPC may do. As DAQP takes them, the first bounds are on the variables themselves."""

import math

import numpy as np

from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import Centroidal
from legged_balance.mpc.prediction import Prediction
from legged_balance.mpc.reference import BodyReference, FootReference, PlanArrays
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import yaw_rotation
from legged_model.numerics.small_matrices import add_scaled, apply, norm

UNBOUNDED = 1e30
MOST_FORCE = 2.0  # on one foot, in weights
MAPPED_REACH = (0.7, 0.5)  # from home at touchdown, ahead and aside: room for the map's choice
SLANTED = 0.25  # sine: under a more upright leg, moving the foot does not shorten it
FOOTHOLD_ROWS = 6


@kernel
def constraints(
    model: Centroidal,
    plan: PlanArrays,
    horizon: Horizon,
    body: BodyReference,
    feet: FootReference,
    states: Prediction,
    contact_limits: Array,
    weight_carried: float,
    keeps_reach: bool,
) -> tuple[Array, Array, Array]:
    """The matrix, and the upper and lower bounds."""
    size, stances = horizon.size, horizon.stances
    contacts, footholds = horizon.forces // model.axes, (size - horizon.forces) // 2
    count = contacts * len(contact_limits) + FOOTHOLD_ROWS * footholds
    matrix = np.zeros((count, size))
    upper, lower = np.full(size + count, UNBOUNDED), np.full(size + count, -UNBOUNDED)
    row = 0
    for column in range(0, horizon.forces, model.axes):
        lower[column + 2], upper[column + 2] = 0.0, MOST_FORCE * weight_carried
        for limit in contact_limits:
            add_scaled(matrix[row, column:], limit, 1.0)
            upper[size + row] = 0.0
            row += 1
    for stance, column in enumerate(stances.column):
        if column < 0:
            continue
        freedom = plan.freedom[stances.leg[stance], stances.hold[stance]] / model.length + 1e-6
        for axis in range(2 if plan.mapped else 0):
            lower[column + axis], upper[column + axis] = -freedom[axis], freedom[axis]
        if keeps_reach:
            reach = MAPPED_REACH if plan.mapped else (freedom[0], freedom[1])
            rows = _foothold_rows(model, horizon, body, feet, states, stance, reach)
            for limit in rows:  # each is at most zero
                add_scaled(matrix[row], limit[:size], 1.0)
                upper[size + row] = -limit[size]
                row += 1
    return matrix[:row], upper[: size + row], lower[: size + row]


@kernel
def _foothold_rows(
    model: Centroidal,
    horizon: Horizon,
    body: BodyReference,
    feet: FootReference,
    states: Prediction,
    stance: int,
    reach: tuple[float, float],
) -> Array:
    """A foot lands near its home, with its knee bent, and not across the other foot."""
    stances, rows = horizon.stances, np.zeros((FOOTHOLD_ROWS, horizon.size + 1))
    leg, column, knot = stances.leg[stance], stances.column[stance], 0
    while knot < len(horizon.times) - 1 and horizon.times[knot] < stances.begin[stance] - 0.02:
        knot += 1
    heading = yaw_rotation(body.tilt[knot, 2])
    from_com = -states.com[knot]
    add_scaled(from_com[:, -1], feet.points[stance], 1.0)
    home = apply(heading[:, :2], model.homes[leg])
    for axis in range(2):
        from_com[axis, column + axis] += 1.0
        for row, sign in ((2 * axis, 1.0), (2 * axis + 1, -1.0)):
            add_scaled(rows[row], from_com[axis], sign)
            rows[row, -1] -= sign * home[axis] + reach[axis]
    count, hip = 4, apply(heading, model.hips[leg])
    along = feet.points[stance] - body.nominal[knot] - hip
    along /= norm(along)
    if math.hypot(along[0], along[1]) > SLANTED:  # the plane that touches the sphere of reach
        for axis in range(3):
            add_scaled(rows[count], from_com[axis], along[axis])
            rows[count, -1] -= along[axis] * hip[axis]
        rows[count, -1] -= model.extents[leg]
        count += 1
    other = _other_sole(model, horizon, stance)
    if other >= 0:
        for axis in range(2):
            inward = -heading[axis, 1] * math.copysign(1.0, model.homes[leg, 1])
            rows[count, -1] += inward * (feet.points[stance, axis] - feet.points[other, axis])
            rows[count, column + axis] = inward
            if stances.column[other] >= 0:
                rows[count, stances.column[other] + axis] = -inward
        rows[count, -1] += model.sole_gap
        count += 1
    return rows[:count]


@kernel
def _other_sole(model: Centroidal, horizon: Horizon, stance: int) -> int:
    """On two legs, the other foot's last stance before this one; else -1."""
    stances, found = horizon.stances, -1
    for other in range(len(stances.leg) if len(model.homes) == 2 else 0):
        earlier = stances.begin[other] < stances.begin[stance]
        if earlier and stances.leg[other] != stances.leg[stance]:
            found = other
    return found
