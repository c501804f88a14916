"""The real rosbag2 reads our bags, and we read its."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support.graph import LEGGED, Probe, Simulation
from support.real_ros import needs, ros2

# isort: split
from std_msgs.msg import String

from legged_msgs.msg import BalanceState
from legged_ros.node import LATCHED

FIRST_RELEASE = Path(__file__).parents[1] / "legged_logs" / "data" / "trot"
FORWARD = (0.4, 0, 0)
pytestmark = [pytest.mark.ros, needs("ros2bag", "rosbag2_storage_mcap", "rosbag2_compression_zstd")]


def analysed(bag):
    return json.loads(subprocess.check_output([*LEGGED, "analyze", bag, "--json"]))


def assert_plays(bag):
    with Probe() as probe:
        info = ros2(probe, "bag", "info", bag)
        count = int(re.search(r"/balance/state .*Count: (\d+)", info)[1])
        states = probe.listen(BalanceState, "balance/state", 1000)
        description = probe.listen(String, "robot_description", LATCHED)
        ros2(probe, "bag", "play", bag, "--delay", "3")
        assert len(states) >= 0.9 * count > 30 and "<robot" in description[0].data


def test_it_plays_a_bag_of_the_first_release():
    assert_plays(FIRST_RELEASE)


@pytest.mark.parametrize("killed", [False, True])
def test_it_plays_what_the_built_in_recorder_wrote(killed, tmp_path):
    with Simulation(f"record:={tmp_path / 'run'}", "recorder:=builtin") as sim:
        metadata = tmp_path / "run" / "metadata.yaml"
        sim.until(lambda: metadata.exists() and "/robot_description" in metadata.read_text())
        sim.run(2.0, FORWARD)
        if killed:
            sim.graph.child("recorder_node").kill()
        assert sim.graph.interrupt() == 0
    assert_plays(tmp_path / "run")


def test_a_recording_on_the_wall_clock_is_analysed(tmp_path):
    """With a namespace, as on a real robot, the recorder has no /clock."""
    with Simulation(f"record:={tmp_path / 'run'}", "tf:=namespaced", namespace="rex") as sim:
        topics = ("joint_states", "imu/data", "robot_description")
        sim.until(lambda: all(f"topic '/rex/{each}'" in sim.graph.output for each in topics))
        sim.run(4.0, FORWARD)
        assert sim.graph.interrupt() == 0
    assert analysed(tmp_path / "run")["distance"] > 1.2


# With its default queue, the compressor drops messages.
SPLIT = "-d 1 --compression-queue-size 0 --compression-format zstd --compression-mode"


@pytest.mark.parametrize(
    ("options", "killed"),
    [
        ("--storage mcap", False),
        ("--storage mcap --storage-preset-profile zstd_fast", False),
        (f"--storage mcap {SPLIT} file", True),
        (f"--storage mcap {SPLIT} message", True),
        (f"--storage sqlite3 {SPLIT} file", True),
        ("--storage sqlite3 --storage-preset-profile resilient", True),
    ],
)
def test_analyze_reads_what_it_wrote(options, killed, tmp_path):
    bag = tmp_path / "run"
    with Simulation() as sim:
        words = ("bag", "record", "-a", "--use-sim-time", "--output", str(bag), *options.split())
        recorder = sim.start("ros2", *words, stdin=subprocess.DEVNULL)
        topics = ("/joint_states", "/imu/data", "/robot_description")
        sim.until(
            lambda: all(f"Subscribed to topic '{each}'" in recorder.output for each in topics)
        )
        sim.run(4.5, FORWARD)
        recorder.may_end = True
        recorder.popen.kill() if killed else recorder.popen.terminate()
        recorder.popen.wait(60)
    found = analysed(bag)
    assert found["gait"] == "trot" and found["duration"] > 3.4 and found["distance"] > 1.0
