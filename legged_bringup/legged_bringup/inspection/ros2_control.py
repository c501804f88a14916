"""What a robot needs to be driven through ros2_control: the controllers, and the URDF's block."""

import math
import xml.etree.ElementTree as ET
from typing import Any

import numpy as np
import yaml

from legged_balance.output.ros2_control.configuration import FORWARD, KEY, TRAJECTORY
from legged_balance.whole_body.gains import tracking_gains
from legged_model.description.publishing import published_tree
from legged_model.errors import check_known
from legged_model.robot import Robot
from legged_ros.release import is_before

KINDS = ("position", "effort", "forward")
SENSOR_RATE = 250  # Hz, that of `balance`
EFFORT_RATE = 1000  # Hz: with efforts, the controller closes the joints' PD loop
COMMAND_TIMEOUT = 0.1  # s, after which a trajectory controller holds the joints where they are
PRECISION = 1e-5  # of a limit, which is rounded outward
IMU_INTERFACES = {"orientation": "xyzw", "angular_velocity": "xyz", "linear_acceleration": "xyz"}
YAML_HEAD = """\
# Start this controller manager, then:
#   legged up sim:=none robot:=ROBOT controllers:=THIS_FILE imu_topic:=imu_broadcaster/imu
"""
NO_TIMEOUT = "# A forward controller has no command timeout: the driver must have a watchdog.\n"
XML_HEAD = "<!-- Put this in the URDF's <robot>, and name your own hardware plugin. -->\n"


def controllers_text(robot: Robot, kind: str, per_leg: bool) -> str:
    """YAML for the controller manager."""
    check_known("controller", kind, KINDS)
    driven = [joint for joint in robot.joint_names if joint not in robot.mimics + robot.external]
    groups = {"joint_controller": driven}
    if per_leg:
        groups = {
            f"leg_{n}_controller": [joint for joint in leg.joints if joint in driven]
            for n, leg in enumerate(robot.legs, 1)
        }
        in_legs = {joint for leg in robot.legs for joint in leg.joints}
        if others := [joint for joint in driven if joint not in in_legs]:
            groups["body_controller"] = others
    manager = {
        "update_rate": EFFORT_RATE if kind == "effort" else SENSOR_RATE,
        "joint_state_broadcaster": {"type": "joint_state_broadcaster/JointStateBroadcaster"},
        "imu_broadcaster": {"type": "imu_sensor_broadcaster/IMUSensorBroadcaster"},
        **{name: {"type": FORWARD if kind == "forward" else TRAJECTORY} for name in groups},
    }
    imu = {"sensor_name": "imu", "frame_id": robot.imu_link}
    nodes = {
        "controller_manager": manager,
        "joint_state_broadcaster": {"update_rate": SENSOR_RATE},
        "imu_broadcaster": {"update_rate": SENSOR_RATE, **imu},
        **{name: _controller(robot, kind, joints) for name, joints in groups.items()},
    }
    body = yaml.safe_dump({name: {KEY: values} for name, values in nodes.items()}, sort_keys=False)
    return YAML_HEAD + NO_TIMEOUT * (kind == "forward") + body


def urdf_block(robot: Robot, kind: str) -> str:
    """With ros2_control's mock for hardware, which moves nothing."""
    block = ET.Element("ros2_control", name=robot.name, type="system")
    ET.SubElement(ET.SubElement(block, "hardware"), "plugin").text = "mock_components/GenericSystem"
    limits, interface = robot.limits, "effort" if kind == "effort" else "position"
    ends = robot.to_servo_angles(np.array([limits.lower, limits.upper]))
    ranges = (-limits.effort, limits.effort) if kind == "effort" else (ends.min(0), ends.max(0))
    for name, angle, low, high in zip(
        robot.joint_names, robot.to_servo_angles(robot.stance), *ranges
    ):
        joint = ET.SubElement(block, "joint", name=name)
        if name not in robot.mimics:
            command = ET.SubElement(joint, "command_interface", name=interface)
            _parameter(command, "min", math.floor(low / PRECISION) * PRECISION)
            _parameter(command, "max", math.ceil(high / PRECISION) * PRECISION)
        elif is_before("jazzy"):  # from then on, it reads the URDF's <mimic> itself
            joints = published_tree(robot).findall("joint")
            (mimic,) = (j.findall("mimic")[0] for j in joints if j.get("name") == name)
            ET.SubElement(joint, "param", name="mimic").text = mimic.get("joint")
            ET.SubElement(joint, "param", name="multiplier").text = mimic.get("multiplier", "1")
        # Its limiter takes the URDF's <limit> for servo angles, and deactivates the controller of
        # a joint that rests on its hard stop. `balance` keeps every command within the limits.
        ET.SubElement(joint, "limits", enable="false")
        _parameter(ET.SubElement(joint, "state_interface", name="position"), "initial_value", angle)
        ET.SubElement(joint, "state_interface", name="velocity")
    imu = ET.SubElement(block, "sensor", name="imu")
    for quantity, axes in IMU_INTERFACES.items():
        for axis in axes:
            ET.SubElement(imu, "state_interface", name=f"{quantity}.{axis}")
    ET.indent(block)
    return XML_HEAD + ET.tostring(block, encoding="unicode") + "\n"


def _parameter(parent: ET.Element, name: str, value: float) -> None:
    ET.SubElement(parent, "param", name=name).text = f"{value:.12g}"


def _controller(robot: Robot, kind: str, joints: list[str]) -> dict[str, Any]:
    if kind == "forward":
        return {"joints": joints, "interface_name": "position"}
    values: dict[str, Any] = {
        "joints": joints,
        "command_interfaces": [kind],
        "state_interfaces": ["position", "velocity"],
        "cmd_timeout": COMMAND_TIMEOUT,
    }
    if kind == "effort":
        # A swinging leg's own gains leave the least to be folded into the effort.
        gains = dict(zip(robot.joint_names, zip(*tracking_gains(robot))))
        values["gains"] = {
            joint: {name: float(f"{gain:.4g}") for name, gain in zip("pd", gains[joint])}
            for joint in joints
        }
    return values
