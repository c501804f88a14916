"""The last stage of every command: finite, within the joint's limits, and with no jump."""

import numpy as np

from legged_balance.signals import JointCommand
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

STOP_CLEARANCE = 0.01  # rad short of a joint's hard stop


class Guard:
    def __init__(self, robot: Robot) -> None:
        limits, zeros = robot.limits, np.zeros(len(robot.stance))
        clearance = np.minimum(STOP_CLEARANCE, (limits.upper - limits.lower) / 2)
        lowest = np.minimum(limits.lower + clearance, robot.stance)
        highest = np.maximum(limits.upper - clearance, robot.stance)
        self._lower = np.array([lowest, -limits.velocity, -limits.effort, zeros, zeros])
        self._upper = np.array([highest, limits.velocity, limits.effort, zeros + 1e9, zeros + 1e9])
        self._last: Array | None = None
        self._faded = np.zeros_like(self._lower)
        self._fade_time = self._fade_left = 0.0

    @property
    def last_positions(self) -> Array | None:
        return None if self._last is None else self._last[0].copy()

    def fade(self, seconds: float) -> None:
        """The source of commands changes: blend from the last one over this time."""
        if self._last is not None:
            self._faded, self._fade_time, self._fade_left = self._last, seconds, seconds

    def admit(self, command: JointCommand, seconds: float) -> JointCommand | None:
        """None for a command that is not finite."""
        rows = np.array(
            [command.positions, command.velocities, command.efforts, command.kp, command.kd]
        )
        self._fade_left = max(self._fade_left - seconds, 0.0)
        old_share = self._fade_left / self._fade_time if self._fade_left else 0.0
        if not _limit(rows, self._faded, old_share, self._lower, self._upper):
            return None
        self._last = rows
        rows = rows.copy()  # the caller may write to its command
        return JointCommand(rows[0], rows[1], rows[2], rows[3], rows[4])


@kernel
def _limit(rows: Array, old: Array, old_share: float, lower: Array, upper: Array) -> bool:
    finite = True
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            finite = finite and abs(rows[i, j]) < np.inf
            value = rows[i, j] + old_share * (old[i, j] - rows[i, j])
            rows[i, j] = clamp(value, lower[i, j], upper[i, j])
    return finite
