"""The robot as RViz can draw it."""

import math
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from legged_model.description.publishing import locate_meshes, published_joints, published_tree
from legged_model.description.tree import Joint
from legged_model.robot import Robot

STICK = 0.04  # radius, in L
GREY = "0.72 0.74 0.78 1"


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
