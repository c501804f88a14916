"""The graph over a link that can be cut, and two robots side by side."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.graph import LEGGED, Probe

pytestmark = [pytest.mark.ros, pytest.mark.slow]

# Prints the robot's own state, from inside its network.
WATCHER = """
import json, rclpy
from legged_msgs.msg import BalanceState
def show(s):
    time = s.header.stamp.sec + 1e-9 * s.header.stamp.nanosec
    print(json.dumps([time, s.mode, all(s.contacts), s.com.x, s.com_velocity.x]), flush=True)
rclpy.init()
node = rclpy.create_node("watcher")
node.create_subscription(BalanceState, "balance/state", show, 1)
rclpy.spin(node)
"""


class Machine:
    """A network namespace, which lasts as long as the process that holds it."""

    def __init__(self, probe):
        self.pid = probe.start("unshare", "--net", "sleep", "600").popen.pid
        probe.until(lambda: _network(self.pid) != _network(os.getpid()))
        self.enter = ["nsenter", "--target", str(self.pid), "--net"]
        self.ip("link set lo up")

    def ip(self, words):
        subprocess.run([*self.enter, "ip", *words.split()], check=True)


def _network(pid):
    return Path(f"/proc/{pid}/ns/net").readlink()


def test_it_walks_across_two_networks_and_stands_when_the_link_is_cut():
    trial = "unshare --net ip link add left type veth peer name right && nsenter --version"
    if subprocess.run(trial, shell=True, capture_output=True).returncode:
        pytest.skip("needs the right to make network namespaces, and iproute2")
    with Probe() as probe:
        robot, laptop = Machine(probe), Machine(probe)
        robot.ip(f"link add wire type veth peer name wire netns {laptop.pid}")
        for number, machine in enumerate((robot, laptop), 1):
            machine.ip(f"address add 192.0.2.{number}/24 dev wire")
            machine.ip("link set wire up")
            machine.ip("route add default dev wire")
        # Shared memory would go round the wire.
        probe.environment |= {
            "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4",
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        }
        up = [*LEGGED, "up", "viewer:=none", "discovery:=subnet"]
        probe.start(*robot.enter, *up, "nodes:=simulator,balance")
        probe.start(*laptop.enter, *up, "nodes:=gait,markers")
        drive = "drive --discovery subnet --velocity 0.4 0 0 --seconds 600 --wait 600"
        probe.start(*laptop.enter, *LEGGED, *drive.split())
        watcher = probe.start(*robot.enter, sys.executable, "-c", WATCHER)

        def states():
            return [json.loads(line) for line in watcher.output.split("\n")[:-1] if line[0] == "["]

        probe.until(lambda: states() and states()[-1][3] > 0.4, "it to walk")
        laptop.ip("link set wire down")
        cut_at, *_, speed = states()[-1]
        probe.until(lambda: states()[-1][0] > cut_at + 2.5, "time to pass")
        assert speed > 0.25 and {mode for _, mode, *_ in states()} == {"active"}
        assert all(stands and abs(speed) < 0.05 for _, _, stands, _, speed in states()[-20:])


def test_two_robots_share_no_topic_and_no_frame():
    from geometry_msgs.msg import Twist
    from nav_msgs.msg import Odometry
    from tf2_msgs.msg import TFMessage

    with Probe() as probe:
        truths, transforms = {}, probe.listen(TFMessage, "/tf")
        for name in ("left", "right"):
            probe.up("sim:=kinematic", f"namespace:={name}", "nodes:=simulator,gait,balance")
            truths[name] = probe.listen(Odometry, f"/{name}/ground_truth")
        probe.until(lambda: all(len(each) > 10 for each in truths.values()), "both robots")
        twist = Twist()
        twist.linear.x = 0.4
        while truths["left"][-1].pose.pose.position.x < 0.3:
            probe.publish("/left/cmd_vel", twist)
            last = truths["left"][-1]
            probe.until(lambda last=last: truths["left"][-1] is not last)
        assert abs(truths["right"][-1].pose.pose.position.x) < 0.05

        topics = {name for name, _ in probe.node.get_topic_names_and_types()}
        shared = {name for name in topics if not name.startswith(("/left/", "/right/"))}
        assert shared <= {"/tf", "/tf_static", "/diagnostics", "/rosout", "/parameter_events"}
        edges = {(t.header.frame_id, t.child_frame_id) for m in transforms for t in m.transforms}
        owners = {(parent.split("/")[0], child.split("/")[0]) for parent, child in edges}
        assert owners == {("left", "left"), ("right", "right")}
