"""Foot forces from the joints' equations of motion, and the delay of a command.

What the commanded torque does not explain of a leg's motion is the ground's doing:

    Jᵀ f = M a + bias - torque

A swinging leg has no such force, so the past command that explains its motion best tells how late
commands act.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import Dynamics, RobotArrays, robot_arrays
from legged_balance.estimation.rotors import RotorEstimator
from legged_balance.sensing.validator import Reading
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.compiled import inlined, kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import apply, apply_transposed, clamp, put
from legged_model.robot import Robot

HISTORY = 24  # commands kept
DELAYS = 20  # that are tried, a tick apart
SMOOTHING = (0.004, 0.04)  # s: the least and the most
JITTER = 0.06  # of a leg's share of the weight, from tick to tick
ADAPTATION, MOST_EXCESS = 0.2, 8.0  # s of swinging; one real trip must not count for much
SERVO_SMOOTHING = 0.2  # s: a position servo's gains are not exact, so only its mean force counts
DELAY_MEMORY = 2.0  # s
RESIDUAL_SMOOTHING = 0.02  # s: an acceleration from two readings is mostly noise
DELAY_EVIDENCE = 0.97  # another delay must leave this share of the misfit, or less
STICTION_SPEED = 0.3  # rad/s over which dry friction changes sign
FADE_SHARE = 0.2  # of the velocity limit, over which a motor's driving torque fades

Trunk = tuple[Rotation, Vector3, Vector3]  # the body's rotation; its velocity now, and a tick ago
When = tuple[int, float, float]  # the number of the newest command; a time, and the tick, in s


class Intent(NamedTuple):
    """What the controller meant the legs to do in the last tick."""

    standing: Flags
    clear: Flags  # legs in mid-swing, which surely touch nothing
    flat: Flags  # those whose heel is not lifted
    settled: Flags  # and that are done with landing
    command: Array | None  # a row a field; None where its torques say nothing of the ground
    up: Vector3 | None = None  # the ground's normal, where a map knows it better than the feet do


class FootForces(NamedTuple):
    """What the ground does to the feet."""

    wrenches: Array  # (legs, axes): N and N m, in world axes
    loads: Array  # each along the ground's normal, in even shares of the weight
    known: bool  # if not, the others are out of date
    exact: bool  # good enough to tell a touchdown or a trip
    delay: int  # ticks after its reading that a command acts


class _Memory(NamedTuple):
    commands: Array  # (HISTORY, 5, joints): a ring
    times: Array  # of the reading that each answers
    positions: Array  # of the last tick
    velocity: Array  # generalized, of the last tick
    external: Array  # the ground's torque on each joint, smoothed
    misfit: Array  # of each delay
    residuals: Array  # (DELAYS, joints): what each leaves unexplained, smoothed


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
        self._memory = _Memory(
            commands=np.zeros((HISTORY, 5, joints)),
            times=np.zeros(HISTORY),
            positions=np.zeros(joints),
            velocity=np.zeros(joints + 6),
            external=np.zeros(joints),
            misfit=np.zeros(DELAYS),
            residuals=np.zeros((DELAYS, joints)),
        )
        self._sent, self._delay, self.rotors = 0, 1, RotorEstimator(robot)
        self._smoothing = SMOOTHING[0]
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
        if intent is None or intent.command is None or reading.stalled:
            self._sent = 0
            return FootForces(self._wrenches, self._loads, False, False, self._delay)
        terms = (dynamics.mass_matrix, dynamics.bias, dynamics.velocity, reading.joint_positions)
        motion = _motion(memory, terms, trunk, seconds)
        if not self._sent:
            memory.commands[:], memory.times[:] = intent.command, -np.inf
        memory.commands[self._sent % HISTORY] = intent.command
        memory.times[self._sent % HISTORY] = reading.time - seconds
        self._sent += 1
        when = (self._sent - 1, reading.time - min(seconds, reading.tick) / 2, reading.tick)
        known = self._sent > max(self._delay, 1)  # the first tick has no earlier motion
        exact = known and not self._servos
        if known:
            share = low_pass_share(seconds, SERVO_SMOOTHING if self._servos else self._smoothing)
            acting, feet = _acting(memory.times, when, self._delay), (dynamics.feet.inverses, up)
            before = self._loads
            self._wrenches, self._loads = _wrenches(robot, memory, feet, motion, acting, share)
        if exact and self._sent >= HISTORY and True in intent.clear.tolist():
            self.rotors.update(*_swinging(robot, memory, motion, intent.clear, acting), seconds)
            self._adapt_smoothing(max(np.abs(self._loads - before)[intent.clear].tolist()), seconds)
            self._find_delay(motion, intent.clear, when)
        return FootForces(self._wrenches, self._loads, known, exact, self._delay)

    def _adapt_smoothing(self, jitter: float, seconds: float) -> None:
        """Backlash rattles, and a swinging foot's load must not jump by more than `JITTER`."""
        excess = min(jitter / JITTER, MOST_EXCESS) - 1
        self._smoothing = clamp(self._smoothing * (1 + excess * seconds / ADAPTATION), *SMOOTHING)

    def _find_delay(self, motion: Array, clear: Flags, when: When) -> None:
        misfit, fade = self._memory.misfit, min(1.0, when[2] / DELAY_MEMORY)
        best = _best_delay(self._robot, self._memory, motion, clear, when, fade)
        if misfit[best] < DELAY_EVIDENCE * misfit[self._delay]:
            self._delay = best


@kernel
def _acting(times: Array, when: When, delay: int) -> int:
    """The slot of the command that acts then, if commands take `delay` ticks."""
    newest, time, tick = when
    age = 0
    while age < HISTORY - 1 and times[(newest - age) % HISTORY] > time - delay * tick:
        age += 1
    return (newest - age) % HISTORY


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
def _swinging(
    robot: RobotArrays, memory: _Memory, motion: Array, clear: Flags, acting: int
) -> tuple[Array, Array]:
    """Each joint's commanded acceleration, NaN unless it swings, and its unexplained torque."""
    accelerations, torques = np.full(motion.shape[1], np.nan), np.zeros(motion.shape[1])
    command, earlier = memory.commands[acting], (acting - 2) % HISTORY
    seconds = memory.times[acting] - memory.times[earlier]
    for leg, joints in enumerate(robot.leg_joints):
        for joint in joints:
            if clear[leg] and joint >= 0 and seconds > 0:
                change = command[1, joint] - memory.commands[earlier, 1, joint]
                accelerations[joint] = change / seconds
                torques[joint] = _unexplained(robot, command, motion, joint)
    return accelerations, torques


@kernel
def _best_delay(
    robot: RobotArrays, memory: _Memory, motion: Array, clear: Flags, when: When, fade: float
) -> int:
    for delay in range(DELAYS):
        command = memory.commands[_acting(memory.times, when, delay)]
        memory.misfit[delay] *= 1 - fade
        residuals = memory.residuals[delay]
        for leg, joints in enumerate(robot.leg_joints):
            for joint in joints:
                if clear[leg] and joint >= 0:
                    error = _unexplained(robot, command, motion, joint) - residuals[joint]
                    residuals[joint] += low_pass_share(when[2], RESIDUAL_SMOOTHING) * error
                    memory.misfit[delay] += abs(residuals[joint])
    return int(np.argmin(memory.misfit))
