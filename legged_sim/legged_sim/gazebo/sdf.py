"""The few kinds of SDF element that both the robot and the ground are made of."""

import xml.etree.ElementTree as ET
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pinocchio as pin
import trimesh

Element = ET.Element


def new_sdf() -> Element:
    """The root element of an empty file."""
    return Element("sdf", version="1.10")


def save(root: Element, path: Path) -> Path:
    """Write the tree, indented, and give back its path."""
    ET.indent(root)
    ET.ElementTree(root).write(path, encoding="utf-8")
    return path


def add(parent: Element, tag: str, content: object = None, **attributes: str) -> Element:
    """`content` is text, numbers, a pose, or a mapping from tags to more of the same."""
    element = ET.SubElement(parent, tag, attributes)
    if isinstance(content, Mapping):
        for name, value in content.items():
            add(element, name, value)
    elif isinstance(content, pin.SE3):
        element.set("rotation_format", "quat_xyzw")
        element.text = " ".join(map(str, pin.SE3ToXYZQUAT(content).tolist()))
    elif content is not None:
        element.text = " ".join(map(str, np.asarray(content).ravel().tolist()))
    return element


def add_system(parent: Element, name: str, content: object = None) -> Element:
    """One of Gazebo's own systems, by its class's name."""
    words = "".join(f"-{each.lower()}" if each.isupper() else each for each in name)
    plugin = {"filename": f"gz-sim{words}-system", "name": f"gz::sim::systems::{name}"}
    return add(parent, "plugin", content, **plugin)


def add_solid(link: Element, pose: pin.SE3, geometry: object, friction: float, grey: float) -> None:
    """What collides is also what Gazebo's window shows."""
    solid, number = {"pose": pose, "geometry": geometry}, len(link)
    surface = {"friction": {"ode": {"mu": friction, "mu2": friction}}}
    add(link, "collision", solid | {"surface": surface}, name=f"collision_{number}")
    colour = dict.fromkeys(("ambient", "diffuse"), (grey, grey, grey, 1))
    add(link, "visual", solid | {"material": colour}, name=f"visual_{number}")


def primitive(kind: str, size: tuple[float, ...]) -> object:
    """`size` is a radius, (radius, half length) or three half extents."""
    if kind == "box":
        return {kind: {"size": 2 * np.array(size)}}
    if kind == "cylinder":
        return {kind: {"radius": size[0], "length": 2 * size[-1]}}
    return {kind: {"radius": size[0]}}


def saved_mesh(mesh: trimesh.Trimesh, folder: Path) -> object:
    """Not as STL, which Gazebo reads in quadratic time. Its physics needs the normals."""
    path = folder / f"mesh_{len(list(folder.glob('mesh_*')))}.obj"
    mesh.export(path, include_normals=True)
    return {"mesh": {"uri": str(path)}}
