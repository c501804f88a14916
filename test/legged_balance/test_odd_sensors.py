"""Sensors that come late, have the wrong unit, or spin. In physics, with no ROS."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from legged_balance import Sensors
from legged_balance.sensing.validator import SensorValidator
from legged_bench.trials.robots import named_robot
from legged_model import load_robot
from legged_model.arrays import GRAVITY
from legged_model.kinematics.imu_frame import place_imu
from legged_model.numerics.rotations import yaw_of
from support.rig import Rig

LIDAR = """
<link name="lidar"><inertial><mass value="0.05"/>
  <inertia ixx="1e-4" iyy="1e-4" izz="1e-4" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="lidar_spin" type="continuous">
  <parent link="{base}"/><child link="lidar"/><origin xyz="0 0 0.1"/><axis xyz="0 0 1"/>
</joint></robot>"""


def test_odom_goes_on_when_the_imu_comes_up_late():
    rig = Rig(actuation="position")
    rig.controller.set_velocity(0.2, 0.0, 0.2)
    rig.run(4, lambda sensors: replace(sensors, angular_velocity=None, linear_acceleration=None))
    before = rig.controller.balance
    assert np.linalg.norm(before.body_position[:2]) > 0.3
    rig.run(0.008)
    after = rig.controller.balance
    assert after.body_position == pytest.approx(before.body_position, abs=0.02)
    assert yaw_of(after.body_rotation) == pytest.approx(yaw_of(before.body_rotation), abs=0.02)
    assert not rig.run(2).fallen and rig.controller.mode == "active"


@pytest.mark.parametrize(
    ("misread", "cause"),
    [
        (lambda force: force / GRAVITY, "its unit is g"),
        (lambda force: force - np.array([0, 0, GRAVITY]), "gravity has been removed"),
        (lambda force: force * 3.28, "its unit is wrong"),
        (lambda force: force * 16384 / GRAVITY, "SI units"),
    ],
)
def test_a_wrong_accelerometer_is_a_reason_not_to_stand_up(misread, cause):
    rig = Rig(given={"start": "passive"})
    rig.run(2.5, lambda it: replace(it, linear_acceleration=misread(it.linear_acceleration)))
    accepted, reason = rig.controller.stand_up()
    assert not accepted and cause in reason and rig.controller.mode == "passive"
    assert rig.says("warning")


def test_a_late_imu_in_the_wrong_unit_is_named_and_not_used():
    rig = Rig(speed=0.15, actuation="position")
    rig.run(1, lambda sensors: replace(sensors, angular_velocity=None, linear_acceleration=None))
    truth = rig.run(1, lambda it: replace(it, linear_acceleration=it.linear_acceleration / GRAVITY))
    assert not truth.fallen and rig.balancer.open_loop and "unit is g" in rig.says("warning")


def test_an_unsound_joint_age_does_not_hide_stale_joints():
    rig = Rig()
    rig.run(0.1, lambda sensors: replace(sensors, joint_age=float("nan")))
    rig.run(0.1, lambda sensors: replace(sensors, joint_positions=None))
    assert rig.controller.mode == "stopped"


@pytest.mark.parametrize("wraps", [False, True])
def test_it_walks_while_a_lidar_spins(tmp_path, wraps):
    plain = named_robot("quadruped")
    path = tmp_path / "scanner.urdf"
    path.write_text(plain.urdf.replace("</robot>", LIDAR.format(base=plain.base_link)))
    rig = Rig(load_robot(path), speed=0.4)
    lidar = np.array(rig.robot.joint_names) == "lidar_spin"

    def spin(sensors):
        angle = 60.0 * sensors.time
        positions = np.where(
            lidar, angle % (2 * np.pi) if wraps else angle, sensors.joint_positions
        )
        velocities = np.where(lidar, 60.0, sensors.joint_velocities)
        return replace(sensors, joint_positions=positions, joint_velocities=velocities)

    truth = rig.run(4, spin)
    assert rig.controller.mode == "active" and truth.com[0] > 1.2
    assert not (rig.command.kp[lidar] or rig.command.kd[lidar] or rig.command.efforts[lidar])


def test_with_no_gait_the_diagnostics_say_so_and_give_numbers():
    rig = Rig()
    rig.run(0.5, step=rig.balancer.step)
    found = {each.name: each for each in rig.balancer.diagnostics()}
    assert found["plan"].level == "warning" and "no plan has come" in found["plan"].message
    assert found["sensors"].values["rate (Hz)"] == pytest.approx(250)
    assert found["supervisor"].values["static_margin (m)"] > 0.05
    rig.run(0.1)
    rig.run(0.04, lambda sensors: Sensors(sensors.time), rig.balancer.step)
    found = {each.name: each for each in rig.balancer.diagnostics()}
    assert found["plan"].message == "following the plan: stand"
    assert 0.04 <= found["plan"].values["age (s)"] <= 0.06
    assert found["sensors"].values["age of angular_velocity (s)"] == pytest.approx(0.04)


@pytest.mark.parametrize("case", ["spider position", "quadruped impedance", "biped impedance"])
def test_no_kernel_is_compiled_or_loaded_once_a_robot_can_move(case):
    """In a new process, since this one has loaded them all."""
    program = Path(__file__).parents[1] / "support/late_kernels.py"
    assert subprocess.check_output([sys.executable, program, *case.split()], text=True) == "[]\n"


def test_an_imu_above_a_turning_waist_is_read_in_the_trunk_s_axes(tmp_path):
    torso = """<link name="torso"><inertial><mass value="1"/>
        <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial></link>
      <joint name="waist" type="revolute"><parent link="{}"/><child link="torso"/>
        <origin xyz="0 0 0.1"/><axis xyz="0 0 1"/>
        <limit lower="-2" upper="2" effort="9" velocity="9"/></joint></robot>"""
    plain, path = load_robot("quadruped"), tmp_path / "waisted.urdf"
    path.write_text(plain.urdf.replace("</robot>", torso.format(plain.base_link)))
    robot = load_robot(path)
    placed, validator = place_imu(robot, "torso"), SensorValidator(robot)
    validator.place_imu(placed.robot, placed.waist)
    is_waist = np.array([name == "waist" for name in robot.joint_names])
    turned = robot.stance + np.pi / 2 * is_waist  # so the IMU's x is the trunk's y
    sensors = Sensors(0.0, turned, 3.0 * is_waist, (0.5, 0, 3), (1, 0, 9.81))
    reading = validator.validate(sensors, None, 0.06)
    assert reading.angular_velocity == pytest.approx((0, 0.5, 0), abs=1e-6) and not placed.warning
    assert reading.specific_force == pytest.approx((0, 1, 9.81), abs=1e-6)
