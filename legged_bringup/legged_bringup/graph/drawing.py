"""The robot as RViz can draw it."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from legged_model.description.files import parse_xml
from legged_model.description.publishing import locate_meshes
from legged_model.robot import Robot

GREY = "0.72 0.74 0.78 1"


def drawable_urdf(robot: Robot) -> str:
    """Collision shapes stand in for visuals that are absent."""
    source = robot.source or Path.cwd() / robot.name
    root = parse_xml(robot.published_urdf, source)
    for link in root.findall("link"):
        wants_looks = link.find("visual") is not None or not robot.visuals
        locate_meshes(link, source.parent)
        if wants_looks and link.find("visual") is None:
            for part in link.findall("collision"):
                part.tag = "visual"
                for material in part.findall("material"):
                    part.remove(material)
                SubElement(SubElement(part, "material", name="legged_grey"), "color", rgba=GREY)
    return ElementTree.tostring(root, encoding="unicode")
