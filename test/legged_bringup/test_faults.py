"""The fault table of docs/hardware.md, through the real graph and the example driver.

The tests share one robot, until a damped stop in mid-stride happens to roll it over.
"""

import contextlib
import itertools
import math
import time

import pytest

from legged_model import load_robot
from support.hardware import Hardware

pytestmark = pytest.mark.ros

SPEED = 0.3  # m/s
LARGEST_JUMP = 0.2  # rad in a tick; the knee of a swinging leg moves about a third of it


@pytest.fixture(scope="module")
def upright_robot():
    robot = None

    def get():
        nonlocal robot
        if robot is None or robot.report["upright"] < 0.9:
            running.close()
            robot = running.enter_context(Hardware("quadruped"))
            robot.control = robot.launch("nodes:=balance")
            robot.planner = robot.launch("nodes:=gait")
        return robot

    with contextlib.ExitStack() as running:
        yield get


@pytest.fixture
def robot(upright_robot):
    """Walking."""
    upright_robot().fault("")
    upright_robot().run(1.0)  # a fall has ended by then
    shared = upright_robot()
    shared.stand_up()
    shared.until(lambda: shared.run(0.3, SPEED) > SPEED / 2, "it to walk")
    yield shared
    assert shared.report["unsound"] == 0
    assert shared.report["largest_jump"] < LARGEST_JUMP


@pytest.mark.parametrize("fault", ["IMU stops", "NaN", "joint missing"])
def test_a_failed_sensor_gives_a_damped_stop_within_100_ms(robot, fault):
    robot.fault(fault)
    robot.run(0.7, SPEED)
    assert robot.mode == "stopped" and 0 < robot.report["limp_after"] <= 0.1 + 1e-6
    robot.until(lambda: robot.says("stopped: stale sensors"))
    assert not robot.call("stand_up").success


def test_it_walks_on_when_time_jumps_back(robot):
    robot.fault("time jumps back")
    robot.run(1.0, SPEED)
    assert robot.run(0.5, SPEED) == pytest.approx(SPEED, rel=0.3)
    assert robot.mode == "active" and robot.is_up


def test_it_walks_on_after_the_simulator_pauses(robot):
    robot.fault("pause")
    later = time.monotonic() + 1.0
    robot.until(lambda: time.monotonic() > later)
    robot.fault("resume")
    assert robot.run(0.6, SPEED) == pytest.approx(SPEED, rel=0.3)
    assert robot.mode == "active" and robot.is_up


def test_a_flood_on_cmd_vel_meets_the_gentle_speed_limit(robot):
    wild = itertools.cycle([1e9, math.nan, -1e9, math.inf, 0.0, 5.0, -5.0])
    robot.run(0.6, lambda: next(wild), copies=200)
    robot.run(1.2, 1e9, copies=20)
    gentle = math.sqrt(0.05) * load_robot("quadruped").speed_scale
    assert robot.run(0.5, 1e9, copies=20) == pytest.approx(gentle, rel=0.25)
    assert robot.mode == "active" and robot.is_up


def test_without_balance_the_watchdog_damps_and_a_new_balance_is_passive(robot):
    robot.fault("balance is killed")
    robot.control.may_end = True
    robot.control.child("balance_node").kill()
    robot.until(lambda: robot.report["limp_after"] is not None, "the watchdog")
    robot.states.clear()
    robot.control = robot.launch("nodes:=balance")
    robot.until(lambda: len(robot.states) > 20, "a new balance")
    assert robot.run(0.5, SPEED) < 0.05 and robot.mode == "passive"
    robot.stand_up()
    robot.until(lambda: robot.run(0.3, SPEED) > SPEED / 2, "it to walk again")


def test_without_gait_it_comes_to_a_stand_and_ctrl_c_lies_it_down(robot):
    robot.planner.may_end = robot.control.may_end = True
    robot.planner.child("gait_node").kill()
    robot.until(lambda: robot.says("the plan is lost"))
    robot.run(1.5)
    assert robot.run(0.4) < 0.03 and all(robot.states[-1].contacts)
    assert robot.mode == "active" and robot.is_up

    robot.control.popen.terminate()
    robot.until(lambda: robot.control.has_ended, "the end")
    assert "lying_down" in {state.mode for state in robot.states}
    assert robot.report["height"] < 0.6 and robot.report["upright"] > 0.9
