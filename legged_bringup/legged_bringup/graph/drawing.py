"""The robot as RViz can draw it.

RViz finds meshes only in installed packages, and one that is absent puts its display in error.
"""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from legged_model.description.files import parse_xml
from legged_model.description.packages import find_resource
from legged_model.robot import Robot

GREY = "0.72 0.74 0.78 1"


def drawable_urdf(robot: Robot) -> str:
    """Collision shapes stand in for visuals that are absent."""
    source = robot.source or Path.cwd() / robot.name
    root = parse_xml(robot.published_urdf, source)
    for link in root.findall("link"):
        wants_looks = link.find("visual") is not None or not robot.visuals
        for part in link.findall("visual") + link.findall("collision"):
            if not _resolve(part, source.parent):
                link.remove(part)
        if wants_looks and link.find("visual") is None:
            for part in link.findall("collision"):
                part.tag = "visual"
                for material in part.findall("material"):
                    part.remove(material)
                SubElement(SubElement(part, "material", name="legged_grey"), "color", rgba=GREY)
    return ElementTree.tostring(root, encoding="unicode")


def _resolve(part: Element, folder: Path) -> bool:
    """Gives a mesh its full path. False if its file is absent."""
    mesh = part.find("geometry/mesh")
    if mesh is None:
        return True
    file = find_resource(mesh.get("filename", ""), folder, levels=2)
    mesh.set("filename", f"file://{file}")
    return file is not None
