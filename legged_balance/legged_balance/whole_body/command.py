"""Poses the whole-body QP, solves it, and makes the joints' command.

Most ticks are one compiled call, with no solver: crossing from Python costs more than most of the
steps do.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Dynamics, RobotArrays, robot_arrays
from legged_balance.estimation.estimator import Estimate, RobotState
from legged_balance.mpc.model import mpc_model
from legged_balance.mpc.qp import Qp, free_optimum, solve_qp
from legged_balance.mpc.solver import MpcSolution
from legged_balance.sensing.validator import USUAL_TICK, Reading
from legged_balance.signals import JointCommand
from legged_balance.swing.tracker import Swings
from legged_balance.swing.trajectory import FootGoals, foot_goals
from legged_balance.whole_body.admittance import Admittance, soften_positions, soften_twist
from legged_balance.whole_body.disturbance import commanded_wrench, track_load
from legged_balance.whole_body.force_qp import (
    InverseDynamics,
    build_force_qp,
    inverse_dynamics,
    trunk_acceleration,
)
from legged_balance.whole_body.impedance import Gains, Motion, joint_targets, tracking_gains
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, apply, apply_transposed, product, put
from legged_model.robot import Robot

SOONEST_TRUNK = 0.2  # in sqrt(L / g): bounds the trunk's gain when the MPC's target is near
UNSOLVED = np.empty(0)  # for the wrenches


class _Own(NamedTuple):
    """What the controller keeps from tick to tick."""

    robot: RobotArrays
    gains: Gains
    per_angular: Array  # see `MpcModel`
    servos: bool
    admittance: Admittance
    unexplained: Array  # the mean of the wrench that the commands do not explain
    load: Array


class _Tick(NamedTuple):
    time: float
    elapsed: float
    lead: float  # s from the reading to the middle of the tick in which its command acts
    positions: Array
    posture: Array
    state: RobotState
    dynamics: Dynamics
    wrench: Array
    swings: Swings
    solution: MpcSolution


class WholeBodyController:
    """With `servos`, the joints take positions alone."""

    def __init__(self, robot: Robot, servos: bool) -> None:
        self.load = np.zeros(6)  # see `disturbance`
        self._own = _Own(
            robot=robot_arrays(robot),
            gains=tracking_gains(robot),
            per_angular=mpc_model(robot).per_angular,
            servos=servos,
            admittance=Admittance(np.full(6, np.nan), np.full(len(robot.stance), np.nan)),
            unexplained=np.zeros(6),
            load=self.load,
        )

    def release(self) -> None:
        """Start again from the measurement next time: something else drives the joints."""
        for reference in self._own.admittance:
            reference[:] = np.nan

    def command(
        self,
        reading: Reading,
        estimate: Estimate,
        swings: Swings,
        solution: MpcSolution,
        posture: Array,
    ) -> JointCommand:
        """Joints that the legs' work leaves free are drawn to `posture`."""
        own, lead = self._own, (estimate.forces.delay + 0.5) * reading.tick
        tick = _Tick(
            time=reading.time,
            elapsed=reading.elapsed,
            # On servos, the delay can't be told from an unknown stiffness.
            lead=reading.tick + USUAL_TICK if own.servos else lead,
            positions=reading.joint_positions,
            posture=posture,
            state=estimate.state,
            dynamics=estimate.dynamics,
            wrench=estimate.wrench,
            swings=swings,
            solution=solution,
        )
        rows, qp = _command(own, tick, UNSOLVED)
        if not len(rows):
            wrenches = solve_qp(Qp(*qp))
            if wrenches is None:  # the legs can't do better than the MPC's own
                wrenches = solution.wrenches[~swings.swinging].ravel()
            rows, _ = _command(own, tick, wrenches)
        return JointCommand(*rows)


@kernel
def _command(own: _Own, tick: _Tick, wrenches: Array) -> tuple[Array, tuple[Array, ...]]:
    """The command's rows, and the QP. With `UNSOLVED`, there are no rows if a constraint binds.

    It is the only way in from Python, as each would keep its own copy of all that it calls.
    """
    qp, goals, effect = _pose(own, tick)
    if not len(wrenches):
        wrenches, is_feasible = free_optimum(qp)
        if not is_feasible:
            return np.empty((0, 0)), qp[:]
    return _finish(own, tick, goals, effect, wrenches), qp[:]


@kernel
def _pose(own: _Own, tick: _Tick) -> tuple[Qp, FootGoals, InverseDynamics]:
    robot, state, solution, standing = own.robot, tick.state, tick.solution, ~tick.swings.swinging
    goals = foot_goals(robot, tick.swings, state.feet, tick.dynamics.feet.rotations, tick.lead)
    frames = solution.ground_frames
    effect = inverse_dynamics(robot, tick.dynamics, standing, goals.acceleration, frames)
    remaining = max(solution.trunk_time - tick.time, SOONEST_TRUNK * robot.time_scale)
    by_load = apply(own.per_angular, apply_transposed(state.rotation, own.load[3:]))
    trunk_error = product(state.rotation, effect.base[3:])
    add_scaled(trunk_error[:, -1], apply(state.rotation, by_load), 1 / robot.time_scale**2)
    add_scaled(trunk_error[:, -1], trunk_acceleration(state, solution, remaining), -1.0)
    return build_force_qp(robot, solution, standing, trunk_error, effect.torque), goals, effect


@kernel
def _finish(
    own: _Own, tick: _Tick, goals: FootGoals, effect: InverseDynamics, wrenches: Array
) -> Array:
    """The rows of a `JointCommand`. It also moves the load's estimate and the admittance on."""
    robot, state, standing = own.robot, tick.state, ~tick.swings.swinging
    measured = tick.wrench / robot.weight
    put(measured[3:], measured[3:] / robot.length)
    commanded = commanded_wrench(
        state, standing, tick.solution.ground_frames, wrenches, robot.length
    )
    track_load(own.unexplained, own.load, measured - commanded, tick.elapsed / robot.time_scale)
    variables = np.ones(len(wrenches) + 1)
    put(variables, wrenches)
    acceleration, torque = apply(effect.base, variables), apply(effect.torque, variables)
    twist = tick.dynamics.velocity[:6].copy()
    put(twist, apply_transposed(state.rotation, state.velocity))
    if own.servos:
        soften_twist(own.admittance, twist, acceleration, tick.elapsed, robot.time_scale)
    else:
        add_scaled(twist, acceleration, tick.lead)
    wanted = Motion(standing, goals, twist, torque, tick.posture, tick.lead)
    command = joint_targets(robot, own.gains, tick.dynamics.feet, tick.positions, wanted)
    if own.servos:
        soften_positions(own.admittance, command, tick.elapsed, robot.time_scale)
    return command
