"""Who drives, and when the robot is stopped."""

import numpy as np
import pytest

from legged_cockpit.panels.driving import LOST, SILENCE, Driving
from legged_gait.gaits.selection import HORSE_FROUDE
from legged_gait.gaits.tables import available_gaits
from legged_gait.generator import GaitGenerator
from legged_gait.limits.legs import speed_limits
from legged_gait.ros.steering import Steering
from legged_model import load_robot

AHEAD, REST = (0.5, 0, 0), (0, 0, 0)


@pytest.fixture(scope="module")
def robot():
    return load_robot("quadruped")


@pytest.fixture
def driving(robot):
    return Driving(robot, available_gaits(robot))


def last_words(driving, now):
    return list(iter(lambda: _listed(driving.command(now)), None))


def _listed(velocity):
    return None if velocity is None else velocity.tolist()


def test_stages_fall_in_the_bands_of_their_gaits(robot, driving):
    froudes = [(stage.speed / robot.speed_scale) ** 2 for stage in driving.stages]
    assert [stage.name for stage in driving.stages] == ["walk", "trot", "gallop"]
    assert np.searchsorted(HORSE_FROUDE, froudes).tolist() == [0, 1, 3]


def test_other_robots_have_stages_within_their_limits():
    biped = load_robot("biped")
    speeds = [stage.speed for stage in Driving(biped, available_gaits(biped)).stages]
    assert 0 < speeds[0] < speeds[1] < speeds[2] < speed_limits(biped)[0]


def test_an_idle_page_leaves_cmd_vel_to_others(driving):
    driving.steer("a", REST, 0.0)
    driving.leave("a")
    assert driving.command(0.0) is None


def test_a_page_that_leaves_stops_the_robot(driving):
    driving.steer("a", AHEAD, 0.0)
    driving.steer("watcher", REST, 0.0)
    driving.leave("watcher")
    assert driving.command(0.1)[0] > 0
    driving.leave("a")
    words = last_words(driving, 0.2)
    assert words and not np.any(words)


def test_silence_stops_the_robot_and_a_long_one_needs_the_controls_at_rest(driving):
    driving.steer("a", AHEAD, 0.0)
    assert not driving.command(1.1 * SILENCE).any()
    driving.steer("a", AHEAD, 1.0)
    assert driving.command(1.0).any()
    assert np.allclose(last_words(driving, 1.1 + LOST), 0)
    driving.steer("a", AHEAD, 9.0)  # what was stuck in the network arrives
    assert driving.command(9.0) is None and driving.is_held("a")
    driving.steer("a", REST, 9.1)
    driving.steer("a", AHEAD, 9.2)
    assert driving.command(9.2).any()


def test_a_page_that_says_it_has_stalled_stops_the_robot_at_once(driving):
    driving.steer("a", AHEAD, 0.0)
    driving.miss("watcher", "busy", 0.1)
    assert driving.command(0.1).any()
    driving.miss("a", "busy", 0.1)
    assert not driving.command(0.1).any()
    driving.command(LOST)
    assert driving.interruption == ("busy", False)


def test_only_a_stop_that_nobody_asked_for_is_an_interruption(driving):
    driving.follow_goal("a", 0.0)
    driving.halt()
    assert driving.interruption is None
    driving.follow_goal("a", 1.0)
    driving.command(1.0 + 3 * SILENCE)
    assert driving.interruption == ("silent", True)
    driving.steer("a", REST, 3.0)
    assert driving.interruption
    driving.steer("a", AHEAD, 3.1)
    assert driving.interruption is None


def test_two_pages_do_not_fight(driving):
    driving.steer("a", AHEAD, 0.0)
    driving.steer("b", (0, 0, 1), 0.1)
    driving.steer("a", AHEAD, 0.2)
    assert driving.command(0.2)[0] == 0 < driving.command(0.2)[2]


@pytest.mark.parametrize("how", ["closed", "silent"])
def test_a_goal_is_given_up_with_its_page(robot, driving, how):
    generator = GaitGenerator(robot)
    generator.update(-0.02, None)
    generator.set_goal(5.0, 0.0)
    driving.follow_goal("a", 0.0)
    assert driving.command(0.1) is None
    assert generator.update(0.0, None).status.startswith("walking")
    if how == "closed":
        driving.leave("a")
    words = last_words(driving, 0.2 if how == "closed" else 5.0)
    for velocity in words:
        Steering(generator).drive(*velocity)
    assert generator.update(0.02, None).status == ""
    assert words[-1] == [0, 0, 0]
