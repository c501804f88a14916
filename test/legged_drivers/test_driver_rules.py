"""The rules that all buses share, with motors that take torques."""

import numpy as np
import pytest

from legged_drivers.bus import Bus, Reading
from legged_drivers.driver import Driver
from legged_drivers.settings import DriverSettings
from legged_model import load_robot

TICK = 0.004


class Motors(Bus):
    takes_torque = True

    def __init__(self, robot):
        self.names = self.labels = robot.joint_names
        self.angles, self.written, self.rival = robot.stance + 0.3, [], ""

    def read(self):
        return Reading(self.angles, 0 * self.angles)

    def engage(self):
        return self.angles

    def write(self, rows):
        self.written.append(rows)

    def obstacle(self):
        return self.rival


class Run:
    def __init__(self, name="quadruped", **settings):
        self.robot = robot = load_robot(name)
        self.bus, self.now = Motors(robot), 0.0
        self.driver = Driver(robot, self.bus, DriverSettings(**settings))
        self.stiff = np.array([robot.stance, 0 * robot.kp, 0 * robot.kp + 1, robot.kp, robot.kd])

    def modes(self, *modes):
        for mode in modes:
            self.driver.follow_mode(mode)
            self.wait(TICK, self.stiff)

    def wait(self, seconds, command=None):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.driver.tick(self.now)
            if command is not None:
                self.driver.command(command, self.now)

    @property
    def is_damped(self):
        rows = self.bus.written[-1]
        return not rows[1:4].any() and (rows[4] > 0).all()


@pytest.fixture
def run():
    run = Run()
    run.modes("passive", "standing_up", "active")
    return run


def test_the_first_target_is_where_the_joint_is(run):
    assert run.bus.written[0][0] == pytest.approx(run.bus.angles, abs=0.02)
    assert run.bus.written[-1][3].all() and run.driver.fault == ""


def test_the_watchdog_damps_then_forgives_a_short_stall_but_not_a_long_one(run):
    run.wait(0.06)
    assert not run.is_damped
    run.wait(0.03)
    assert run.is_damped and "no command comes" in run.driver.problem and not run.driver.fault
    run.wait(0.02, run.stiff)
    assert not run.is_damped and not run.driver.problem
    run.wait(0.4)
    run.wait(0.02, run.stiff)
    assert run.is_damped and "no command comes" in run.driver.fault


def test_a_stall_of_the_driver_itself_is_not_blamed_on_balance(run):
    run.now += 1.0
    run.wait(TICK)
    assert not run.is_damped and not run.driver.problem


def test_a_wild_command_is_held_to_the_limits(run):
    limits = run.robot.limits
    run.wait(TICK, np.full_like(run.stiff, 1e6))
    expected = (limits.upper, limits.velocity, limits.effort, run.robot.max_kp, run.robot.max_kd)
    assert run.bus.written[-1] == pytest.approx(np.array(expected))
    run.wait(TICK, np.full_like(run.stiff, -1e6))
    assert not run.bus.written[-1][3:].any()


@pytest.mark.parametrize("modes", [("active",), ("standing_up",), ("passive", "active")])
def test_a_driver_that_joins_a_moving_balance_moves_nothing_and_stops_it(modes):
    run = Run()
    run.modes(*modes)
    assert not run.bus.written and "did not see the robot stand up" in run.driver.fault


def test_nothing_is_sent_beside_another_controller(run):
    run.bus.rival, run.bus.written = "the maker's", []
    run.modes("active", "stopped", "passive", "standing_up")
    run.driver.close()
    assert not run.bus.written and run.driver.fault == "the maker's"


def test_a_watching_driver_never_writes():
    run = Run(watch_only=True)
    run.modes("passive", "standing_up", "active")
    run.driver.close()
    assert not run.bus.written and not run.driver.problem


@pytest.mark.parametrize(("name", "is_a_fault"), [("quadruped", False), ("biped", True)])
def test_a_resting_robot_that_loses_balance_is_damped_and_only_a_biped_minds(name, is_a_fault):
    run = Run(name)
    run.modes("passive", "standing_up", "active", "lying_down", "passive")
    assert not run.is_damped
    run.wait(0.5)
    assert run.is_damped and bool(run.driver.problem) == is_a_fault


def test_closing_leaves_the_motors_damped(run):
    run.driver.close()
    assert run.is_damped


def test_a_robot_that_fell_is_driven_again_as_it_gets_up(run):
    run.modes("stopped")
    run.bus.angles = run.robot.stance + 0.5
    run.modes("getting_up")
    before = run.bus.written[-1][0]
    run.wait(TICK, run.stiff)
    assert before == pytest.approx(run.bus.angles, abs=0.05) and run.driver.is_moving
    assert before - run.bus.written[-1][0] == pytest.approx(5 * TICK)
    run.modes("active")
    assert run.driver.fault == "" and not run.is_damped
