"""Foot forces from the joints' equations of motion, and the delay of a command.

What the commanded torque does not explain of a leg's motion is the ground's doing. A swinging leg
has no such force, so the past command that explains its motion best tells how late commands act.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import LegLayout, Terms
from legged_balance.signals import JointCommand
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import inlined, kernel
from legged_model.numerics.small_matrices import apply, clamp, put
from legged_model.robot import Robot

HISTORY = 12  # commands kept, which bounds the delay that can be found
SMOOTHING = 0.004  # s
SERVO_SMOOTHING = 0.2  # s
DELAY_MEMORY = 2.0  # s
DELAY_TICKS = 3  # between looks at the delay, which changes slowly
DELAY_EVIDENCE = 0.9  # another delay must leave this share of the misfit, or less
STICTION_SPEED = 0.3  # rad/s over which dry friction changes sign
FADE_SHARE = 0.2  # of the velocity limit, over which a motor's driving torque fades


class Motors(NamedTuple):
    effort: Array
    velocity: Array
    damping: Array
    friction: Array


def motors(robot: Robot) -> Motors:
    model, limits = robot.model, robot.limits
    values = (limits.effort, limits.velocity, model.damping[6:], model.friction[6:])
    return Motors(*(np.array(value, dtype=float) for value in values))


@inlined
def joint_loss(drive: Motors, joint: int, speed: float) -> float:
    """The torque that a joint's own damping and friction take."""
    dry = drive.friction[joint] * clamp(speed / STICTION_SPEED, -1.0, 1.0)
    return float(drive.damping[joint] * speed + dry)


class ForceObserver:
    def __init__(self, robot: Robot, layout: LegLayout) -> None:
        joints = len(robot.joint_names)
        self._layout, self._motors = layout, motors(robot)
        self._commands = np.zeros((HISTORY, 5, joints))
        self._sent = 0
        self._exact = True
        self._last = np.zeros((2, joints + 6))  # positions, generalized velocity
        self._external = np.zeros(joints)
        self._misfit = np.zeros(HISTORY)
        self.late_ticks = 1
        self.forces = np.zeros((len(robot.legs), layout.axes))  # on the feet, world axes

    @property
    def informed(self) -> bool:
        return self._sent > self.late_ticks

    @property
    def sharp(self) -> bool:
        """Whether the forces are good enough to tell a touchdown or a trip."""
        return self._exact and self.informed

    def record(self, command: JointCommand | None, exact: bool = True) -> None:
        """The command that answered the last reading; None if the torques are not known.

        A position servo's gains are not `exact`, so only its mean force means anything.
        """
        self._exact = exact
        if command is None:
            self._sent = 0
            return
        row = self._commands[self._sent % HISTORY]
        row[0], row[1], row[2] = command.positions, command.velocities, command.efforts
        row[3], row[4] = command.kp, command.kd
        self._sent += 1

    def update(
        self, terms: Terms, positions: Array, acceleration: Vector3, free: Flags, seconds: float
    ) -> None:
        """`acceleration` is the body origin's, in body axes. `free` legs surely touch nothing."""
        self.late_ticks = _update(
            (self._layout, self._motors, self._commands, self._sent, self.late_ticks),
            (self._last, self._misfit, self._external, self.forces),
            terms,
            positions,
            acceleration,
            free,
            seconds,
            self._exact,
        )


@kernel
def _update(
    told: tuple[LegLayout, Motors, Array, int, int],
    state: tuple[Array, Array, Array, Array],
    terms: Terms,
    positions: Array,
    acceleration: Vector3,
    free: Flags,
    seconds: float,
    exact: bool,
) -> int:
    """Returns the delay, in ticks."""
    layout, drive, commands, sent, late = told
    last, misfit, external, forces = state
    needed, midway = _needed_torque(terms, last, positions, acceleration, seconds)
    if sent <= late:
        return late
    share = seconds / (seconds + (SMOOTHING if exact else SERVO_SMOOTHING))
    for joint in range(len(external)):
        torque = _delivered(drive, commands[(sent - 1 - late) % HISTORY], midway, joint)
        external[joint] += share * (needed[joint] - torque - external[joint])
    _foot_forces(layout, terms.feet.inverses, external, forces)
    if sent < HISTORY or sent % DELAY_TICKS or not (exact and free.any()):
        return late
    for delay in range(HISTORY):
        command = commands[(sent - 1 - delay) % HISTORY]
        misfit[delay] *= 1 - min(1.0, DELAY_TICKS * seconds / DELAY_MEMORY)
        for leg in range(len(free)):
            for joint in layout.joints[leg]:
                if free[leg] and joint >= 0:
                    misfit[delay] += abs(needed[joint] - _delivered(drive, command, midway, joint))
    best = int(np.argmin(misfit))
    return best if misfit[best] < DELAY_EVIDENCE * misfit[late] else late


@kernel
def _needed_torque(
    terms: Terms, last: Array, positions: Array, acceleration: Vector3, seconds: float
) -> tuple[Array, Array]:
    """The joint torque behind the last tick's motion, and the joints' state half way through."""
    change = (terms.velocity - last[1]) / seconds
    put(change, acceleration)
    needed = (apply(terms.mass_matrix, change) + terms.bias)[6:]
    midway = np.empty((2, len(positions)))
    for joint in range(len(positions)):
        midway[0, joint] = (positions[joint] + last[0, joint]) / 2
        midway[1, joint] = (terms.velocity[6 + joint] + last[1, 6 + joint]) / 2
    put(last[0], positions)
    put(last[1], terms.velocity)
    return needed, midway


@inlined
def _delivered(drive: Motors, command: Array, midway: Array, joint: int) -> float:
    position, speed = midway[0, joint], midway[1, joint]
    torque = command[2, joint] + command[3, joint] * (command[0, joint] - position)
    torque += command[4, joint] * (command[1, joint] - speed)
    most = drive.effort[joint]
    if torque * speed > 0:
        most *= clamp((1 - abs(speed) / drive.velocity[joint]) / FADE_SHARE, 0.0, 1.0)
    return clamp(torque, -most, most) - joint_loss(drive, joint, speed)


@kernel
def _foot_forces(layout: LegLayout, inverses: Array, external: Array, forces: Array) -> None:
    for leg in range(len(forces)):
        for axis in range(layout.axes):
            forces[leg, axis] = 0.0
            for slot, joint in enumerate(layout.joints[leg]):
                forces[leg, axis] += inverses[leg, slot, axis] * external[joint]
