"""A hobby robot behind the real controller manager, with the files that `legged inspect` writes."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from support.graph import LEGGED
from support.hardware import Hardware
from support.real_ros import needs, ros2

# isort: split
from std_msgs.msg import String

from legged_model import load_robot
from legged_ros.node import LATCHED

SHARED = Path(__file__).parents[3] / "shared" / "robots"
HARDWARE = "joint_state_topic_hardware_interface"
pytestmark = [
    pytest.mark.ros,
    needs("controller_manager", "joint_trajectory_controller", "joint_state_broadcaster", HARDWARE),
    pytest.mark.skipif(not SHARED.exists(), reason="../shared/robots is absent"),
]


def mirrored(name, folder):
    """A settings file in which the left legs' servos turn the other way, as they often do."""
    file = SHARED / name / f"{name}.urdf"
    left = [joint for leg in load_robot(file).legs if leg.side > 0 for joint in leg.joints]
    joints = {joint: {"direction": -1, "trim": 0.3} for joint in left}
    settings = {"version": 1, "description": str(file), "joints": joints}
    (folder / "robot.yaml").write_text(yaml.safe_dump(settings))
    return str(folder / "robot.yaml")


def description(robot, block_file):
    """As a user would put it together: the file's own URDF, and our block with their plugin."""
    tree, block = ElementTree.fromstring(robot.urdf), ElementTree.parse(block_file).getroot()
    block.find("hardware/plugin").text = f"{HARDWARE}/JointStateTopicSystem"
    block.remove(block.find("sensor"))  # that plugin has joints only
    tree[:] = [*(each for each in tree if each.tag != "ros2_control"), block]
    return ElementTree.tostring(tree, encoding="unicode")


@pytest.mark.parametrize(
    ("name", "options"), [("hexapod_ws", ["--per-leg"]), ("mini_pupper_2", [])]
)
def test_it_stands_up_and_walks_through_joint_trajectory_controller(name, options, tmp_path):
    settings, file = mirrored(name, tmp_path), tmp_path / "control.yaml"
    subprocess.check_output([*LEGGED, "inspect", settings, "--ros2-control", file, *options])
    model, controllers = load_robot(settings), yaml.safe_load(file.read_text()).keys()
    with Hardware(settings, file, mock="support.topic_robot") as robot:
        robot.environment["ROS_HOME"] = str(tmp_path)  # every spawner waits for one lock there
        text = String(data=description(model, file.with_suffix(".xml")))
        robot.node.create_publisher(String, "robot_description", LATCHED).publish(text)
        limits = ("-p", "use_sim_time:=true", "-p", "enforce_command_limits:=true")
        program = ("ros2", "run", "controller_manager", "ros2_control_node", "--ros-args")
        manager = robot.start(*program, "--params-file", str(file), *limits)
        robot.until(lambda: robot.node.count_subscribers("robot_joint_states"), "the hardware")
        robot.run(0.5)
        names = sorted(controllers - {"controller_manager", "imu_broadcaster"})
        ros2(robot, "run", "controller_manager", "spawner", *names, "--switch-timeout", "60")
        robot.launch("nodes:=gait,balance")
        robot.stand_up()
        speed = 0.1 * model.speed_scale
        robot.run(1.5, speed)
        reached = robot.run(4.0, speed)
        print(f"{name}: {reached:.3f} of {speed:.3f} m/s")
        assert reached == pytest.approx(speed, rel=0.3) and robot.is_up
        assert "[ERROR]" not in manager.output, manager.output
