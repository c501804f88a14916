"""An example to copy: the driver of motors that take a position, a velocity, a torque and gains.

Give it a `Motors` that talks to your bus, and call `tick` from a 250 Hz timer.
"""

from typing import Protocol

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Vector3
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Imu, JointState

from legged_model.arrays import Array
from legged_msgs.msg import JointCommand

WATCHDOG_TICKS = 25  # 0.1 s without a sound command, and the joints are only damped


class Motors(Protocol):
    """Angles are the URDF's, in SI units. Every array is in the order of `names`."""

    names: list[str]  # one that no command has, as none has `Robot.external`, is only damped
    imu_link: str
    damping: Array  # N m s / rad, under which the robot sinks gently

    def read(self) -> tuple[Array, Array, Array, Array]:
        """Positions, velocities, the gyro and the accelerometer."""

    def write(self, position: Array, velocity: Array, effort: Array, kp: Array, kd: Array) -> None:
        """Each motor applies kp (position - q) + kd (velocity - dq) + effort."""


class MotorDriver:
    def __init__(self, node: Node, motors: Motors) -> None:
        self._motors = motors
        self._command = np.zeros((5, len(motors.names)))
        self._silent_ticks = np.full(len(motors.names), WATCHDOG_TICKS)
        self.imu_topic = node.create_publisher(Imu, "imu/data", 10)
        self.joints_topic = node.create_publisher(JointState, "joint_states", 10)
        newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        node.create_subscription(JointCommand, "joint_command", self._on_command, newest)

    def tick(self, now: Time) -> None:
        motors = self._motors
        self._silent_ticks += 1
        silent = self._silent_ticks > WATCHDOG_TICKS  # `balance` may be dead, and can't stop them
        self._command[:4, silent], self._command[4, silent] = 0.0, motors.damping[silent]
        motors.write(*self._command)

        q, dq, gyro, acceleration = (each.tolist() for each in motors.read())
        imu, joints = Imu(), JointState(name=motors.names, position=q, velocity=dq)
        imu.header.frame_id, imu.orientation_covariance[0] = motors.imu_link, -1.0
        imu.angular_velocity = Vector3(**dict(zip("xyz", gyro)))
        imu.linear_acceleration = Vector3(**dict(zip("xyz", acceleration)))
        imu.header.stamp = joints.header.stamp = now
        self.imu_topic.publish(imu)
        self.joints_topic.publish(joints)  # last, because it starts the controller's tick

    def _on_command(self, message: JointCommand) -> None:
        if message.header.frame_id == "simulated":  # meant for a simulator nearby
            return
        rows = (message.position, message.velocity, message.effort, message.kp, message.kd)
        names, ours = list(message.name), self._motors.names
        if all(len(row) == len(names) for row in rows):
            named = [motor for motor, name in enumerate(ours) if name in names]
            command = np.array(rows)[:, [names.index(ours[motor]) for motor in named]]
            if np.isfinite(command).all():
                self._command[:, named], self._silent_ticks[named] = command, 0
