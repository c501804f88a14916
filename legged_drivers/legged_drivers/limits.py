"""The last check of a command, whoever sent it: within the joints' limits, and with no jump."""

import numpy as np

from legged_balance.whole_body.gains import holding_gains
from legged_model.arrays import Array, Indices
from legged_model.robot import Robot

RISING_SPEEDS = {"standing_up": 2.0, "getting_up": 5.0}  # rad/s: above any that `balance` asks
# In velocity limits. A soft servo is asked for torque by leading it, so its target is the faster.
SERVO_SPEED = 2.0


class CommandLimits:
    """For the joints at `indices`. Rows are position, velocity, effort, kp and kd."""

    def __init__(self, robot: Robot, indices: Indices, takes_torque: bool) -> None:
        limits, zeros = robot.limits, np.zeros(len(robot.stance))
        lower = [limits.lower, -limits.velocity, -limits.effort, zeros, zeros]
        upper = [
            limits.upper,
            limits.velocity,
            limits.effort,
            zeros + robot.max_kp,
            zeros + robot.max_kd,
        ]
        self._lower: Array = np.array(lower)[:, indices]
        self._upper: Array = np.array(upper)[:, indices]
        self._speed = None if takes_torque else SERVO_SPEED * limits.velocity[indices]
        self.damping = np.zeros((5, len(indices)))  # under which the robot sinks gently
        self.damping[4] = holding_gains(robot).kd[indices]
        self.targets = robot.stance[indices]  # the last, or where the joints were engaged

    def apply(self, rows: Array, seconds: float, mode: str) -> Array:
        """`seconds` have passed since the last. A joint that is past a limit is led back gently."""
        rows = np.minimum(np.maximum(rows, self._lower), self._upper)
        if (speed := RISING_SPEEDS.get(mode, self._speed)) is not None:
            step = speed * seconds
            rows[0] = np.minimum(np.maximum(rows[0], self.targets - step), self.targets + step)
        self.targets = rows[0]
        return rows
