"""URDF elements to a `Description`.

Pinocchio's own reader is not used: it refuses files that `legged` repairs, and gives no reason.
"""

import math
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array
from legged_model.description.files import read_urdf
from legged_model.description.meshes import hull_vertices
from legged_model.description.tree import Description, Joint, Link
from legged_model.errors import InputError, unknown
from legged_model.files.packages import find_resource
from legged_model.robot import Shape, Visual

MAX_LINKS = 2000  # a real robot with a link for every screw has about 100
MAX_MOVING_JOINTS = 200
MAX_SHAPES = 10_000
MAX_MAGNITUDE = 1e6  # of a length or a mass: past it, products overflow further on
JOINT_KINDS = ("revolute", "continuous", "prismatic", "fixed")


def read_description(path: Path, arguments: Mapping[str, str]) -> Description:
    """Read a URDF, or a xacro file with these `arguments`. Raises `InputError` if it is no tree."""
    text, robot = read_urdf(path, arguments)
    if robot.tag != "robot":
        raise InputError(f"{path} is not a URDF: its root element is <{robot.tag}>, not <robot>")
    _check_counts(robot, path)
    colours = {m.get("name", ""): m for m in robot.iter("material") if m.find("color") is not None}
    links = {link.name: link for link in (_link(e, colours, path) for e in robot.findall("link"))}
    elements = robot.findall("joint")
    notes = _cut_loose(links, elements)
    root, joints = _depth_first(links, list(map(read_joint, elements)))
    imu_links = tuple(
        gazebo.get("reference", "")
        for gazebo in robot.findall("gazebo")
        if gazebo.find("sensor[@type='imu']") is not None
    )
    return Description(
        robot.get("name") or path.stem, path, text, root, links, joints, imu_links, notes
    )


def _cut_loose(links: dict[str, Link], joints: list[Element]) -> tuple[str, ...]:
    """Remove a root link that stands for the world, with the one joint that hangs from it."""
    for joint in joints:
        root, kind = _end(joint, "parent"), joint.get("type")
        is_world = kind == "floating" or (kind == "fixed" and root == "world")
        if is_world and sum(root in (_end(j, "parent"), _end(j, "child")) for j in joints) == 1:
            joints.remove(joint)
            links.pop(root, None)
            bolted = (
                f"joint {joint.get('name')} bolts the robot to the world, and is ignored; "
                "a robot_state_publisher of your own would fight the odometry with it"
            )
            return (bolted,) if kind == "fixed" else ()
    return ()


def _check_counts(robot: Element, path: Path) -> None:
    links, joints = robot.findall("link"), robot.findall("joint")
    if not links:
        raise InputError(f"{path} has no <link>; give the file that describes the whole robot")
    for what, count, limit in (
        ("links", len(links), MAX_LINKS),
        ("moving joints", sum(e.get("type") != "fixed" for e in joints), MAX_MOVING_JOINTS),
        ("shapes", len(robot.findall("link/*/geometry")), MAX_SHAPES),
    ):
        if count > limit:
            raise InputError(f"{path} has {count} {what}, over the limit of {limit}")
    for kind, elements in (("link", links), ("joint", joints)):
        for name, count in Counter(element.get("name") for element in elements).items():
            if not name:
                raise InputError(f"a <{kind}> in {path} has no name; give it one")
            if count > 1:
                raise InputError(f"{count} {kind}s are named {name!r}; give each its own name")
    for closure in ("loop_joint", "constraint", "gazebo/joint"):
        for element in robot.findall(closure):
            if element.find("parent") is not None or element.tag == "loop_joint":
                raise _closed_loop(f"<{element.tag}> {element.get('name')!r} joins two branches")


def _closed_loop(cause: str) -> InputError:
    return InputError(
        f"{cause}, which makes a closed loop; describe each leg as one open chain of joints"
    )


def _depth_first(links: dict[str, Link], joints: list[Joint]) -> tuple[str, tuple[Joint, ...]]:
    below: dict[str, list[Joint]] = {name: [] for name in links}
    above: dict[str, Joint] = {}
    for joint in joints:
        for end in (joint.parent, joint.child):
            if end not in links:
                raise InputError(f"joint {joint.name!r} names the link {end!r}, which is undefined")
        if joint.child in above:
            both = f"{above[joint.child].name!r} and {joint.name!r}"
            raise _closed_loop(f"link {joint.child!r} is the child of both {both}")
        above[joint.child] = joint
        below[joint.parent].append(joint)
    roots = [name for name in links if name not in above]
    if len(roots) > 1:
        raise InputError(f"links {roots[0]!r} and {roots[1]!r} are not joined; add a joint")
    ordered, waiting = [], below[roots[0]][::-1] if roots else []
    while waiting:
        ordered.append(waiting.pop())
        waiting += below[ordered[-1].child][::-1]
    for joint in joints:
        if joint not in ordered:
            raise _closed_loop(f"joint {joint.name!r} does not lead back to a root link")
    return roots[0], tuple(ordered)


def _numbers(element: Element | None, key: str, default: tuple[float, ...], owner: str) -> Array:
    text = None if element is None else element.get(key)
    if element is None or text is None or not text.strip():
        return np.array(default, dtype=float)
    try:
        values = np.array([float(word) for word in text.split()])
    except ValueError:
        values = np.empty(0)
    # Exporters write "no limit" as inf or 1e30, and a failed inertia as nan: both are repaired.
    repaired = element.tag in ("limit", "inertia")
    if len(values) != len(default) or not (repaired or np.all(np.abs(values) < MAX_MAGNITUDE)):
        wanted = "a finite number" if len(default) == 1 else f"{len(default)} finite numbers"
        raise InputError(f'{owner}: <{element.tag} {key}="{text[:60]}"> must be {wanted}')
    return values


def _number(element: Element | None, key: str, owner: str) -> float:
    return float(_numbers(element, key, (0.0,), owner)[0])


def _origin(parent: Element | None, owner: str) -> pin.SE3:
    origin = None if parent is None else parent.find("origin")
    rotation = pin.rpy.rpyToMatrix(_numbers(origin, "rpy", (0, 0, 0), owner))
    return pin.SE3(rotation, _numbers(origin, "xyz", (0, 0, 0), owner))


def _end(joint: Element, end: str) -> str:
    element = joint.find(end)
    if element is None or not element.get("link"):
        raise InputError(f'joint {joint.get("name")!r} needs a <{end} link="...">')
    return element.attrib["link"]


def read_joint(element: Element) -> Joint:
    """Of a <joint>. Raises `InputError` for a kind or a number that makes no sense."""
    name, kind = element.attrib["name"], element.get("type", "")
    owner = f"joint {name!r}"
    if kind not in JOINT_KINDS:
        raise InputError(f"{owner} has an {unknown('type', kind, JOINT_KINDS)}")
    axis = np.array([1.0, 0.0, 0.0])
    if kind != "fixed":
        axis = _numbers(element.find("axis"), "xyz", (1, 0, 0), owner)
    if np.linalg.norm(axis) < 1e-9:
        raise InputError(f"{owner} has an axis of zero length; give it a direction")
    limit, dynamics, mimic = (element.find(tag) for tag in ("limit", "dynamics", "mimic"))
    lower, upper = _number(limit, "lower", owner), _number(limit, "upper", owner)
    bounded = kind != "continuous" and lower < upper and math.isfinite(upper - lower)
    return Joint(
        name=name,
        kind=kind,
        parent=_end(element, "parent"),
        child=_end(element, "child"),
        T_parent_child=_origin(element, owner),
        axis=axis / np.linalg.norm(axis),
        bounds=(lower, upper) if bounded else None,
        effort=_number(limit, "effort", owner),
        velocity=_number(limit, "velocity", owner),
        damping=max(_number(dynamics, "damping", owner), 0.0),
        friction=max(_number(dynamics, "friction", owner), 0.0),
        mimics=None if mimic is None else mimic.get("joint"),
    )


def read_inertial(link: Element) -> tuple[float, Array, Array]:
    """The mass, its centre, and the inertia about that in the link's axes."""
    owner = f"link {link.get('name')!r}"
    frame, moments = _origin(link.find("inertial"), owner), link.find("inertial/inertia")
    inertia = np.array(
        [[_number(moments, "i" + "".join(sorted(a + b)), owner) for b in "xyz"] for a in "xyz"]
    )
    inertia = frame.rotation @ np.nan_to_num(inertia, posinf=0, neginf=0) @ frame.rotation.T
    return _number(link.find("inertial/mass"), "value", owner), frame.translation.copy(), inertia


def _link(element: Element, colours: Mapping[str, Element], path: Path) -> Link:
    name = element.attrib["name"]
    link = Link(name, *read_inertial(element))
    for part in element.findall("visual"):
        if visual := _visual(part, name, colours, path):
            link.visuals.append(visual)
    for part in element.findall("collision"):
        visual = _visual(part, name, {}, path)
        if shape := visual and solid_of(visual):
            link.shapes.append(shape)
        elif (mesh := part.find("geometry/mesh")) is not None:
            link.absent_meshes.append(mesh.get("filename", ""))
    return link


def solid_of(visual: Visual) -> Shape | None:
    """The collision shape with this geometry, or None for a mesh that cannot be read."""
    if visual.mesh is None:
        return visual
    vertices = hull_vertices(visual.mesh)
    if vertices is None or not all(visual.size):
        return None
    return Shape(visual.link, "mesh", visual.T_link_shape, vertices=vertices * visual.size)


def _visual(part: Element, link: str, colours: Mapping[str, Element], path: Path) -> Visual | None:
    owner, shape = f"link {link!r}", part.find("geometry/*")
    if shape is None:
        return None
    pose, material, rgba = _origin(part, owner), part.find("material"), None
    if material is not None and material.find("color") is None:
        material = colours.get(material.get("name", ""))
    if material is not None:
        try:
            rgba = tuple(_numbers(material.find("color"), "rgba", (1, 1, 1, 1), owner).tolist())
        except InputError:
            rgba = None  # a bad colour is no reason not to walk
    if shape.tag == "mesh":
        file = find_resource(shape.get("filename", ""), path.parent, levels=2)
        scale = tuple(_numbers(shape, "scale", (1, 1, 1), owner).tolist())
        return Visual(link, "mesh", pose, scale, file, rgba) if file else None
    if shape.tag == "box":
        size = tuple((_numbers(shape, "size", (0, 0, 0), owner) / 2).tolist())
        return Visual(link, "box", pose, size, rgba=rgba) if min(size) > 0 else None
    radius, half_length = _number(shape, "radius", owner), _number(shape, "length", owner) / 2
    if shape.tag == "sphere" and radius > 0:
        return Visual(link, "sphere", pose, (radius,), rgba=rgba)
    if shape.tag in ("cylinder", "capsule") and min(radius, half_length) > 0:
        half_length += radius if shape.tag == "capsule" else 0.0
        return Visual(link, "cylinder", pose, (radius, half_length), rgba=rgba)
    return None
