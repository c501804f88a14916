"""Sensors as they really are: noisy, biased, and sometimes silent or wrong."""

import numpy as np

from legged_balance.signals import Sensors
from legged_model.arrays import Array, Flags
from legged_model.numerics.rotations import from_vector, yaw_rotation
from legged_model.robot import Robot
from legged_sim.conditions import Conditions

GYRO_NOISE = 0.01  # rad/s
ACCELEROMETER_BIAS = 0.05  # m/s²
ANGLE_NOISE = 0.0005  # rad
SPEED_NOISE = 0.05  # rad/s
LIE_RATE = 0.2  # the share of a lying foot switch's readings that are wrong


class SensorModel:
    """Turns true values into readings. Each axis has the whole bias, with a sign by the seed."""

    def __init__(self, robot: Robot, conditions: Conditions, random: np.random.Generator) -> None:
        self._conditions = conditions
        self._random = random
        self._joints = joints = len(robot.joint_names)
        sizes = [3, 3, joints, joints]
        noise = [GYRO_NOISE, conditions.accelerometer_noise, ANGLE_NOISE, SPEED_NOISE]
        self._noise = conditions.noise * np.repeat(noise, sizes)
        bias = conditions.noise * np.repeat([conditions.gyro_bias, ACCELEROMETER_BIAS, 0, 0], sizes)
        self._bias = bias * random.choice([-1.0, 1.0], len(bias))
        (build,) = random.spawn(1)  # its own stream, so that a flaw does not change the noise
        self.zero_errors = conditions.zero_error * build.uniform(-1, 1, joints)  # read less true
        self._bias[6 : 6 + joints] += self.zero_errors
        level_axis = yaw_rotation(build.uniform(0, 2 * np.pi))[:, 0] @ robot.T_body_imu.rotation
        self._R_link_imu = from_vector(conditions.imu_tilt * level_axis)

    def read(self, time: float, values: Array, contacts: Flags | None) -> Sensors:
        """`values` is the gyro, the accelerometer, the joint positions, then their velocities."""
        if self._conditions.imu_tilt:
            values = np.append(values[:6].reshape(2, 3) @ self._R_link_imu, values[6:])
        values = values + self._bias + self._noise * self._random.standard_normal(len(values))
        imu, joints = not self.loses_message(), not self.loses_message()
        joints = joints and self._conditions.joint_feedback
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
