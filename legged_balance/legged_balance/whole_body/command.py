"""Poses the whole-body QP, solves it, and makes the joints' command.

Most ticks are one compiled call, with no solver: crossing from Python costs more than most of the
steps do.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.assessment import foot_wrench
from legged_balance.estimation.dynamics import Dynamics, RobotArrays, robot_arrays
from legged_balance.estimation.estimator import Estimate, RobotState
from legged_balance.estimation.forecast import BODY, COM, MOMENTUM, SPIN, Effect, Forecast
from legged_balance.mpc.model import mpc_model
from legged_balance.mpc.qp import Qp, free_optimum, solve_qp
from legged_balance.mpc.solver import MpcSolution
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_balance.swing.arms import arm_swing
from legged_balance.swing.state import Swings
from legged_balance.swing.trajectory import FootGoals, foot_goals, steer
from legged_balance.swing.upper_pose import UpperPose
from legged_balance.whole_body.admittance import Admittance, soften_positions, soften_twist
from legged_balance.whole_body.disturbance import commanded_wrench, track_load
from legged_balance.whole_body.force_qp import (
    InverseDynamics,
    build_force_qp,
    inverse_dynamics,
    trunk_acceleration,
)
from legged_balance.whole_body.gains import Gains, tracking_gains
from legged_balance.whole_body.impedance import Motion, joint_targets
from legged_balance.whole_body.knees import Knees, keep_knees_bent, knee_stops
from legged_balance.whole_body.tendons import Tendons
from legged_gait.limits.legs import leg_limits
from legged_model.arrays import GRAVITY, Array
from legged_model.numerics.compiled import inlined, jitable, kernel
from legged_model.numerics.small_matrices import (
    add_scaled,
    apply,
    apply_transposed,
    clamp,
    product,
    put,
)
from legged_model.robot import Robot

SOONEST_TRUNK = 0.2  # in sqrt(L / g): bounds the trunk's gain when the MPC's target is near
# In m g L for each sqrt(L / g): a change of contact makes no jump. A trot's stance is briefer.
SOLE_TORQUE_RATE, TORQUE_RATE = 6.0, 10.0
WILDEST = 20.0  # in g, and in g / L: the most that the trunk is expected to accelerate
UNSOLVED = np.empty(0)  # for the wrenches


class _Own(NamedTuple):
    """What the controller keeps from tick to tick."""

    robot: RobotArrays
    gains: Gains
    knees: Knees
    arms: Array  # see `arm_swing`; less what `UpperPose.swing` takes away
    turns: Array  # `MpcModel.per_angular`, in rad/s²
    servos: bool
    admittance: Admittance
    unexplained: Array  # the mean of the wrench that the commands do not explain
    load: Array
    ways: Array  # see `steer`
    swerve: float  # m/s²: what the motors can give a swinging foot
    torque: Array  # that the last command should give; NaN if there was none


class _Tick(NamedTuple):
    time: float
    elapsed: float
    soles: Array
    positions: Array
    posture: Array  # rows: positions, velocities and accelerations
    state: RobotState
    dynamics: Dynamics
    wrench: Array
    felt: Array  # the feet's, by their joints' torques; empty if those are not known
    swings: Swings
    solution: MpcSolution


class WholeBodyController:
    """With `servos`, the joints take positions alone."""

    def __init__(self, robot: Robot, servos: bool) -> None:
        self.load = np.zeros(6)  # see `disturbance`
        self._swing, self._tendons = arm_swing(robot), Tendons(robot)
        self._own = _Own(
            robot=robot_arrays(robot),
            gains=tracking_gains(robot),
            knees=knee_stops(robot),
            arms=self._swing.copy(),
            turns=mpc_model(robot).per_angular / robot.time_scale**2,
            servos=servos,
            admittance=Admittance(np.full(6, np.nan), np.full(len(robot.stance), np.nan)),
            unexplained=np.zeros(6),
            load=self.load,
            ways=np.full((len(robot.legs), 3, 2), np.nan),
            swerve=leg_limits(robot).swerve,
            torque=np.full(len(robot.stance), np.nan),
        )

    def release(self) -> None:
        """Start again from the measurement next time: something else drives the joints."""
        for reference in (*self._own.admittance, self._own.torque, self._own.ways):
            reference[:] = np.nan
        self._tendons.release()

    def command(
        self,
        reading: Reading,
        estimate: Estimate,
        forecast: Forecast,
        swings: Swings,
        solution: MpcSolution,
        posture: Array,
        upper: UpperPose | None = None,
    ) -> tuple[JointCommand, Effect]:
        """Joints that the legs' work leaves free are drawn to `posture`, or moved by `upper`."""
        own, motion, dynamics = self._own, np.zeros((3, len(posture))), forecast.dynamics
        if self._tendons.slots:
            dynamics, posture = self._tendons.share(
                dynamics, forecast.joint_positions, posture, swings
            )
        motion[0], own.arms[:] = posture, self._swing
        if upper is not None:
            np.copyto(motion, upper.motion, where=upper.owned)
            own.arms[:] *= upper.swing[:, None]
        tick = _Tick(
            time=reading.time,
            elapsed=reading.tick if reading.stalled else reading.elapsed,
            soles=forecast.soles,
            positions=forecast.joint_positions,
            posture=motion,
            state=forecast.state,
            dynamics=dynamics,
            wrench=estimate.wrench,
            felt=foot_wrench(estimate) if estimate.forces.exact else np.empty(0),
            swings=swings,
            solution=solution,
        )
        rows, rates, qp = _command(own, tick, UNSOLVED)
        if not len(rows):
            wrenches = solve_qp(Qp(*qp))
            if wrenches is None:  # the legs can't do better than the MPC's own
                wrenches = solution.wrenches[~swings.swinging].ravel()
            rows, rates, _ = _command(own, tick, wrenches)
        return JointCommand(*rows), Effect(rates, rows[:2])


@kernel
def _command(own: _Own, tick: _Tick, wrenches: Array) -> tuple[Array, Array, tuple[Array, ...]]:
    """The command's rows, its rates and the QP. With `UNSOLVED`, no rows if a constraint binds.

    It is the only way in from Python, as each would keep its own copy of all that it calls.
    """
    if not len(wrenches):
        steer(own.ways, tick.swings, tick.elapsed, own.robot.time_scale, own.swerve)
    qp, goals, effect = _pose(own, tick)
    if not len(wrenches):
        wrenches, is_feasible = free_optimum(qp)
        if not is_feasible:
            return np.empty((0, 0)), np.empty(0), qp[:]
    rows, rates = _finish(own, tick, goals, effect, wrenches)
    return rows, rates, qp[:]


@inlined
def _pose(own: _Own, tick: _Tick) -> tuple[Qp, FootGoals, InverseDynamics]:
    robot, state, solution, standing = own.robot, tick.state, tick.solution, ~tick.swings.swinging
    feet = tick.dynamics.feet
    posed = (state.position + feet.points, feet.rotations)
    goals = foot_goals(robot, tick.swings, own.ways, posed, tick.soles)
    keep_knees_bent(own.knees, goals, feet, tick.positions, _twist(state), tick.swings)
    frames, arms = solution.ground_frames, _arms(own.arms, state.rotation, goals.acceleration)
    add_scaled(arms, tick.posture[2], 1.0)
    effect = inverse_dynamics(robot, tick.dynamics, standing, goals.acceleration, frames, arms)
    remaining = max(solution.trunk_time - tick.time, SOONEST_TRUNK * robot.time_scale)
    trunk_error = product(state.rotation, effect.base[3:])
    add_scaled(trunk_error[:, -1], _turn_by_load(own.turns, own.load, state.rotation), 1.0)
    add_scaled(trunk_error[:, -1], trunk_acceleration(state, solution, remaining), -1.0)
    return build_force_qp(robot, solution, tick.swings, trunk_error, effect.torque), goals, effect


@jitable
def _arms(swing: Array, rotation: Array, feet: Array) -> Array:
    """The joints' turn that goes with the feet's places, or a derivative of both."""
    return apply(swing, apply(feet[:, :3], rotation[:, 0]))


@inlined
def _finish(
    own: _Own, tick: _Tick, goals: FootGoals, effect: InverseDynamics, wrenches: Array
) -> tuple[Array, Array]:
    """The rows of a `JointCommand`, and its `Effect.rates`. It also moves `own` on."""
    robot, state, standing = own.robot, tick.state, ~tick.swings.swinging
    commanded = commanded_wrench(
        state, standing, tick.solution.ground_frames, wrenches, robot.length
    )
    found, is_slow = (
        (tick.wrench, tick.felt, commanded),
        robot.half_sole > 0 and tick.swings.careful[0],
    )
    track_load(robot, own.unexplained, own.load, found, tick.elapsed, is_slow)
    variables = np.ones(len(wrenches) + 1)
    put(variables, wrenches)
    acceleration, torque = apply(effect.base, variables), apply(effect.torque, variables)
    twist, posture = _twist(state), np.zeros((2, len(tick.positions)))
    if own.servos:
        soften_twist(own.admittance, twist, acceleration, tick.elapsed, robot.time_scale)
    put(posture[0], tick.posture[0] + _arms(own.arms, state.rotation, state.feet))
    put(posture[1], tick.posture[1] + _arms(own.arms, state.rotation, goals.velocity))
    wanted = Motion(standing, goals, twist, torque, posture)
    command = joint_targets(robot, own.gains, tick.dynamics.feet, tick.positions, wanted)
    if own.servos:
        soften_positions(own.admittance, robot, command, standing, tick.elapsed)
    else:
        rate = SOLE_TORQUE_RATE if robot.half_sole else TORQUE_RATE
        most = rate * robot.weight * robot.length * tick.elapsed / robot.time_scale
        for joint, last in enumerate(own.torque):
            if not np.isnan(last):
                command[2, joint] = clamp(command[2, joint], last - most, last + most)
            own.torque[joint] = command[2, joint]
    return command, _rates(own, state.rotation, acceleration, commanded)


@inlined
def _rates(own: _Own, rotation: Array, acceleration: Array, commanded: Array) -> Array:
    """From the body's `acceleration` in its own axes, the feet's wrench and the load."""
    rates, load, robot = np.zeros(12), own.load, own.robot
    put(rates[BODY:], apply(rotation, acceleration[:3]))
    put(rates[SPIN:], apply(rotation, acceleration[3:]) + _turn_by_load(own.turns, load, rotation))
    for axis in range(3):
        rates[COM + axis] = GRAVITY * (commanded[axis] + load[axis])
        rates[MOMENTUM + axis] = (
            robot.weight * robot.length * (commanded[3 + axis] + load[3 + axis])
        )
    add_scaled(rates[BODY:], load[:3], GRAVITY)
    rates[COM + 2] -= GRAVITY
    for axis in range(COM):  # in a tumble, the forecast's spin and its rate would feed each other
        most = WILDEST * GRAVITY / (robot.length if axis >= SPIN else 1.0)
        rates[axis] = clamp(rates[axis], -most, most)
    return rates


@jitable
def _turn_by_load(turns: Array, load: Array, rotation: Array) -> Array:
    """The trunk's angular acceleration, in world axes."""
    return apply(rotation, apply(turns, apply_transposed(rotation, load[3:])))


@jitable
def _twist(state: RobotState) -> Array:
    """The body's, in its own axes."""
    twist = np.empty(6)
    put(twist, apply_transposed(state.rotation, state.velocity))
    put(twist[3:], apply_transposed(state.rotation, state.angular_velocity))
    return twist
