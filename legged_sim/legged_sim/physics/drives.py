"""The motors: what torque a command becomes, at each step of the physics."""

import mujoco
import numpy as np

from legged_balance.signals import JointCommand
from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot
from legged_sim.conditions import Conditions
from legged_sim.physics.urdf import simulated_urdf
from legged_sim.servos import SERVOS

PLACEHOLDER_VELOCITY = 1.0  # rad/s: a lower limit is not meant
FADE = 0.2  # the share of the velocity limit over which driving torque falls to zero
STRONGEST_JOINT = 10.0  # m g L: where the fade starts for a joint with no effort limit
# Rows of the table, which has a column a joint. The first five are the command.
POSITION, VELOCITY, EFFORT, KP, KD = range(5)
MOST_EFFORT, MOST_VELOCITY, TARGET, FEED_FORWARD, HELD, REPORTED_VELOCITY = range(5, 11)
WORK, SQUARED_TORQUE, PEAK_TORQUE = range(11, 14)  # since the start
TICK_TORQUE = 14  # the mean |τ| over the steps of the last tick
# What all joints share, as a plain tuple, which numba takes faster than a named one: the timestep;
# the share of the way that the torque's lag and the velocity's cover in a step; a servo's slew in
# a step, and its stall torque or 0; the torque of a joint with no limit; whether PD is sampled.
Law = tuple[float, float, float, float, float, float, bool]


def drive_limits(robot: Robot, as_written: bool) -> tuple[Array, Array]:
    """The effort and velocity limits. As written, they are infinite in place of a placeholder."""
    if not as_written:
        return robot.limits.effort, robot.limits.velocity
    joints = {each.get("name"): each for each in simulated_urdf(robot, True).findall("joint")}
    limits = [joints[name].find("limit") for name in robot.joint_names]
    effort, velocity = (
        np.array([0.0 if limit is None else float(limit.get(key, 0)) for limit in limits])
        for key in ("effort", "velocity")
    )
    return (
        np.where(effort > 0, effort, np.inf),
        np.where(velocity >= PLACEHOLDER_VELOCITY, velocity, np.inf),
    )


class Drives:
    """Drives MuJoCo's actuators, which are in joint order. Each gives ctrl - kp q - kd dq."""

    def __init__(
        self, robot: Robot, conditions: Conditions, model: mujoco.MjModel, data: mujoco.MjData
    ) -> None:
        self._model, self._data, self._servo = model, data, SERVOS.get(conditions.servo)
        joints, step, servo = model.actuator_trnid[:, 0], model.opt.timestep, self._servo
        self.angles = model.jnt_qposadr[joints].astype(np.int64)  # the motors', in `qpos`
        dofs = model.jnt_dofadr[joints].astype(np.int64)
        self._table = np.zeros((TICK_TORQUE + 1, len(joints)))
        limits = np.inf if servo else drive_limits(robot, conditions.as_written)
        self._table[MOST_EFFORT : MOST_VELOCITY + 1] = limits
        lags = (conditions.torque_lag, conditions.velocity_lag)
        shares = [float(-np.expm1(-step / lag)) if lag else 1.0 for lag in lags]
        self._stiffness = conditions.servo_stiffness * (servo.stiffness if servo else 0.0)
        slew, stall_torque = (step * servo.slew, servo.stall_torque) if servo else (np.inf, 0.0)
        unlimited = STRONGEST_JOINT * robot.weight * robot.leg_length
        law: Law = (step, shares[0], shares[1], slew, stall_torque, unlimited, conditions.sampled)
        actuators = (data.ctrl, model.actuator_biasprm, model.actuator_forcerange)
        self._before = (
            law,
            self._table,
            data.qpos,
            data.qvel,
            self.angles,
            dofs,
            *actuators,
        )
        self._after = (law, self._table, data.qvel, data.qfrc_actuator, dofs)

    @property
    def velocities(self) -> Array:
        """As the motors report them, in rad/s."""
        return np.asarray(self._table[REPORTED_VELOCITY])

    @property
    def work(self) -> float:
        """The integral of Σ |τ dq| since the start, in joules."""
        return float(self._table[WORK].sum())

    @property
    def torque_totals(self) -> Array:
        """Rows: each joint's ∫ τ² dt and greatest |τ| so far, and its mean |τ| in the last tick."""
        return self._table[SQUARED_TORQUE:].copy()

    def start(self, command: JointCommand) -> None:
        """At rest, with this command."""
        self._table[TARGET], self._table[FEED_FORWARD:WORK] = command.positions, 0.0
        self.take(command)
        _set_actuators(*self._before, True)

    def take(self, command: JointCommand) -> None:
        """It holds until the next one."""
        self._table[:5] = tuple(vars(command).values())
        if self._servo:
            self._table[KP], self._table[KD] = self._stiffness, self._servo.damping

    def run(self, steps: int) -> None:
        """Step the physics through one tick."""
        self._table[TICK_TORQUE] = 0.0
        for step in range(steps):
            _set_actuators(*self._before, step == 0)
            mujoco.mj_step(self._model, self._data)
            _measure(*self._after)
        self._table[TICK_TORQUE] /= steps


@kernel
def _set_actuators(
    law: Law,
    table: Array,
    qpos: Array,
    qvel: Array,
    angles: Indices,
    dofs: Indices,
    ctrl: Array,
    bias: Array,
    ranges: Array,
    begins_tick: bool,
) -> None:
    """Gains go into the actuator's bias where they can, so that MuJoCo integrates them stably."""
    _, torque_share, _, slew, stall_torque, unlimited, sampled = law
    for joint in range(len(dofs)):
        own, angle, speed = table[:, joint], qpos[angles[joint]], qvel[dofs[joint]]
        kp, kd = own[KP], own[KD]
        own[FEED_FORWARD] += torque_share * (own[EFFORT] - own[FEED_FORWARD])
        if stall_torque:
            own[TARGET] += clamp(own[POSITION] - own[TARGET], -slew, slew)
            ctrl[joint], kp = clamp(kp * (own[TARGET] - angle), -stall_torque, stall_torque), 0.0
        elif sampled:
            if begins_tick:
                own[HELD] = kp * (own[POSITION] - angle) + kd * (own[VELOCITY] - speed)
            ctrl[joint], kp, kd = own[HELD] + own[FEED_FORWARD], 0.0, 0.0
        else:
            ctrl[joint] = kp * own[POSITION] + kd * own[VELOCITY] + own[FEED_FORWARD]
        bias[joint, 1], bias[joint, 2] = -kp, -kd
        effort, share = own[MOST_EFFORT], max(0.0, (1 - abs(speed) / own[MOST_VELOCITY]) / FADE)
        driving = effort if share >= 1 else share * min(effort, unlimited)
        ranges[joint, 0] = -driving if speed < 0 else -effort
        ranges[joint, 1] = driving if speed > 0 else effort


@kernel
def _measure(law: Law, table: Array, qvel: Array, torques: Array, dofs: Indices) -> None:
    timestep, velocity_share = law[0], law[2]
    for joint, dof in enumerate(dofs):
        own = table[:, joint]
        own[REPORTED_VELOCITY] += velocity_share * (qvel[dof] - own[REPORTED_VELOCITY])
        own[WORK] += abs(torques[dof] * qvel[dof]) * timestep
        own[SQUARED_TORQUE] += torques[dof] ** 2 * timestep
        own[TICK_TORQUE] += abs(torques[dof])
        own[PEAK_TORQUE] = max(own[PEAK_TORQUE], abs(torques[dof]))
