"""What a URDF needs to be driven in a Gazebo that the user runs."""

import copy
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from legged_bringup.inspection.ros2_control import SENSOR_RATE, urdf_block
from legged_model.description.elements import MOMENTS
from legged_model.description.files import parse_xml
from legged_model.description.publishing import (
    locate_meshes,
    published_joints,
    published_tree,
)
from legged_model.robot import Robot
from legged_sim.gazebo.sdf import Element, add, add_system

IMU = "imu"  # gz_ros2_control finds Gazebo's sensor by the name in the <ros2_control> block
ROTOR = "_legged_rotor"  # ends the name of each link that we add
ROTOR_MASS = 1e-5  # of the robot's
DISC = 0.51  # a disc's inertia across its axis, over that along it; with any less SDF may refuse
COLOURS = ("ambient", "diffuse", "specular", "emissive")
RIVALS = re.compile(r"ros2?_control|Joint(Trajectory|Position)?Controller")  # they drive joints


def gazebo_topic(robot: Robot, name: str) -> str:
    """Stated in the description, so that it holds whatever the world and the model are called."""
    return f"/model/{re.sub(r'[^A-Za-z0-9]', '_', robot.name)}/{name}"


def bridge_additions(robot: Robot, gains: Mapping[str, tuple[float, float]]) -> Element:
    """Gazebo's own systems. `gains` are each joint's p and d."""
    root, model = _shared_additions(robot)
    reports = {"topic": gazebo_topic(robot, "joint_states"), "update_rate": SENSOR_RATE}
    add_system(model, "JointStatePublisher", reports)
    commands = {"topic": gazebo_topic(robot, "joint_trajectory")}
    controller = add_system(model, "JointTrajectoryController", commands)
    for joint, angle in zip(robot.joint_names, robot.stance):
        add(controller, "joint_name", joint)
        add(controller, "initial_position", round(angle, 5))  # its target until the first command
        add(controller, "position_p_gain", gains[joint][0])
        add(controller, "velocity_p_gain", gains[joint][1])
    return root


def ros2_control_additions(robot: Robot, kind: str, controllers: Path) -> Element:
    """gz_ros2_control's plugin and block, for `controllers` of this `kind`."""
    root, model = _shared_additions(robot)
    plugin = {
        "filename": "gz_ros2_control-system",
        "name": "gz_ros2_control::GazeboSimROS2ControlPlugin",
    }
    add(model, "plugin", {"parameters": str(controllers)}, **plugin)
    block = parse_xml(urdf_block(robot, kind), controllers)
    (hardware,) = block.findall("hardware/plugin")
    hardware.text = "gz_ros2_control/GazeboSimSystem"
    root.append(block)
    return root


def with_additions(robot: Robot, additions: Element) -> Element:
    """The whole description. What else would drive its joints is left out."""
    assert robot.source
    root = published_tree(robot)
    for parent in [root, *root.findall("gazebo")]:
        parent[:] = [each for each in parent if not _is_replaced(each)]
    for link in root.findall("link"):
        locate_meshes(link, robot.source.parent)
    root.extend(copy.deepcopy(additions))
    _drop_bad_colours(root)
    _rename_links(root, link_names(robot))
    return root


def _shared_additions(robot: Robot) -> tuple[Element, Element]:
    """The root of the additions, and the element for the model's plugins."""
    root = Element("robot", name=robot.name)
    sensor = {
        "always_on": 1,
        "update_rate": SENSOR_RATE,
        "topic": gazebo_topic(robot, "imu"),
        "gz_frame_id": robot.imu_link,
    }
    add(add(root, "gazebo", reference=robot.imu_link), "sensor", sensor, name=IMU, type="imu")
    model = add(root, "gazebo")
    add_system(model, "Imu")  # most worlds lack it, and it works from a model too
    _add_rotors(root, robot)
    if springs := robot.springs:
        for index in np.flatnonzero(springs.stiffness).tolist():
            spring = {
                "springStiffness": springs.stiffness[index],
                "springReference": springs.reference[index],
            }
            add(root, "gazebo", spring, reference=robot.joint_names[index])
    return root, model


def _add_rotors(root: Element, robot: Robot) -> None:
    """Without their inertia, Gazebo's explicit damping makes a light link shake.

    Each is a disc on the joint's child. `load_robot` has rotors of its own, and takes a link so
    light for a bare frame.
    """
    rotors = dict(zip(robot.joint_names, robot.model.armature[6:]))
    for joint in published_joints(robot):
        if joint.kind not in ("revolute", "continuous"):
            continue
        along = np.outer(joint.axis, joint.axis)
        disc = rotors[joint.name] * (along + DISC * (np.eye(3) - along))
        name = joint.name + ROTOR
        inertial = add(add(root, "link", name=name), "inertial")
        add(inertial, "mass", value=f"{ROTOR_MASS * robot.mass:.3g}")
        add(inertial, "inertia", **{key: f"{disc[index]:.5g}" for key, index in MOMENTS.items()})
        mount = add(root, "joint", name=f"mount_{name}", type="fixed")
        add(mount, "parent", link=joint.child)
        add(mount, "child", link=name)


def _is_replaced(element: Element) -> bool:
    if element.tag == "plugin":
        names = element.get("filename", "") + element.get("name", "")
        return bool(RIVALS.search(names)) or names.endswith(("::Imu", "::JointStatePublisher"))
    name = element.get("name", "")
    is_ours = name.endswith(ROTOR) or (element.tag, name) == ("sensor", IMU)
    return is_ours or element.tag == "ros2_control"


def link_names(robot: Robot) -> dict[str, str]:
    """New names for the links that have a moving joint's: in SDF the two share one namespace."""
    links = {link.attrib["name"] for link in published_tree(robot).findall("link")}
    return {name: f"{name}_legged_link" for name in links & set(robot.joint_names)}


def _rename_links(root: Element, names: Mapping[str, str]) -> None:
    places = {"link": "name", "joint/parent": "link", "joint/child": "link", "gazebo": "reference"}
    for path, key in places.items():
        for element in root.findall(path):
            if element.get(key) in names:
                element.set(key, names[element.attrib[key]])


def _drop_bad_colours(root: Element) -> None:
    """Gazebo refuses a whole model for a colour that is written in bytes."""
    for material in root.findall("gazebo//material"):
        for colour in [each for each in material if each.tag in COLOURS]:
            if any(float(word) > 1 for word in re.findall(r"\d*\.?\d+", colour.text or "")):
                material.remove(colour)
