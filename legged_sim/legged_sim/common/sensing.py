"""Sensors as they really are: noisy, biased, and sometimes silent or wrong."""

import numpy as np

from legged_balance.signals import Sensors
from legged_model.arrays import Array, Flags
from legged_sim.conditions import Conditions

GYRO_NOISE, GYRO_BIAS = 0.01, 0.002  # rad/s
ACCELEROMETER_NOISE, ACCELEROMETER_BIAS = 0.1, 0.05  # m/s²
ANGLE_NOISE = 0.0005  # rad
SPEED_NOISE = 0.05  # rad/s
LIE_RATE = 0.2  # the share of a lying foot switch's readings that are wrong


class SensorModel:
    """Turns true values into readings. Each axis has the whole bias, with a sign by the seed."""

    def __init__(self, joints: int, conditions: Conditions, random: np.random.Generator) -> None:
        self._conditions = conditions
        self._random = random
        self._joints = joints
        sizes = [3, 3, joints, joints]
        noise = [GYRO_NOISE, ACCELEROMETER_NOISE, ANGLE_NOISE, SPEED_NOISE]
        self._noise = conditions.noise * np.repeat(noise, sizes)
        bias = conditions.noise * np.repeat([GYRO_BIAS, ACCELEROMETER_BIAS, 0, 0], sizes)
        self._bias = bias * random.choice([-1.0, 1.0], len(bias))

    def read(self, time: float, values: Array, contacts: Flags | None) -> Sensors:
        """`values` is the gyro, the accelerometer, the joint positions, then their velocities."""
        values = values + self._bias + self._noise * self._random.standard_normal(len(values))
        imu, joints = not self.loses_message(), not self.loses_message()
        return Sensors(
            time=time,
            angular_velocity=values[:3] if imu else None,
            linear_acceleration=values[3:6] if imu else None,
            joint_positions=values[6 : 6 + self._joints] if joints else None,
            joint_velocities=values[6 + self._joints :] if joints else None,
            foot_contacts=self._switches(contacts),
        )

    def loses_message(self) -> bool:
        """Draws whether one message is lost."""
        loss = self._conditions.message_loss
        return loss > 0 and self._random.random() < loss

    def _switches(self, contacts: Flags | None) -> Flags | None:
        kind = self._conditions.foot_sensors
        if contacts is None or kind == "none" or self.loses_message():
            return None
        if kind == "lying":
            return contacts ^ (self._random.random(len(contacts)) < LIE_RATE)
        return contacts & (kind == "true")
