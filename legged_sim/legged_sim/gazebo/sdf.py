"""The SDF elements that the robot, the ground and a world that we can step are made of.

They use only what Gazebo Harmonic has too.
"""

import re
import xml.etree.ElementTree as ET
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pinocchio as pin
import trimesh

from legged_model.arrays import GRAVITY

Element = ET.Element

NEEDED = ("Physics", "Imu", "ApplyLinkWrench", "UserCommands")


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


def empty_world() -> Element:
    """The root element."""
    root = new_sdf()
    world = add(root, "world", {"gravity": (0, 0, -GRAVITY)}, name="legged")
    add(world, "light", {"direction": (-0.5, 0.1, -0.9)}, name="sun", type="directional")
    return root


def make_steppable(world: Element, timestep: float, for_window: bool) -> None:
    """Set the pace, and add the systems that the world lacks. All else stays as it is."""
    # Through the bridge, the name is part of ROS names.
    world.set("name", re.sub(r"[\W_]+|^(?=\d)|^$", "_", world.get("name", ""), flags=re.ASCII))
    if world.find("physics") is None:
        add(world, "physics", name="stepped", type="dart")
    for physics in world.findall("physics"):
        # Whoever steps it sets the pace.
        for tag, value in {"max_step_size": timestep, "real_time_factor": 0}.items():
            physics[:] = [each for each in physics if each.tag != tag]
            add(physics, tag, value)
    present = {plugin.get("name", "").rpartition("::")[2] for plugin in world.findall("plugin")}
    for system in (*NEEDED, *["SceneBroadcaster"] * for_window):
        if system not in present:
            add_system(world, system)
