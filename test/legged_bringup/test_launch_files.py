"""The launch files, under ROS's own `launch`."""

import sys
from pathlib import Path

import pytest

pytest.importorskip("launch_ros", reason="ROS's launch has no wheel: source a ROS 2 to run these")

from support.graph import Probe

# isort: split
from launch.launch_description_sources import get_launch_description_from_python_launch_file
from nav_msgs.msg import Odometry
from std_msgs.msg import String

from legged_bringup.graph import ARGUMENTS
from legged_model import load_robot
from legged_model.ros.node import LATCHED

FOLDER = Path(__file__).parents[2] / "legged_bringup" / "launch"
# What `ros2 launch FILE NAME:=VALUE...` does.
LAUNCHER = """
import sys, launch
service = launch.LaunchService(noninteractive=True)
arguments = [word.split(":=") for word in sys.argv[2:]]
source = launch.launch_description_sources.AnyLaunchDescriptionSource(sys.argv[1])
include = launch.actions.IncludeLaunchDescription(source, launch_arguments=arguments)
service.include_launch_description(launch.LaunchDescription([include]))
sys.exit(service.run())
"""


@pytest.mark.parametrize("name", ["bringup", "quadruped", "biped", "spider"])
def test_each_file_declares_every_argument_and_opens_rviz(name):
    description = get_launch_description_from_python_launch_file(f"{FOLDER}/{name}.launch.py")
    defaults = {a.name: a.default_value[0].text for a in description.get_launch_arguments()}
    assert defaults.keys() == ARGUMENTS.keys()
    assert (defaults["robot"], defaults["viewer"]) == (name.replace("bringup", "quadruped"), "rviz")


@pytest.mark.ros
def test_launch_runs_the_graph_and_a_node_that_dies_ends_it():
    with Probe("bob") as probe:
        arguments = (f"{FOLDER}/biped.launch.py", "viewer:=none", "namespace:=bob")
        launcher = probe.start(sys.executable, "-c", LAUNCHER, *arguments)
        odometry = probe.listen(Odometry, "odom")
        description = probe.listen(String, "robot_description", LATCHED)
        probe.until(lambda: len(odometry) > 25 and description)
        assert description[-1].data == load_robot("biped").urdf
        assert odometry[-1].header.frame_id == "bob/odom"
        nodes, launcher.may_end = launcher.popen.children(), True
        launcher.child("markers_node").kill()
        launcher.popen.wait(60)
        assert not any(node.is_running() for node in nodes)
