import json
import resource

import pytest
from live_agreement import live_agreement
from log_samples import RECORDED, command
from rosbags.highlevel import AnyReader

from legged_logs.replay.keys import pressed
from legged_logs.replay.settings import NAMESPACE, PlayerSettings
from legged_model.errors import InputError
from legged_setup.interpreter import python_module
from support.graph import LEGGED, BalanceState, Probe, Simulation, seconds_of

pytestmark = pytest.mark.ros
NODES = "nodes:=simulator,gait,balance,robot_state_publisher,recorder"
FORWARD = (0.4, 0.0, 0.0)


def recorded(path):
    """The last stamp of the joints, and each topic's type hash, by a reader with no ROS."""
    with AnyReader([path]) as reader:
        last = {each.topic: (data, each.msgtype) for each, _, data in reader.messages()}
        messages = {topic: reader.deserialize(*each) for topic, each in last.items()}
        hashes = {each.topic: each.digest for each in reader.connections if each.topic in last}
    return seconds_of(messages["/joint_states"].header.stamp), hashes


@pytest.mark.slow
def test_the_bag_outlives_its_recorder_and_the_disk_and_the_robot_walks_on(tmp_path):
    killed, full = tmp_path / "killed", tmp_path / "full"
    with Simulation(f"record:={killed}", "recorder:=builtin", NODES) as sim:
        node = python_module("legged_logs.ros.recorder_node")
        second = sim.start(*node, "--ros-args", "-p", f"bag:={full}")
        for metadata in (killed / "metadata.yaml", full / "metadata.yaml"):
            sim.until(lambda file=metadata: file.exists() and "/joint_states" in file.read_text())
        sim.run(3.0, FORWARD)
        sim.graph.child("recorder_node").kill()
        ended_at, second.may_end = sim.time, True
        room = (full / "full.mcap").stat().st_size + 1000
        second.popen.rlimit(resource.RLIMIT_FSIZE, (room, room))
        while not second.has_ended:
            sim.run(0.1, FORWARD)
        assert sim.run(1.0, FORWARD)[0] > 0.3 and sim.is_up
        (message,) = second.output.splitlines()
        assert "recording stopped" in message and second.popen.returncode == 1
        plans = sim.node.get_publishers_info_by_topic("/gait/plan")[0]
    for path in (killed, full):
        last, hashes = recorded(path)
        assert last > ended_at - 1.0
        assert {"/robot_description", "/tf", "/tf_static", "/cmd_vel", "/imu/data"} <= set(hashes)
        assert hashes["/gait/plan"] == f"RIHS01_{bytes(plans.topic_type_hash.value).hex()}"
    found = json.loads(command("analyze", killed, "--json"))
    assert 0.25 < found["cost_of_transport"] < 0.5 and found["heat"] > 0
    agreement = live_agreement(killed)
    assert agreement.contacts > 0.9 and agreement.travel < 0.08
    assert agreement.zmp < 0.03 and agreement.capture_point < 0.03


def test_a_recording_never_overwrites(tmp_path):
    with pytest.raises(InputError, match="never overwrites"):
        command("up", "viewer:=none", f"record:={tmp_path}")


def test_a_replay_pauses_seeks_and_ends_and_publishes_no_command():
    with Probe(NAMESPACE) as probe:
        states = probe.listen(BalanceState, "balance/state")
        options = ("--viewer", "none", "--paused", "--start", "1", "--at-end", "exit")
        replay = probe.start(*LEGGED, "replay", str(RECORDED), *options)

        def shown():
            return seconds_of(states[-1].header.stamp) if states else 0.0

        with AnyReader([RECORDED]) as bag:
            start, length = bag.start_time * 1e-9, bag.duration * 1e-9
            assert {"/cmd_vel", "/joint_command"} <= set(bag.topics)
        probe.until(lambda: abs(shown() - start - 1) < 0.05, "the paused picture")
        for percent in (80.0, 20.0):
            assert probe.set_parameter("player", "position", percent).successful
            probe.until(lambda at=start + percent / 100 * length: abs(shown() - at) < 0.05)
        assert not probe.set_parameter("player", "speed", 0.0).successful
        published = probe.node.get_publisher_names_and_types_by_node("player", f"/{NAMESPACE}")
        topics = {name.removeprefix(f"/{NAMESPACE}/") for name, _ in published}
        drawn = {"balance/state", "markers", "robot_description", "tf", "tf_static", "clock"}
        assert topics - {"/rosout", "/parameter_events"} == drawn
        replay.may_end = True
        assert probe.set_parameter("player", "paused", False).successful
        probe.until(lambda: replay.has_ended, "the end")
        assert replay.popen.returncode == 0 and shown() > start + 0.8 * length


def test_keys_control_a_replay():
    after = pressed(PlayerSettings(position=50.0), b" \x1b[A\x1b[C\x1b[C\x1b[Dx", duration=100.0)
    assert after == PlayerSettings(paused=True, speed=2.0, position=55.0)
    assert pressed(after, b"\x1b[D" * 20, 100.0).position == 0
