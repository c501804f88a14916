"""The launch files, under the real `ros2 launch`."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support.graph import LEGGED, Probe, Simulation
from support.real_ros import launch, needs, ros2

# isort: split
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from legged_bringup.graph import ARGUMENTS
from legged_bringup.graph.viewers import SCREEN_VARIABLES
from legged_model import load_robot
from legged_ros.node import LATCHED

ROOT = Path(__file__).parents[2]
pytestmark = [pytest.mark.ros, needs("ros2launch")]


@pytest.mark.parametrize("name", ["bringup", "quadruped", "biped", "spider", "nav2"])
def test_each_file_declares_every_argument_and_opens_rviz(name):
    shown = subprocess.check_output(launch(f"{name}.launch.py", "--show-args"), text=True)
    defaults = dict(re.findall(r"'(\w+)':\n.*\n\s*\(default: '(.*)'\)", shown))
    assert defaults.keys() == ARGUMENTS.keys()
    robot = "quadruped" if name in ("bringup", "nav2") else name
    assert (defaults["robot"], defaults["viewer"]) == (robot, "rviz")


def test_a_misspelt_robot_gets_the_message_and_the_status_of_legged_up():
    commands = (launch("bringup.launch.py"), (*LEGGED, "up"))
    theirs, ours = (
        subprocess.run([*each, "robot:=quadrupd"], capture_output=True, text=True)
        for each in commands
    )
    assert (theirs.returncode, theirs.stderr) == (ours.returncode, ours.stderr)
    assert ours.returncode == 2 and "quadruped" in ours.stderr


def test_ctrl_c_while_the_nodes_start_prints_no_trace():
    with Probe() as probe:
        launcher = probe.start(*launch("spider.launch.py", "viewer:=none"))
        probe.until(lambda: "[markers-4]: process started" in launcher.output)
        probe.until(lambda: "numpy" in str(launcher.child("gait_node").memory_maps()))
        launcher.interrupt()
        assert "[gait-2] Traceback" not in launcher.output


def test_it_runs_with_no_screen_and_a_node_that_dies_ends_it(monkeypatch):
    for name in SCREEN_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    with Simulation(namespace="bob", command=launch("biped.launch.py")) as sim:
        assert "viewer:=web shows" in sim.graph.output
        description = sim.listen(String, "robot_description", LATCHED)
        assert sim.until(lambda: description)[-1].data == load_robot("biped").urdf
        assert sim.states[-1].header.frame_id == "bob/odom"
        nodes, sim.graph.may_end = sim.graph.popen.children(), True
        sim.graph.child("markers_node").kill()
        sim.graph.popen.wait(60)
        assert not any(node.is_running() for node in nodes)


@needs("legged_bringup")
def test_the_manuals_launch_file_includes_two_robots(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/ros.md").read_text(), re.DOTALL)
    (file := tmp_path / "pair.launch.py").write_text(code)
    with Probe() as probe:
        trees = {name: probe.listen(TFMessage, f"/{name}/tf") for name in ("rex", "webb")}
        launcher = probe.start(*launch(file))

        def frames(name):
            return {each.child_frame_id for message in trees[name] for each in message.transforms}

        for name, robot in (("rex", "quadruped"), ("webb", "spider")):
            moving = {"base_footprint", load_robot(robot).base_link}
            probe.until(lambda name=name, moving=moving: moving < frames(name))
        assert frames("rex") != frames("webb")
        assert launcher.interrupt() == 0


def test_an_including_file_keeps_its_arguments_and_may_push_a_namespace(tmp_path):
    (file := tmp_path / "outer.launch.xml").write_text(f"""<launch>
      <arg name="namespace"/>
      <group>
        <push-ros-namespace namespace="$(var namespace)"/>
        <include file="{ROOT}/legged_bringup/launch/spider.launch.py"/>
        <log message="after: $(var params_file unset)"/>
      </group>
    </launch>""")
    with Simulation("viewer:=none", "sim:=kinematic", namespace="rex", command=launch(file)) as sim:
        assert "after: unset" in sim.graph.output and "--namespace rex " in sim.graph.output


@needs("robot_state_publisher", "ros2bag", "rosbag2_storage_mcap", "ros2topic")
def test_go2_walks_five_metres_on_ros2_topic_pub_while_a_bag_records(tmp_path):
    if not (go2 := ROOT.parent / "shared/makers/go2/go2.urdf").exists():
        pytest.skip("../shared/makers is absent")
    arguments = (f"robot:={go2}", "viewer:=none", f"record:={tmp_path / 'walk'}")
    with Simulation(*arguments, command=launch("bringup.launch.py")) as sim:
        assert sim.graph.child("lib/robot_state_publisher/") and sim.graph.child("bag record")
        sim.until(lambda: "Subscribed to topic '/joint_states'" in sim.graph.output)
        twist = ("/cmd_vel", "geometry_msgs/msg/Twist", "{linear: {x: 0.6}}")
        sim.start("ros2", "topic", "pub", "--rate", "10", *twist)
        sim.until(lambda: sim.position[0] > 5.2 or not sim.is_up, "5 m", patience=600)
        assert sim.is_up and sim.graph.interrupt() == 0
        assert "/robot_description" in ros2(sim, "bag", "info", tmp_path / "walk")
    found = subprocess.check_output([*LEGGED, "analyze", tmp_path / "walk", "--json"])
    assert json.loads(found)["distance"] > 4.8
