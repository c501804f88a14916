"""The whole-body QP: contact wrenches near the MPC's that the joints can really give.

With every foot's acceleration given, inverse dynamics makes the trunk's angular acceleration α and
the joint torques τ affine in the standing feet's wrenches w = (f, m). With N feet standing:

    minimise    N Σ (|f - b f_mpc|² + SOLE_MOMENT |m - b m_mpc|²) / b
                + Σ NET (Σ f - Σ f_mpc)² + Σ TRUNK (α - ᾱ)²
    subject to  f_z ≥ LEAST_FORCE,  w in the contact cone,  |τ| ≤ TORQUE_USE × its limit

b is a foot's `bearing`, so the others take over what a landing or leaving foot does not carry.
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
from legged_balance.swing.state import Swings
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import jitable
from legged_model.numerics.rotations import to_vector
from legged_model.numerics.small_matrices import add_scaled, product, put, solve

# Yaw is light: the legs' swing twists the trunk, and resisting that with diagonal feet rolls it.
TRUNK = (0.02, 0.02, 0.0002)
SOLE_MOMENT = 10.0
NET = (1.0, 1.0, 10.0)
ON_TOE = 1e4  # holds the pressure at the toe, with no constraint for the solver to meet
FRICTION_ROWS = 4  # which come first in the cone
LEAST_FORCE = 0.02  # so that a standing foot stays on the ground
TORQUE_USE = 0.95


class InverseDynamics(NamedTuple):
    """Expressions in the standing feet's wrenches (see `qp`), in SI units."""

    base: Array  # (6, variables + 1): the body's acceleration, in body axes
    torque: Array  # (joints, variables + 1)


@jitable
def inverse_dynamics(
    robot: RobotArrays,
    dynamics: Dynamics,
    standing: Flags,
    accelerations: Array,
    frames: Array,
    others: Array,
) -> InverseDynamics:
    """For the feet's `accelerations` in world axes. Each wrench is in its foot's ground frame.

    `others` has the acceleration of each joint outside the legs.
    """
    feet, size, axes = dynamics.feet, len(dynamics.bias), robot.axes
    variables = standing.sum() * axes
    # Generalized acceleration, affine in the base's: each leg makes up for what the base does.
    motion, applied = np.zeros((size, 7)), np.zeros((size, variables + 1))
    for axis in range(6):
        motion[axis, axis] = 1.0
    put(motion[6:, 6], others)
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


@jitable
def trunk_acceleration(state: RobotState, solution: MpcSolution, seconds: float) -> Vector3:
    """ᾱ, in world axes: the start of the cubic that meets the MPC's trunk after `seconds`."""
    turn = to_vector(product(solution.trunk_rotation, state.rotation.T.copy()))
    return (6 * turn / seconds - 4 * state.angular_velocity - 2 * solution.trunk_spin) / seconds


@jitable
def build_force_qp(
    robot: RobotArrays, solution: MpcSolution, swings: Swings, trunk_error: Array, torque: Array
) -> Qp:
    """`trunk_error` is α - ᾱ in world axes. It and `torque` are expressions."""
    standing = ~swings.swinging
    feet, column, toe = standing.sum(), 0, robot.half_sole / robot.length
    size, most_bearing = feet * robot.axes, (swings.bearing * standing).max()
    qp = start_qp(size, 6 + feet, feet * (len(solution.cone) + robot.leg_joints.shape[1]))
    net = np.zeros((3, size + 1))
    for axis in range(3):
        penalise(qp, trunk_error[axis], 0.0, TRUNK[axis] * robot.time_scale**4)
    for leg in np.flatnonzero(standing):
        bearing, on_toe = swings.bearing[leg] / most_bearing, swings.heel[leg, 0] > 0
        for axis, wanted in enumerate(solution.wrenches[leg]):
            weight = feet * (1.0 if axis < 3 else SOLE_MOMENT) / bearing
            penalise_variable(qp, column + axis, wanted * bearing, weight)
            for world in range(3 if axis < 3 else 0):
                net[world, column + axis] = solution.ground_frames[leg, world, axis]
                net[world, -1] -= solution.ground_frames[leg, world, axis] * wanted
        bound_variable(qp, column + 2, LEAST_FORCE, UNBOUNDED)
        if on_toe:
            about_toe = np.zeros(size + 1)
            about_toe[column + 2], about_toe[column + 4] = toe, 1.0
            penalise(qp, about_toe, 0.0, ON_TOE)
        constrain_to_cone(qp, solution.cone[:FRICTION_ROWS] if on_toe else solution.cone, column)
        for joint in robot.leg_joints[leg]:
            if joint >= 0:
                constrain(qp, torque[joint] / robot.effort[joint], -TORQUE_USE, TORQUE_USE)
        column += robot.axes
    for axis in range(3):
        penalise(qp, net[axis], 0.0, NET[axis])
    return finish_qp(qp)
