"""Bags of the first release, and one with only sensors, have their history read too."""

from pathlib import Path

import pytest
from rosbags import rosbag2
from rosbags.highlevel import AnyReader

from legged_model import load_robot

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

from legged_cockpit.ros.recording import Recording

TESTS = Path(__file__).parents[1]
TROT, RELEASED = TESTS / "legged_logs" / "data" / "trot", TESTS / "released" / "data" / "bag"


def history_of(bag):
    recording = Recording(bag, load_robot("quadruped"), None, None)
    while not recording.is_read:
        recording.read_on(0.01)
    summary = recording.summary()
    assert summary["read"] == summary["duration"] and summary["marks"] == []
    return recording.timeline.newest.moments


def test_old_bags_have_every_state_and_say_that_they_have_no_efforts():
    assert len(history_of(RELEASED)) == 42
    moments = history_of(TROT)
    assert len(moments) == 105 and moments[-1].steps >= 12
    assert "no efforts" in moments[-1].effort["missing"]


def test_a_bag_with_only_sensors_has_the_steps_and_speed_of_the_whole_one(tmp_path):
    with AnyReader([TROT]) as whole, rosbag2.Writer(tmp_path / "sensors", version=8) as bag:
        kept = [each for each in whole.connections if each.topic in ("/imu/data", "/joint_states")]
        topics = {
            each.id: bag.add_connection(each.topic, each.msgtype, typestore=whole.typestore)
            for each in kept
        }
        for connection, time, data in whole.messages(kept):
            bag.write(topics[connection.id], time, data)
    found, expected = history_of(tmp_path / "sensors")[-1], history_of(TROT)[-1]
    assert found.steps == pytest.approx(expected.steps, abs=2)
    assert found.speed == pytest.approx(expected.speed, rel=0.15)
