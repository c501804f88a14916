"""Foot forces from the joints' equations of motion, and the delay of a command.

What the commanded torque does not explain of a leg's motion is the ground's doing:

    Jᵀ f = M a + bias - torque

A swinging leg has no such force, so the past command that explains its motion best tells how late
commands act.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Dynamics, RobotArrays, robot_arrays
from legged_balance.sensing.validator import Reading
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.compiled import inlined, kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import apply, apply_transposed, clamp, put
from legged_model.robot import Robot

HISTORY = 12  # commands kept, which bounds the delay that can be found
SMOOTHING = 0.004  # s
SERVO_SMOOTHING = 0.2  # s: a position servo's gains are not exact, so only its mean force counts
DELAY_MEMORY = 2.0  # s
DELAY_TICKS = 3  # between looks at the delay, which changes slowly
DELAY_EVIDENCE = 0.9  # another delay must leave this share of the misfit, or less
STICTION_SPEED = 0.3  # rad/s over which dry friction changes sign
FADE_SHARE = 0.2  # of the velocity limit, over which a motor's driving torque fades

Trunk = tuple[Rotation, Vector3, Vector3]  # the body's rotation; its velocity now, and a tick ago


class Intent(NamedTuple):
    """What the controller meant the legs to do in the last tick."""

    standing: Flags
    clear: Flags  # legs in mid-swing, which surely touch nothing
    command: Array | None  # a row a field; None where its torques say nothing of the ground


class FootForces(NamedTuple):
    """What the ground does to the feet."""

    wrenches: Array  # (legs, axes): N and N m, in world axes
    loads: Array  # each along the ground's normal, in even shares of the weight
    known: bool  # if not, the others are out of date
    exact: bool  # good enough to tell a touchdown or a trip
    delay: int  # ticks after its reading that a command acts


class _Memory(NamedTuple):
    commands: Array  # (HISTORY, 5, joints): a ring
    positions: Array  # of the last tick
    velocity: Array  # generalized, of the last tick
    external: Array  # the ground's torque on each joint, smoothed
    misfit: Array  # of each delay


@inlined
def joint_loss(robot: RobotArrays, joint: int, speed: float) -> float:
    """The torque (N m) that a joint's own damping and friction take at `speed` (rad/s)."""
    dry = robot.friction[joint] * clamp(speed / STICTION_SPEED, -1.0, 1.0)
    return float(robot.damping[joint] * speed + dry)


class ForceObserver:
    """Finds the `FootForces` of each tick. With `servos`, the joints take positions alone."""

    def __init__(self, robot: Robot, servos: bool) -> None:
        joints, legs = len(robot.stance), len(robot.legs)
        self._robot, self._servos = robot_arrays(robot), servos
        shapes = ((HISTORY, 5, joints), (joints,), (joints + 6,), (joints,), (HISTORY,))
        self._memory = _Memory(*(np.zeros(shape) for shape in shapes))
        self._sent, self._delay = 0, 1
        self._wrenches, self._loads = np.zeros((legs, self._robot.axes)), np.ones(legs)
        self.unknown = FootForces(self._wrenches, self._loads, False, False, self._delay)

    @property
    def has_measured_delay(self) -> bool:
        """Until it has, the delay is taken to be one tick."""
        return bool(self._memory.misfit.any())

    def update(
        self, reading: Reading, dynamics: Dynamics, trunk: Trunk, up: Vector3, intent: Intent | None
    ) -> FootForces:
        """`up` is the ground's normal."""
        robot, memory, seconds = self._robot, self._memory, reading.elapsed
        if intent is None or intent.command is None:
            self._sent = 0
            return FootForces(self._wrenches, self._loads, False, False, self._delay)
        terms = (dynamics.mass_matrix, dynamics.bias, dynamics.velocity, reading.joint_positions)
        motion = _motion(memory, terms, trunk, seconds)
        memory.commands[self._sent % HISTORY] = intent.command
        self._sent += 1
        known = self._sent > max(self._delay, 1)  # the first tick has no earlier motion
        exact = known and not self._servos
        if known:
            share = low_pass_share(seconds, SERVO_SMOOTHING if self._servos else SMOOTHING)
            acting, feet = (self._sent - 1 - self._delay) % HISTORY, (dynamics.feet.inverses, up)
            self._wrenches, self._loads = _wrenches(robot, memory, feet, motion, acting, share)
        if exact and self._sent >= HISTORY and not self._sent % DELAY_TICKS:
            self._find_delay(motion, intent.clear, seconds)
        return FootForces(self._wrenches, self._loads, known, exact, self._delay)

    def _find_delay(self, motion: Array, clear: Flags, seconds: float) -> None:
        if True in clear.tolist():
            misfit, fade = self._memory.misfit, min(1.0, DELAY_TICKS * seconds / DELAY_MEMORY)
            best = _best_delay(self._robot, self._memory, motion, clear, self._sent, fade)
            if misfit[best] < DELAY_EVIDENCE * misfit[self._delay]:
                self._delay = best


@kernel
def _motion(memory: _Memory, terms: tuple[Array, ...], trunk: Trunk, seconds: float) -> Array:
    """Rows: the joints' positions and speeds half way through the tick, and the torque it took."""
    mass_matrix, bias, velocity, positions = terms
    change = (velocity - memory.velocity) / seconds
    put(change, apply_transposed(trunk[0], trunk[1] - trunk[2]) / seconds)
    motion = np.empty((3, len(positions)))
    put(motion[0], (positions + memory.positions) / 2)
    put(motion[1], (velocity + memory.velocity)[6:] / 2)
    put(motion[2], (apply(mass_matrix, change) + bias)[6:])
    put(memory.positions, positions)
    put(memory.velocity, velocity)
    return motion


@inlined
def _unexplained(robot: RobotArrays, command: Array, motion: Array, joint: int) -> float:
    """The torque that a joint's motion took, less what its motor gave for `command`."""
    position, speed, needed = motion[0, joint], motion[1, joint], motion[2, joint]
    torque = command[2, joint] + command[3, joint] * (command[0, joint] - position)
    torque += command[4, joint] * (command[1, joint] - speed)
    most = robot.effort[joint]
    if torque * speed > 0:
        most *= clamp((1 - abs(speed) / robot.speed[joint]) / FADE_SHARE, 0.0, 1.0)
    return float(needed - clamp(torque, -most, most) + joint_loss(robot, joint, speed))


@kernel
def _wrenches(
    robot: RobotArrays,
    memory: _Memory,
    feet: tuple[Array, Array],
    motion: Array,
    acting: int,
    share: float,
) -> tuple[Array, Array]:
    (inverses, up), external, command = feet, memory.external, memory.commands[acting]
    for joint in range(len(external)):
        external[joint] += share * (_unexplained(robot, command, motion, joint) - external[joint])
    wrenches = np.zeros((len(inverses), robot.axes))
    for leg, joints in enumerate(robot.leg_joints):
        for slot, joint in enumerate(joints):
            for axis in range(robot.axes):
                wrenches[leg, axis] += inverses[leg, slot, axis] * external[joint]
    return wrenches, apply(wrenches[:, :3], up) * (len(wrenches) / robot.weight)


@kernel
def _best_delay(
    robot: RobotArrays, memory: _Memory, motion: Array, clear: Flags, sent: int, fade: float
) -> int:
    for delay in range(HISTORY):
        command = memory.commands[(sent - 1 - delay) % HISTORY]
        memory.misfit[delay] *= 1 - fade
        for leg, joints in enumerate(robot.leg_joints):
            for joint in joints:
                if clear[leg] and joint >= 0:
                    memory.misfit[delay] += abs(_unexplained(robot, command, motion, joint))
    return int(np.argmin(memory.misfit))
