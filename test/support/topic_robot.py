"""Servos behind ros2_control's topic-based hardware. The robot starts lying on the floor.

    python -m support.topic_robot ROBOT

It owns /clock, and runs it slowly and evenly: a controller manager waits for nobody.
"""

import json
import sys

import numpy as np
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String

from legged_model import load_robot
from legged_ros.conversions import floats, put_xyz, stamp_of
from legged_ros.node import BaseNode, run_node
from support.mock_robot import TICK, Body

PACE = 0.25  # simulated seconds a second


class TopicRobot(BaseNode):
    def __init__(self, robot):
        super().__init__("topic_robot")
        self._body, self._angles = Body(robot, None), None
        self._states = self.create_publisher(JointState, "robot_joint_states", 10)
        self._imu = self.create_publisher(Imu, "imu/data", 10)
        self._clock_topic = self.create_publisher(Clock, "/clock", 1)
        self._reports = self.create_publisher(String, "report", 10)
        self.create_subscription(JointState, "robot_joint_commands", self._on_command, 1)
        self.every(TICK / PACE, self._tick)

    def _on_command(self, message):
        angles = dict(zip(message.name, message.position))
        if np.isfinite(message.position).all():  # they are NaN until a controller is active
            self._angles = np.array([angles[name] for name in self._body.names])

    def _tick(self):
        body, robot = self._body, self._body.robot
        direction, trim, zeros = robot.servo_direction, robot.servo_trim, 0 * robot.stance
        if self._angles is None:
            body.write(zeros, zeros, zeros, zeros, robot.kd)
        else:
            body.write(direction * (self._angles - trim), zeros, zeros, robot.kp, robot.kd)
        (q, dq, gyro, force), imu, stamp = body.read(), Imu(), stamp_of(1000 + body.time)
        imu.header.stamp, imu.header.frame_id = stamp, robot.imu_link
        put_xyz(imu.angular_velocity, gyro)
        put_xyz(imu.linear_acceleration, force)
        angles, speeds = floats(direction * q + trim), floats(direction * dq)
        self._states.publish(JointState(name=body.names, position=angles, velocity=speeds))
        self._imu.publish(imu)
        self._clock_topic.publish(Clock(clock=stamp))
        if round(body.time / TICK) % 5 == 0:
            self._reports.publish(String(data=json.dumps(body.report())))


if __name__ == "__main__":
    run_node(lambda: TopicRobot(load_robot(sys.argv[1])))
