"""What the MPC may do. As DAQP takes them, the first bounds are on the variables themselves."""

import math

import numpy as np

from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import Centroidal
from legged_balance.mpc.prediction import Prediction
from legged_balance.mpc.reference import BodyReference, FootReference, PlanArrays
from legged_model.arrays import Array
from legged_model.compiled import kernel
from legged_model.small_matrices import add_scaled

UNBOUNDED = 1e30
MOST_FORCE = 2.0  # on one foot, in weights
REACH = (0.55, 0.41)  # from home at touchdown, ahead and aside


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
    count = contacts * len(contact_limits) + 3 * footholds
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
        leg, knot = stances.leg[stance], 0
        while knot < len(horizon.times) - 1 and horizon.times[knot] < stances.begin[stance] - 0.02:
            knot += 1
        cosine, sine = math.cos(body.tilt[knot, 2]), math.sin(body.tilt[knot, 2])
        x, y = model.homes[leg, 0], model.homes[leg, 1]
        for axis, home in enumerate((cosine * x - sine * y, sine * x + cosine * y)):
            freedom = plan.freedom[leg, stances.hold[stance], axis] / model.length
            lower[column + axis], upper[column + axis] = -freedom - 1e-6, freedom + 1e-6
            if keeps_reach:
                add_scaled(matrix[row], states.com[knot, axis, :size], -1.0)
                matrix[row, column + axis] += 1.0
                stretch = feet.points[stance, axis] - states.com[knot, axis, size] - home
                lower[size + row], upper[size + row] = -REACH[axis] - stretch, REACH[axis] - stretch
                row += 1
        other = _other_sole(model, horizon, stance)
        if other >= 0 and keeps_reach:
            side = 1.0 if y > 0 else -1.0
            gap = 0.0
            for axis, across in enumerate((-sine * side, cosine * side)):
                gap += across * (feet.points[stance, axis] - feet.points[other, axis])
                matrix[row, column + axis] = across
                if stances.column[other] >= 0:
                    matrix[row, stances.column[other] + axis] = -across
            lower[size + row] = model.sole_gap - gap
            row += 1
    return matrix[:row], upper[: size + row], lower[: size + row]


@kernel
def _other_sole(model: Centroidal, horizon: Horizon, stance: int) -> int:
    """On two legs, the other foot's last stance before this one; else -1."""
    stances, found = horizon.stances, -1
    for other in range(len(stances.leg) if len(model.homes) == 2 else 0):
        earlier = stances.begin[other] < stances.begin[stance]
        if earlier and stances.leg[other] != stances.leg[stance]:
            found = other
    return found
