"""The node that shows the robot, and the robot as RViz can draw it."""

import math
import os
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import yaml

from legged_bringup.graph.spec import Context, NodeSpec
from legged_cockpit.ros.settings import CockpitOptions
from legged_model.description.publishing import locate_meshes, published_joints, published_tree
from legged_model.description.tree import Joint
from legged_model.errors import InputError
from legged_model.files.packages import installed_program
from legged_model.robot import Robot
from legged_setup.interpreter import python_module

RVIZ_CONFIG = Path(__file__).parents[1] / "rviz" / "legged.rviz"
SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
VIEW_DISTANCE = 6.0  # in L

STICK = 0.04  # radius, in L
GREY = "0.72 0.74 0.78 1"


def viewer(context: Context) -> list[NodeSpec]:
    """RViz, the cockpit or nothing, as the argument `viewer` asks."""
    if context.arguments.viewer == "rviz":
        return [_rviz(context)]
    return [_cockpit(context)] if context.arguments.viewer == "web" else []


def rviz_obstacle() -> str:
    """Why RViz can't open here, if it can't."""
    if installed_program("rviz2", "rviz2") is None:
        return "RViz is not installed"
    return "" if any(map(os.environ.get, SCREEN_VARIABLES)) else "there is no screen for RViz"


def _cockpit(context: Context) -> NodeSpec:
    arguments = context.arguments
    return NodeSpec(
        "cockpit",
        python_module("legged_cockpit.ros.cockpit_node"),
        {"robot": arguments.robot} | arguments.changed("host", "port", "cmd_vel_stamped"),
        settings=(CockpitOptions,),
        libraries=("viser",),
    )


def _rviz(context: Context) -> NodeSpec:
    command = installed_program("rviz2", "rviz2")
    if command is None:
        raise InputError("RViz is not installed: install and source it, or use viewer:=web")
    return NodeSpec("rviz", (*command, "--display-config", str(_fitted_config(context))))


def _fitted_config(context: Context) -> Path:
    """The config, with this robot's frames, size and looks."""
    prefix, robot = context.arguments.frame_prefix, context.robot
    config = yaml.safe_load(RVIZ_CONFIG.read_text())
    manager = config["Visualization Manager"]
    manager["Global Options"]["Fixed Frame"] = f"{prefix}odom"
    drawing = context.folder / "drawing.urdf"
    drawing.write_text(drawable_urdf(robot), encoding="utf-8")
    next(each for each in manager["Displays"] if each["Name"] == "Robot").update(
        {
            "Description Source": "File",
            "Description File": str(drawing),
            "TF Prefix": prefix.rstrip("/"),
        }
    )
    manager["Views"]["Current"] |= {
        "Target Frame": prefix + robot.base_link,
        "Distance": VIEW_DISTANCE * float(robot.leg_length),
    }
    path = context.folder / RVIZ_CONFIG.name
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    return path


def drawable_urdf(robot: Robot) -> str:
    """Collision shapes stand in for visuals that are absent, and sticks for both."""
    source = robot.source or Path.cwd() / robot.name
    root, joints = published_tree(robot), published_joints(robot)
    for link in root.findall("link"):
        wants_looks = link.find("visual") is not None or not robot.visuals
        locate_meshes(link, source.parent)
        if wants_looks and link.find("visual") is None:
            for part in link.findall("collision"):
                part.tag = "visual"
                for material in part.findall("material"):
                    part.remove(material)
            if link.find("visual") is None:
                _add_sticks(link, joints, STICK * robot.leg_length)
            for part in link.findall("visual"):
                SubElement(SubElement(part, "material", name="legged_grey"), "color", rgba=GREY)
    return ElementTree.tostring(root, encoding="unicode")


def _add_sticks(link: Element, joints: list[Joint], radius: float) -> None:
    """From the link's origin to each of its joints."""
    for joint in joints:
        x, y, z = joint.T_parent_child.translation.tolist()
        if joint.parent == link.get("name") and (length := math.hypot(x, y, z)):
            visual = SubElement(link, "visual")
            rpy = f"0 {math.atan2(math.hypot(x, y), z)} {math.atan2(y, x)}"
            SubElement(visual, "origin", xyz=f"{x / 2} {y / 2} {z / 2}", rpy=rpy)
            size = {"radius": str(radius), "length": str(length)}
            SubElement(SubElement(visual, "geometry"), "cylinder", size)
