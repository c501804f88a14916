"""The herd of `examples/`."""

import dataclasses
import re
import sys
import urllib.request

import numpy as np
import pytest

from legged_bench.trials import laboratory
from legged_bench.trials.laboratory import GAP, HERD, SPREAD, UP, WAY, example, least_gap
from legged_model import load_robot
from legged_model.terrain import Terrain
from legged_sim import make_simulator

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry

from legged_ros.conversions import seconds_of
from support.graph import Probe

STILL, NONE = np.array([[1.0, 0.0]]), np.zeros((0, 3))


def test_each_rule_steers_as_it_should():
    wish = example("flocking").reynolds
    assert wish(np.array([[0, 50.0]]), STILL, NONE).tolist() == [1, 0]  # out of sight
    assert wish(np.array([[0, 8.0]]), STILL, NONE)[1] > 0.5  # cohesion
    assert wish(np.array([[0, 2.5]]), STILL, NONE)[1] < -0.5  # separation
    beside, veering = np.array([[0, 6.0], [0, -6.0]]), np.array([[1, 0.5], [1, 0.5]])
    assert wish(beside, veering, NONE)[1] > 0.1  # alignment
    assert abs(wish(np.array([[0, 50.0]]), STILL, np.array([[3.5, 0, 1]]))[1]) > 0.2  # a boulder


def test_a_collision_is_judged_by_the_outline_and_not_by_a_circle():
    robot = load_robot("quadruped")
    first = make_simulator("kinematic", robot).truth()

    def gap(x, y):
        moved = first.body_position + np.array([x, y, 0])
        return least_gap(robot, [first, dataclasses.replace(first, body_position=moved)])

    assert gap(0.5, 0) < 0 < gap(0, 0.5)  # it is longer than it is wide
    assert gap(2, 0) - gap(1, 0) == pytest.approx(1)


@pytest.mark.ros
@pytest.mark.slow
def test_eight_robots_cross_the_field_together_and_none_touches_another(monkeypatch):
    with Probe() as probe:
        monkeypatch.setenv("ROS_DOMAIN_ID", probe.environment["ROS_DOMAIN_ID"])
        found = laboratory.herd("quadruped", 8, 60.0, 0)
    assert found[UP] and found[GAP] > 0.1 and found[WAY] > 15 and found[SPREAD] < 4


@pytest.mark.ros
def test_a_herd_that_has_ended_leaves_no_node_behind(monkeypatch):
    with Probe() as probe:
        monkeypatch.setenv("ROS_DOMAIN_ID", probe.environment["ROS_DOMAIN_ID"])
        ticks = example("animals").herd(load_robot("quadruped"), Terrain(), 2)
        next(ticks)
        probe.until(lambda: len(probe.node.get_node_names()) == 4, "the herd's three nodes")
        ticks.close()
        probe.until(lambda: probe.node.get_node_names() == ["probe"], "them to leave", 30)


@pytest.mark.ros
def test_one_command_shows_a_herd_and_a_user_can_drive_one_of_them():
    with Probe("herd") as probe:
        herd = probe.start(sys.executable, HERD, "--count", "3", "--port", "0")
        own, other = (probe.listen(Odometry, f"robot{n}/ground_truth") for n in (0, 1))
        told = probe.listen(Twist, "robot1/cmd_vel")
        probe.until(lambda: own and other and told, "the herd")
        with urllib.request.urlopen(re.search(r"Watch at (\S+)", herd.output)[1]) as page:
            assert b"<html" in page.read()
        back = Twist()
        back.linear.x = -0.3

        def goes_back():
            probe.publish("robot0/cmd_vel", back)
            return own[-1].twist.twist.linear.x < -0.25

        probe.until(goes_back, "robot0 to obey")
        silent_from = seconds_of(own[-1].header.stamp)
        probe.until(lambda: seconds_of(own[-1].header.stamp) > silent_from + 3)
        probe.until(lambda: abs(own[-1].twist.twist.linear.x) < 0.02, "robot0 to stop")
        assert other[-1].pose.pose.position != other[0].pose.pose.position
        assert herd.interrupt() == 130 and "Traceback" not in herd.output
