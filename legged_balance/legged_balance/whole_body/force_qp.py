"""The whole-body QP: contact wrenches near the MPC's that the joints can really give.

With every foot's acceleration given, inverse dynamics makes the trunk's angular acceleration α and
the joint torques τ affine in the standing feet's wrenches w = (f, m). With N feet standing:

    minimise    N Σ (|f - f_mpc|² + SOLE_MOMENT |m - m_mpc|²) + Σ TRUNK (α - ᾱ)²
    subject to  f_z ≥ LEAST_FORCE,  w in the contact cone,  |τ| ≤ TORQUE_USE × its limit

Wrenches are in weights and in weights times L, and time is in sqrt(L / g).
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Dynamics, RobotArrays
from legged_balance.estimation.estimator import RobotState
from legged_balance.mpc.qp import (
    UNBOUNDED,
    Qp,
    bound_variable,
    constrain,
    constrain_to_cone,
    finish_qp,
    penalise,
    penalise_variable,
    start_qp,
)
from legged_balance.mpc.solver import MpcSolution
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import to_vector
from legged_model.numerics.small_matrices import add_scaled, product, solve

# Yaw is light: the legs' swing twists the trunk, and resisting that with diagonal feet rolls it.
TRUNK = (0.02, 0.02, 0.0002)
SOLE_MOMENT = 10.0
LEAST_FORCE = 0.02  # so that a standing foot stays on the ground
TORQUE_USE = 0.95


class InverseDynamics(NamedTuple):
    """Expressions in the standing feet's wrenches (see `qp`), in SI units."""

    base: Array  # (6, variables + 1): the body's acceleration, in body axes
    torque: Array  # (joints, variables + 1)


@kernel
def inverse_dynamics(
    robot: RobotArrays, dynamics: Dynamics, standing: Flags, accelerations: Array, frames: Array
) -> InverseDynamics:
    """For the feet's `accelerations` in world axes. Each wrench is in its foot's ground frame."""
    feet, size, axes = dynamics.feet, len(dynamics.bias), robot.axes
    variables = standing.sum() * axes
    # Generalized acceleration, affine in the base's: each leg makes up for what the base does.
    motion, applied = np.zeros((size, 7)), np.zeros((size, variables + 1))
    for axis in range(6):
        motion[axis, axis] = 1.0
    column = 0
    for leg in range(len(standing)):
        for slot, joint in enumerate(robot.leg_joints[leg]):
            for axis in range(axes if joint >= 0 else 0):
                inverse = feet.inverses[leg, slot, axis]
                add_scaled(motion[6 + joint], feet.jacobians[leg, axis, :6], -inverse)
                motion[6 + joint, 6] += inverse * (accelerations[leg, axis] - feet.drift[leg, axis])
        for axis in range(axes if standing[leg] else 0):
            block, unit = (0, robot.weight) if axis < 3 else (3, robot.weight * robot.length)
            for world in range(3):
                factor = unit * frames[leg, world, axis - block]
                add_scaled(applied[:, column], feet.contact_jacobians[leg, block + world], factor)
            column += 1
    inertial = product(dynamics.mass_matrix, motion)
    add_scaled(applied[:, variables], inertial[:, 6], -1.0)
    add_scaled(applied[:, variables], dynamics.bias, -1.0)
    base = solve(inertial[:6, :6].copy(), applied[:6])
    return InverseDynamics(base, product(inertial[6:, :6].copy(), base) - applied[6:])


@kernel
def trunk_acceleration(state: RobotState, solution: MpcSolution, seconds: float) -> Vector3:
    """ᾱ, in world axes: the start of the cubic that meets the MPC's trunk after `seconds`."""
    turn = to_vector(product(solution.trunk_rotation, state.rotation.T.copy()))
    return (6 * turn / seconds - 4 * state.angular_velocity - 2 * solution.trunk_spin) / seconds


@kernel
def build_force_qp(
    robot: RobotArrays, solution: MpcSolution, standing: Flags, trunk_error: Array, torque: Array
) -> Qp:
    """`trunk_error` is α - ᾱ in world axes. It and `torque` are expressions."""
    feet, column = standing.sum(), 0
    qp = start_qp(feet * robot.axes, 3, feet * (len(solution.cone) + robot.leg_joints.shape[1]))
    for axis in range(3):
        penalise(qp, trunk_error[axis], 0.0, TRUNK[axis] * robot.time_scale**4)
    for leg in np.flatnonzero(standing):
        for axis, wanted in enumerate(solution.wrenches[leg]):
            penalise_variable(qp, column + axis, wanted, feet * (1.0 if axis < 3 else SOLE_MOMENT))
        bound_variable(qp, column + 2, LEAST_FORCE, UNBOUNDED)
        constrain_to_cone(qp, solution.cone, column)
        for joint in robot.leg_joints[leg]:
            if joint >= 0:
                constrain(qp, torque[joint] / robot.effort[joint], -TORQUE_USE, TORQUE_USE)
        column += robot.axes
    return finish_qp(qp)
