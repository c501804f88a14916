"""The node with no simulator and no services, as beside a replay: topics are enough."""

import contextlib
import json
import re

import numpy as np
import pytest
from websockets.sync.client import connect

from support.graph import Probe

from geometry_msgs.msg import Point  # isort: skip (`support.graph` skips where there is no ROS)
from sensor_msgs.msg import JointState  # isort: skip
from legged_model import load_robot
from legged_setup.interpreter import python_module

from legged_msgs.msg import BalanceState  # isort: skip
from legged_ros.conversions import stamp_of  # isort: skip

pytestmark = pytest.mark.ros

NODE = (*python_module("legged_cockpit.ros.cockpit_node"), "--ros-args", "-p")


def state(tick, lifted=False, joints=12):
    message = BalanceState(mode="active", strategy="ankle", joint_positions=[0.0] * joints)
    message.header.stamp.sec, message.com.z, message.com_velocity.x = tick, 0.3, 0.5
    message.feet = message.footholds = [Point()] * 4
    message.contacts = [not lifted, True, True, True]
    return message


@contextlib.contextmanager
def lone_cockpit():
    """The probe, a page's link, and a way to wait for a message on that."""
    with Probe() as probe:
        node = probe.start(*NODE, "port:=0")
        host = probe.until(lambda: re.search(r"http://(\S+)/\n", node.output), "an address")[1]
        probe.publisher(BalanceState, "balance/state")
        with connect(f"ws://{host}/link", origin=f"http://{host}", proxy=None) as link:

            def next_message(wanted):
                def arrived():
                    message = json.loads(link.recv(180))
                    return wanted(message) and message

                return probe.until(arrived, "a message")

            yield probe, link, next_message
        assert node.interrupt() == 0
        assert "dropped a message" in node.output and "Traceback" not in node.output


def test_it_watches_topics_drops_what_is_unsound_and_refuses_commands():
    with lone_cockpit() as (probe, link, next_message):
        assert next_message(lambda m: m["kind"] == "panel")["services"] == []
        ticks, unsound = iter(range(1, 10**6)), state(1)
        unsound.zmp.x = np.nan

        def has_walked(message):
            tick = next(ticks)
            for each in (state(1, joints=3), unsound, state(tick, lifted=tick % 2 == 1)):
                probe.publish("balance/state", each)
            return (message.get("steps") or 0) >= 3

        assert next_message(has_walked)["speed"] == pytest.approx(0.5, abs=0.01)
        link.send('{"kind": "call", "service": "emergency_stop"}')
        note = next_message(lambda m: m["kind"] == "note")
        assert (note["ok"], note["text"]) == (False, "no node offers emergency_stop now")

        robot, start = load_robot("quadruped"), next(ticks)
        tenths = iter(range(10 * start, 10**7))

        def effort_with(efforts, wanted):
            def has_come(message):
                walking = state(0)
                joints = JointState(name=robot.joint_names, velocity=[-2.0] * 12, effort=efforts)
                joints.header.stamp = walking.header.stamp = stamp_of(next(tenths) / 10)
                probe.publish("joint_states", joints)
                probe.publish("balance/state", walking)
                return message["kind"] == "effort" and wanted(message)

            return next_message(has_come)

        effort_with([], lambda m: "carries no efforts" in m.get("missing", ""))
        effort = effort_with([3.0] * 12, lambda m: m.get("power") == pytest.approx(12 * 3 * 2))
        assert effort["cost_of_transport"] == pytest.approx(72 / (robot.weight * 0.5), rel=0.15)
