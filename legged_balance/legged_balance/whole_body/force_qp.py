"""Each tick: joint torques for the MPC's forces and the swinging feet's paths.

With every foot's acceleration given, inverse dynamics makes the trunk's acceleration and the
torques affine in the contact wrenches. A small QP keeps those near the MPC's, within friction and
torque limits, while it steers the trunk toward the MPC's prediction.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import LegLayout, Terms
from legged_balance.estimation.estimator import Estimate
from legged_balance.mpc.constraints import UNBOUNDED
from legged_balance.mpc.cost import FORCE, SOLE_MOMENT
from legged_balance.mpc.solver import Decision
from legged_balance.swing.tracker import FootGoals
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import to_vector
from legged_model.numerics.small_matrices import add_scaled, apply, product, put, solve

# Against a force's distance from the MPC's. Yaw is light: the legs' swing twists the trunk, and
# resisting that with diagonal feet rolls it.
TRUNK = (0.02, 0.02, 0.0002)
LEAST_FORCE = 0.02  # in weights, so that a standing foot stays on the ground
TORQUE_USE = 0.95


class Response(NamedTuple):
    """Affine in the standing feet's wrenches: a row's last entry is its constant."""

    base: Array  # (6, variables + 1): the body's acceleration, in body axes
    torque: Array  # (joints, variables + 1)


@kernel
def response(
    layout: LegLayout,
    terms: Terms,
    standing: Flags,
    goals: FootGoals,
    ground_frames: Array,
    weight: float,
) -> Response:
    feet, size, axes = terms.feet, len(terms.bias), layout.axes
    variables = standing.sum() * axes
    # Generalized acceleration, affine in the base's: each leg makes up for what the base does.
    motion, applied = np.zeros((size, 7)), np.zeros((size, variables + 1))
    for axis in range(6):
        motion[axis, axis] = 1.0
    column = 0
    for leg in range(len(standing)):
        for slot, joint in enumerate(layout.joints[leg]):
            for axis in range(axes if joint >= 0 else 0):
                inverse = feet.inverses[leg, slot, axis]
                add_scaled(motion[6 + joint], feet.jacobians[leg, axis, :6], -inverse)
                wanted = goals.acceleration[leg, axis] - feet.drift[leg, axis]
                motion[6 + joint, 6] += inverse * wanted
        for axis in range(axes if standing[leg] else 0):
            block, unit = (0, weight) if axis < 3 else (3, weight * layout.length)
            for world in range(3):
                factor = unit * ground_frames[leg, world, axis - block]
                add_scaled(applied[:, column], feet.contact_jacobians[leg, block + world], factor)
            column += 1
    inertial = product(terms.mass_matrix, motion)
    add_scaled(applied[:, variables], inertial[:, 6], -1.0)
    add_scaled(applied[:, variables], terms.bias, -1.0)
    base = solve(inertial[:6, :6].copy(), applied[:6])
    return Response(base, product(inertial[6:, :6].copy(), base) - applied[6:])


@kernel
def trunk_acceleration(
    estimate: Estimate, decision: Decision, now: float, soonest: float
) -> Vector3:
    """In world axes: the start of the cubic that meets the MPC's rotation and spin on time."""
    remaining = max(decision.trunk_time - now, soonest)
    turn = to_vector(product(decision.trunk_rotation, estimate.rotation.T.copy()))
    return (6 * turn / remaining - 4 * estimate.spin - 2 * decision.trunk_spin) / remaining


@kernel
def force_problem(
    layout: LegLayout,
    effect: Response,
    estimate: Estimate,
    standing: Flags,
    wrenches: Array,
    trunk: Vector3,
    contact_limits: Array,
    efforts: Array,
    time_scale: float,
) -> tuple[Array, Array, Array, Array, Array]:
    """The arguments of `solve_qp`."""
    axes, size, feet = layout.axes, effect.base.shape[1] - 1, standing.sum()
    hessian, gradient = np.zeros((size, size)), np.zeros(size)
    error = product(estimate.rotation, effect.base[3:])
    for axis in range(3):
        error[axis, size] -= trunk[axis]
        weight = TRUNK[axis] * time_scale**4
        for column in range(size):
            add_scaled(hessian[column], error[axis, :size], weight * error[axis, column])
            gradient[column] += weight * error[axis, column] * error[axis, size]
    count = feet * (len(contact_limits) + layout.joints.shape[1])
    matrix = np.zeros((count, size))
    upper, lower = np.full(size + count, UNBOUNDED), np.full(size + count, -UNBOUNDED)
    column, row = 0, 0
    for leg in range(len(standing)):
        if not standing[leg]:
            continue
        for axis in range(axes):
            weight = feet * (1.0 if axis < 3 else SOLE_MOMENT / FORCE)
            hessian[column + axis, column + axis] += weight
            gradient[column + axis] -= weight * wrenches[leg, axis]
        lower[column + 2] = LEAST_FORCE
        for limit in contact_limits:
            add_scaled(matrix[row, column:], limit, 1.0)
            upper[size + row] = 0.0
            row += 1
        for joint in layout.joints[leg]:
            if joint >= 0:
                add_scaled(matrix[row], effect.torque[joint, :size], 1 / efforts[joint])
                used = effect.torque[joint, size] / efforts[joint]
                lower[size + row], upper[size + row] = (-TORQUE_USE - used, TORQUE_USE - used)
                row += 1
        column += axes
    return hessian, gradient, matrix[:row], upper[: size + row], lower[: size + row]


@kernel
def evaluate(effect: Response, wrenches: Array) -> tuple[Array, Array]:
    """The body's acceleration and the joint torques."""
    variables = np.ones(len(wrenches) + 1)
    put(variables, wrenches)
    return apply(effect.base, variables), apply(effect.torque, variables)
