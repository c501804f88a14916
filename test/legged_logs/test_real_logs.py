"""What real robots do to the estimator: legs bend, impacts are missed, and logs begin anywhere."""

import functools
from dataclasses import replace

import numpy as np
import pinocchio as pin
import pytest
from log_samples import analysed, robot_called, trot, walk

from legged_balance import Controller
from legged_bench.trials import logs as figures
from legged_bench.trials.robots import robot_file
from legged_logs.reading import open_log
from legged_sim import Conditions, make_simulator

needs_go1 = pytest.mark.skipif(not figures.GO1.is_dir(), reason="the Go1's log is not in ../shared")


@functools.cache
def square():
    with open_log(figures.GO1 / "square.csv", str(robot_file("Go1"))) as log:
        return log.robot, list(log.entries())


def between(readings, start, end):
    return [each for each in readings if start <= each.time - readings[0].time < end]


def heights(robot, readings):
    found = []
    findings = analysed(robot, readings, lambda it: found.append(it.state.com[2]))
    return findings, np.array(found)


def pitched(readings, angle):
    turn = pin.rpy.rpyToMatrix(0.0, angle, 0.0)
    return [
        replace(
            each,
            angular_velocity=turn @ each.angular_velocity,
            linear_acceleration=turn @ each.linear_acceleration,
        )
        for each in readings
    ]


@needs_go1
def test_the_go1_rises_trots_a_square_and_lies_down():
    found = figures.go1(0)
    assert found["distance, over motion capture's"] == pytest.approx(1, abs=0.03)
    assert found["rises by (m)"] == pytest.approx(0.13, abs=0.03)
    assert found["lies down by (m)"] == pytest.approx(0.20, abs=0.03)
    assert found["band of its height in the trot (m)"] < 0.08
    assert found["slips"] == found["falls"] == found["gaits other than the trot"] == 0


@needs_go1
def test_a_crooked_imu_does_not_sink_the_go1():
    robot, readings = square()
    assert np.ptp(heights(robot, pitched(between(readings, 2, 12), -0.02))[1]) < 0.08


@needs_go1
@pytest.mark.parametrize("start", [4.75, 5.0, 9.5])
def test_a_log_of_positions_alone_may_begin_in_mid_stride(start):
    robot, readings = square()
    findings = analysed(robot, between(readings, start, start + 1.2))
    assert findings.odometer.distance == pytest.approx(1.2, abs=0.15)
    assert not findings.slips


@pytest.mark.parametrize("missed", [-0.7, 0.7])
def test_the_feet_are_found_again_after_an_impact_that_the_imu_missed(missed):
    robot, readings, _ = trot()
    readings = list(readings)
    force = readings[250].linear_acceleration + np.array([0, 0, missed / 0.004])
    readings[250] = replace(readings[250], linear_acceleration=force)
    assert np.ptp(heights(robot, readings)[1]) < 0.5 * robot.leg_length


@pytest.mark.parametrize(
    "ground", [{"conditions": Conditions(slope=6.0)}, {"terrain": "stairs"}], ids=["6°", "stairs"]
)
def test_a_robot_that_climbs_is_seen_to_climb(ground):
    robot, readings, truth = walk("quadruped", "trot", 0.07, 4.0, **ground)
    seen = heights(robot, [replace(each, joint_velocities=None) for each in readings])[1]
    climb = truth.com[-1, 2] - truth.com[0, 2]
    assert climb > 0.1 and seen[-1] - seen[0] == pytest.approx(climb, rel=0.25)


@pytest.mark.parametrize("limp", [False, True])
def test_to_collapse_is_a_fall_and_to_lie_down_is_not(limp):
    robot, readings = robot_called("quadruped"), []
    simulator, controller = make_simulator("mujoco", robot), Controller(robot)
    for tick in range(600):
        if tick == 50 and not limp:
            controller.lie_down()
        readings.append(simulator.sense())
        command = controller.step(readings[-1])
        if tick >= 50 and limp:
            command = replace(command, **dict.fromkeys(("efforts", "kp", "kd"), 0 * command.kp))
        simulator.advance(command)
    findings, seen = heights(robot, readings)
    assert seen[-1] < 0.45 * robot.com_height
    assert [fall.manner for fall in findings.falls] == ["collapsed"] * limp
