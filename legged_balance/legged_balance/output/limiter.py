"""The last stage of every command: finite, within the joints' limits, and with no jump."""

import numpy as np

from legged_balance.modes.supervisor import RISING, Behaviour
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_balance.whole_body.gains import gain_ceilings
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

STOP_CLEARANCE = 0.01  # rad short of a joint's hard stop
# Seconds over which a behaviour takes over from the last command.
FADES = {"stopped": 0.03, "brace": 0.05, "stabilize": 0.02, "passive": 1.0}
GENTLE_FADE = 0.3


class CommandLimiter:
    """With `servos`, the joints take positions alone, and a torque is asked by offsetting them.

    A robot in the `kinematic` mode is held up by stiffness alone, so it keeps a servo's gains.
    """

    def __init__(self, robot: Robot, servos: bool, kinematic: bool = False) -> None:
        limits, zeros = robot.limits, np.zeros(len(robot.stance))
        clearance = np.minimum(STOP_CLEARANCE, (limits.upper - limits.lower) / 2)
        lowest = np.minimum(limits.lower + clearance, robot.stance)
        highest = np.maximum(limits.upper - clearance, robot.stance)
        lower = [lowest, -limits.velocity, -limits.effort, zeros, zeros]
        gains = (robot.max_kp, robot.max_kd) if kinematic else gain_ceilings(robot)
        gains = (robot.kp, robot.kd) if servos else gains
        upper = [highest, limits.velocity, limits.effort, *gains]
        self._robot, self._servos, self._bounds = robot, servos, np.array([lower, upper])
        self.rows: Array | None = None  # the fields of the last command
        self._faded, self._faded_rows = np.zeros((5, len(zeros))), 0
        self._fade_time = self._fade_left = 0.0

    @property
    def positions(self) -> Array | None:
        """Where the joints were last told to be."""
        return None if self.rows is None else self.rows[0]

    def repeat(self) -> JointCommand | None:
        """The last command. It is a copy, since the caller may write to it."""
        return None if self.rows is None else JointCommand(*self.rows.copy())

    def fade(self, behaviour: Behaviour, before: Behaviour) -> None:
        """The behaviour has changed: blend from the last command into the next ones."""
        seconds = FADES.get(behaviour, GENTLE_FADE)
        if before in RISING and behaviour != "stopped":
            seconds = GENTLE_FADE
        elif self._servos and before in ("passive", "stopped"):
            seconds = 0.0  # the joints may have been moved away from the last command
        if self.rows is not None:
            self._faded, self._fade_time, self._fade_left = self.rows, seconds, seconds
            # A stop ends the torque at once, whatever the clock does. Only its positions blend.
            self._faded_rows = 1 if behaviour == "stopped" else 5

    def limit(
        self, command: JointCommand, reading: Reading, led: Flags | None = None
    ) -> JointCommand:
        """Raises for a command that is not finite. A spinning or external joint gets no torque.

        The motion of joints that are `led` is smooth already: a blend would stop them, and then
        hurry them.
        """
        robot, rows = self._robot, np.array(tuple(vars(command).values()))
        if self._servos:
            _as_positions(rows, robot.kp, robot.kd)
        self._fade_left = max(self._fade_left - reading.elapsed, 0.0)
        share = self._fade_left / self._fade_time if self._fade_left else 0.0
        faded, left_alone = self._faded[: self._faded_rows], reading.spinning
        if share and led is not None:
            np.copyto(faded[:2], rows[:2][: len(faded)], where=led)
        if robot.external:
            np.copyto(rows[0], reading.joint_positions, where=robot.is_external)
            left_alone = left_alone | robot.is_external
        if not _limit(rows, faded, share, self._bounds, left_alone):
            raise FloatingPointError("its command is not finite")
        self.rows = rows
        return JointCommand(*rows.copy())


@kernel
def _as_positions(rows: Array, kp: Array, kd: Array) -> None:
    for joint in range(len(kp)):
        rows[0, joint] += (rows[2, joint] + kd[joint] * rows[1, joint]) / kp[joint]
        rows[1, joint], rows[2, joint], rows[3, joint], rows[4, joint] = 0, 0, kp[joint], kd[joint]


@kernel
def _limit(rows: Array, old: Array, old_share: float, bounds: Array, left_alone: Flags) -> bool:
    finite = True
    for row in range(5):
        for joint, value in enumerate(rows[row]):
            finite = finite and abs(value) < np.inf
            value += old_share * (old[row, joint] - value) if row < len(old) else 0.0
            value *= row == 0 or not left_alone[joint]
            rows[row, joint] = clamp(value, bounds[0, row, joint], bounds[1, row, joint])
    return finite
