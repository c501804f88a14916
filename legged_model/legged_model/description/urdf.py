"""URDF elements to a `Description`.

Pinocchio's own reader is not used: it refuses files that `legged` repairs, and gives no reason.
"""

import math
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from legged_model.arrays import Array
from legged_model.description.collada import misfit, sideways_parts, turn_upright
from legged_model.description.elements import read_number, read_numbers, read_origin
from legged_model.description.files import parse_xml
from legged_model.description.meshes import hull_vertices
from legged_model.description.tree import Description, Joint, Link
from legged_model.errors import InputError, unknown
from legged_model.files.packages import find_resource
from legged_model.robot import Shape, Visual

MAX_LINKS = 2000  # a real robot with a link for every screw has about 100
MAX_MOVING_JOINTS = 200
MAX_SHAPES = 10_000
SAME_FIT = 1e-3  # m; where the links cannot tell, a mesh is taken at its word
JOINT_KINDS = ("revolute", "continuous", "prismatic", "fixed")


def read_urdf(text: str, path: Path) -> Description:
    """The text came from the file `path`. Raises `InputError` if it is no tree."""
    robot = parse_xml(text, path)
    if robot.tag != "robot":
        raise InputError(
            f"{path} is not a URDF: its root element is <{robot.tag}>, not <robot>; "
            "give a URDF, a xacro file that makes one, or an MJCF file"
        )
    _check_counts(robot, path)
    for texture in robot.iter("texture"):  # once it is found, no picture is written over it
        find_resource(texture.get("filename", ""), path.parent, levels=2)
    links, elements = _links(robot, path), robot.findall("joint")
    notes = _cut_loose(links, elements)
    root, joints = _depth_first(links, list(map(read_joint, elements)))
    if upright := _upright_links(robot, path, links, joints):
        notes += ("the COLLADA meshes fit their links only with their up axis along z; turned so",)
    imu_links = tuple(
        gazebo.get("reference", "")
        for gazebo in robot.findall("gazebo")
        if gazebo.find("sensor[@type='imu']") is not None
    )
    motors = robot.findall("transmission/joint") + robot.findall("*/joint/command_interface/..")
    return Description(
        name=robot.get("name") or path.stem,
        path=path,
        text=text,
        root=root,
        links=upright or links,
        joints=joints,
        imu_links=imu_links,
        warnings=notes,
        driven=frozenset(joint.get("name", "") for joint in motors),
        turns_meshes=bool(upright),
    )


def _links(robot: Element, path: Path) -> dict[str, Link]:
    colours = {m.get("name", ""): m for m in robot.iter("material") if m.find("color") is not None}
    return {link.name: link for link in (_link(e, colours, path) for e in robot.findall("link"))}


def _upright_links(
    robot: Element, path: Path, links: dict[str, Link], joints: tuple[Joint, ...]
) -> dict[str, Link]:
    """The links with their meshes' up axes along z, or none if they fit better as stored."""
    telling = {
        link.attrib["name"]
        for link, part, _ in sideways_parts(robot, path.parent)
        if part.tag == "collision" or link.find("collision") is None
    } & links.keys()
    if not telling:
        return {}
    turn_upright(robot, path.parent)
    upright = {name: link for name, link in _links(robot, path).items() if name in links}

    def total(reading: dict[str, Link]) -> float:
        return sum(misfit(reading[name], _solids(reading[name]), joints) for name in telling)

    return {} if total(links) + SAME_FIT < total(upright) else upright


def _solids(link: Link) -> list[Shape]:
    return link.shapes or [solid for solid in map(solid_of, link.visuals) if solid]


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
                raise closed_loop(f"<{element.tag}> {element.get('name')!r} joins two branches")


def closed_loop(cause: str) -> InputError:
    """The error for a linkage."""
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
            raise closed_loop(f"link {joint.child!r} is the child of both {both}")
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
            raise closed_loop(f"joint {joint.name!r} does not lead back to a root link")
    return roots[0], tuple(ordered)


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
        axis = read_numbers(element.find("axis"), "xyz", (1, 0, 0), owner)
    if np.linalg.norm(axis) < 1e-9:
        raise InputError(f"{owner} has an axis of zero length; give it a direction")
    limit, dynamics, mimic = (element.find(tag) for tag in ("limit", "dynamics", "mimic"))
    lower, upper = read_number(limit, "lower", owner), read_number(limit, "upper", owner)
    stops = (lower, upper) if lower < upper else (-math.pi, math.pi)
    lower, upper = _within_soft_limits(element, lower, upper)
    bounded = kind != "continuous" and lower < upper and math.isfinite(upper - lower)
    return Joint(
        name=name,
        kind=kind,
        parent=_end(element, "parent"),
        child=_end(element, "child"),
        T_parent_child=read_origin(element, owner),
        axis=axis / np.linalg.norm(axis),
        bounds=(lower, upper) if bounded else None,
        effort=read_number(limit, "effort", owner),
        velocity=read_number(limit, "velocity", owner),
        damping=max(read_number(dynamics, "damping", owner), 0.0),
        friction=max(read_number(dynamics, "friction", owner), 0.0),
        mimics=None if mimic is None else mimic.get("joint"),
        stops=stops if element.find("safety_controller") is not None else None,
        rotor=max(read_number(dynamics, "armature", owner), 0.0),
        spring_stiffness=max(read_number(dynamics, "spring_stiffness", owner), 0.0),
        spring_reference=read_number(dynamics, "spring_reference", owner),
    )


def _within_soft_limits(joint: Element, lower: float, upper: float) -> tuple[float, float]:
    """A <safety_controller> narrows the limits, unless its own are placeholders or nonsense."""
    stated = {k: v for each in joint.findall("safety_controller") for k, v in each.items()}
    if lower >= upper:
        lower, upper = -math.inf, math.inf
    try:
        low = max(lower, float(stated.get("soft_lower_limit", lower)))
        high = min(upper, float(stated.get("soft_upper_limit", upper)))
    except ValueError:
        return lower, upper
    return (low, high) if low < high else (lower, upper)


def read_inertial(link: Element) -> tuple[float, Array, Array]:
    """The mass, its centre, and the inertia about that in the link's axes."""
    owner = f"link {link.get('name')!r}"
    frame, moments = read_origin(link.find("inertial"), owner), link.find("inertial/inertia")
    inertia = np.array(
        [[read_number(moments, "i" + "".join(sorted(a + b)), owner) for b in "xyz"] for a in "xyz"]
    )
    inertia = frame.rotation @ np.nan_to_num(inertia, posinf=0, neginf=0) @ frame.rotation.T
    return (
        read_number(link.find("inertial/mass"), "value", owner),
        frame.translation.copy(),
        inertia,
    )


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
    pose, material, rgba = read_origin(part, owner), part.find("material"), None
    if material is not None and material.find("color") is None:
        material = colours.get(material.get("name", ""))
    if material is not None:
        try:
            rgba = tuple(read_numbers(material.find("color"), "rgba", (1, 1, 1, 1), owner).tolist())
        except InputError:
            rgba = None  # a bad colour is no reason not to walk
    if shape.tag == "mesh":
        file = find_resource(shape.get("filename", ""), path.parent, levels=2)
        scale = tuple(read_numbers(shape, "scale", (1, 1, 1), owner).tolist())
        return Visual(link, "mesh", pose, scale, file, rgba) if file else None
    if shape.tag == "box":
        size = tuple((read_numbers(shape, "size", (0, 0, 0), owner) / 2).tolist())
        return Visual(link, "box", pose, size, rgba=rgba) if min(size) > 0 else None
    radius, half_length = (
        read_number(shape, "radius", owner),
        read_number(shape, "length", owner) / 2,
    )
    if shape.tag == "sphere" and radius > 0:
        return Visual(link, "sphere", pose, (radius,), rgba=rgba)
    if shape.tag in ("cylinder", "capsule") and min(radius, half_length) > 0:
        half_length += radius if shape.tag == "capsule" else 0.0
        return Visual(link, "cylinder", pose, (radius, half_length), rgba=rgba)
    return None
