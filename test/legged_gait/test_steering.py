"""A live cmd_vel wins over a goal."""

import pytest

from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.ros.steering import Steering
from legged_model import InputError, load_robot

STILL = (0.0, 0.0, 0.0)


class Driven:
    def __init__(self, timeout=0.5):
        self._generator, self._time, self._timeout = (
            GaitGenerator(load_robot("quadruped")),
            0.0,
            timeout,
        )
        self.steering = Steering(self._generator)

    def run(self, seconds, velocity=None):
        """Gives the last plan's forward speed."""
        for _ in range(round(seconds / PLAN_PERIOD)):
            if velocity:
                self.steering.drive(*velocity)
            self._time += PLAN_PERIOD
            self.steering.advance(PLAN_PERIOD, self._timeout)
            plan = self._generator.update(self._time, None)
        return plan.velocity[0]


def test_a_velocity_of_zero_ends_a_goal():
    robot = Driven()
    robot.steering.go_to(5.0, 0.0, 0.0)
    assert robot.run(1.5) > 0.2
    robot.run(PLAN_PERIOD, STILL)
    assert robot.run(2.0) == 0


def test_a_goal_neither_interrupts_a_driver_nor_lies_in_wait():
    robot = Driven()
    robot.run(0.2, STILL)
    robot.steering.go_to(5.0, 0.0, 0.0)
    assert [robot.run(0.2, STILL) for _ in range(5)] == [0] * 5
    assert robot.run(2.0) == 0


@pytest.mark.parametrize("timeout", [0.1, 60.0])
def test_a_goal_just_after_a_drivers_last_word_is_walked(timeout):
    robot = Driven(timeout)
    robot.run(0.1, STILL)
    robot.steering.go_to(5.0, 0.0, 0.0)
    assert robot.run(2.0) > 0.2


def test_a_stop_just_after_a_goal_holds():
    robot = Driven()
    robot.steering.go_to(5.0, 0.0, 0.0)
    robot.run(PLAN_PERIOD, STILL)
    assert robot.run(2.0) == 0


def test_a_bad_goal_is_refused_when_it_comes():
    with pytest.raises(InputError, match="within"):
        Driven().steering.go_to(1e12, 0.0, 0.0)
