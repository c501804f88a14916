"""A large bias of the gyro is measured at rest, and a real turn is not taken for one."""

import math
from dataclasses import replace

import numpy as np
import pytest

from legged_balance import Sensors
from legged_balance.balancer import Balancer
from legged_bench.trials.robots import named_robot
from legged_model.arrays import GRAVITY
from legged_model.numerics.rotations import yaw_of
from support.rig import TICK, Rig


@pytest.mark.parametrize("bias", [(0.04, 0.0, 0.0), (0.05, -0.05, 0.05)])
def test_a_hobby_robot_with_no_joint_feedback_stands_level(bias):
    def raw(sensors):
        gyro = sensors.angular_velocity + bias
        return replace(sensors, angular_velocity=gyro, joint_positions=None, joint_velocities=None)

    rig = Rig("spider", actuation="position")
    for _ in range(8):
        assert rig.run(0.5, raw).body_rotation[2, 2] > math.cos(math.radians(2))
    assert abs(yaw_of(rig.controller.balance.body_rotation)) < 0.05


def test_a_slow_turn_is_no_bias():
    rig = Rig()
    rig.controller.set_gait("crawl")
    rig.controller.set_velocity(0.0, 0.0, 0.06)
    turned = yaw_of(rig.run(4).body_rotation)
    assert turned > 0.12
    assert yaw_of(rig.controller.balance.body_rotation) == pytest.approx(turned, abs=0.02)


def test_ground_that_tilts_slowly_is_no_bias():
    robot, rate = named_robot("quadruped"), 0.06
    balancer, to_imu = Balancer(robot, "none"), robot.T_body_imu.rotation.T
    for time in TICK * np.arange(1, 500):
        force = GRAVITY * np.array([0, math.sin(rate * time), math.cos(rate * time)])
        gyro = to_imu @ [rate, 0, 0]
        balancer.step(Sensors(time, robot.stance, 0 * robot.stance, gyro, to_imu @ force))
    assert balancer.state.angular_velocity[0] == pytest.approx(rate, abs=0.005)
