"""What the engines with physics share: how commands reach the joints, and pushes."""

from collections import deque

import numpy as np
from numpy.typing import ArrayLike

from legged_balance.signals import JointCommand
from legged_balance.whole_body.gains import gain_ceilings
from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError
from legged_sim.common.interface import Setup
from legged_sim.common.sensing import SensorModel
from legged_sim.conditions import PUSH_DURATION

MAX_PUSH = 100.0  # m/s; the physics is not to be trusted with more


class DynamicSimulator:
    """The base of a `Simulator` with forces. Until the first command, servos hold the stance."""

    _mass: float  # kg, as the conditions make it

    def __init__(self, setup: Setup) -> None:
        self._robot, self._ground, self._conditions, seed, self._actuation, self._tick = setup
        if self._tick < 1e-3 or abs(round(self._tick, 3) - self._tick) > 1e-9:
            raise InputError(
                f"a tick of physics is a whole number of milliseconds, not {self._tick:g} s"
            )
        self.terrain = setup.ground.terrain
        self._ticks, self.controller_runs = 0, True
        self._random = np.random.default_rng(seed)
        self._sensors = SensorModel(setup.robot, setup.conditions, self._random)

    def reset(self) -> None:
        """Forget the commands on their way, and the pushes."""
        waiting = 1 + round(self._conditions.delay / self._tick)
        self._on_the_way: deque[JointCommand | None] = deque([None] * waiting)
        self._pushes: list[tuple[int, Vector3]] = []  # the tick at which each ends, and its force
        self._command_credit = 1.0

    def push(self, delta_v: ArrayLike) -> None:
        """See `Simulator.push`."""
        ticks = max(1, round(PUSH_DURATION / self._tick))
        force = self._mass * checked_push(delta_v) / (ticks * self._tick)
        self._pushes.append((self._ticks + ticks, force))

    def _end_tick(self) -> None:
        self._ticks += 1
        conditions = self._conditions
        stalled = 0 <= (self._ticks + 0.5) * self._tick - conditions.stall_at < conditions.stall
        missed = conditions.missed_ticks and self._random.random() < conditions.missed_ticks
        self.controller_runs = not (stalled or missed)

    def _push_force(self) -> Vector3:
        """For the tick that begins: in newtons, in the map."""
        self._pushes = [push for push in self._pushes if push[0] > self._ticks]
        return sum((force for _, force in self._pushes), np.zeros(3))

    def _servo(self, positions: Array) -> JointCommand:
        zeros, kp = np.zeros(len(positions)), self._conditions.servo_stiffness * self._robot.kp
        return JointCommand(positions, zeros, zeros, kp, self._robot.kd)

    def _transmit(self, command: JointCommand | None) -> JointCommand | None:
        """Send a command, and give the earlier one that reaches the joints now, if any does."""
        due = self._command_credit >= 1 - 1e-9
        self._command_credit += min(1.0, self._conditions.command_rate * self._tick) - due
        sent = due and self.controller_runs
        lost = command is None or not sent or self._sensors.loses_message()
        self._on_the_way.append(None if command is None or lost else self._as_taken(command))
        return self._on_the_way.popleft()

    def _as_taken(self, command: JointCommand) -> JointCommand:
        """In true angles and torques. A copy, since the controller may use its arrays again."""
        if self._robot.external:
            command = self._holding_external(command)
        positions = command.positions - self._sensors.zero_errors
        if self._actuation == "position":
            return self._servo(positions)
        efforts = self._conditions.torque_scale * np.asarray(command.efforts)
        gains = (np.array(command.kp), np.array(command.kd))
        return JointCommand(positions, np.array(command.velocities), efforts, *gains)

    def _holding_external(self, command: JointCommand) -> JointCommand:
        """We stand in for the other controller: a joint that it leaves limp holds its stance."""
        robot, rows = self._robot, np.array(tuple(vars(command).values()))
        gains, zeros = np.minimum(gain_ceilings(robot), (robot.kp, robot.kd)), 0 * robot.stance
        limp = robot.is_external & ~rows[2:].any(axis=0)
        return JointCommand(*np.where(limp, [robot.stance, zeros, zeros, *gains], rows))


def checked_push(delta_v: ArrayLike) -> Vector3:
    """A change of velocity in m/s, as an array. Raises `InputError` if it can't be simulated."""
    change = np.array(delta_v, dtype=float)
    if change.shape != (3,) or not np.all(np.abs(change) <= MAX_PUSH):
        raise InputError(f"a push is three numbers within {MAX_PUSH:g} m/s, not {change.tolist()}")
    return change
