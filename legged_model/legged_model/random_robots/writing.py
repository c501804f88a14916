"""Parts to URDF text, plainly or scrambled."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np
import pinocchio as pin
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from legged_model.arrays import Array
from legged_model.description.publishing import xml_text
from legged_model.random_robots.parts import Part

LARGEST_ZERO_OFFSET = 1.5  # rad


def urdf_text(name: str, parts: list[Part], scramble: Generator | None) -> str:
    """The trunk keeps its frame when scrambled: a mammal's front is only a convention."""
    frames = {part.name: pin.SE3(np.eye(3), part.origin) for part in parts}
    names = {part.name: part.name for part in parts}
    if scramble is not None:
        names = dict(zip(names, (f"part_{n}" for n in scramble.permutation(len(parts)))))
        for part in parts[1:]:
            frames[part.name].rotation = Rotation.from_quat(scramble.normal(size=4)).as_matrix()
    elements = [_link(part, names[part.name], frames[part.name]) for part in parts]
    elements += [_joint(part, names, frames, scramble) for part in parts[1:]]
    robot = Element("robot", name=name)
    order = range(len(elements)) if scramble is None else scramble.permutation(len(elements))
    robot.extend(elements[i] for i in order)
    return xml_text(robot)


def _text(*values: float | Array) -> str:
    return " ".join(f"{value:.12g}" for value in np.hstack(values))


def _origin(parent: Element, pose: pin.SE3) -> None:
    rpy = pin.rpy.matrixToRpy(pose.rotation)
    SubElement(parent, "origin", xyz=_text(pose.translation), rpy=_text(rpy))


def _link(part: Part, name: str, frame: pin.SE3) -> Element:
    link, pose = Element("link", name=name), frame.actInv(part.T_trunk_solid)
    if part.kind == "box":
        solid, size = pin.Inertia.FromBox(part.mass, *part.size), {"size": _text(part.size)}
    else:
        radius = part.size[0] / 2
        solid, size = pin.Inertia.FromSphere(part.mass, radius), {"radius": _text(radius)}
    inertial = SubElement(link, "inertial")
    _origin(inertial, pose)
    SubElement(inertial, "mass", value=_text(part.mass))
    moments = dict(zip(("ixx", "iyy", "izz"), map(_text, np.diag(solid.inertia))))
    SubElement(inertial, "inertia", moments, ixy="0", ixz="0", iyz="0")
    for tag in ("visual", "collision"):
        element = SubElement(link, tag)
        _origin(element, pose)
        SubElement(SubElement(element, "geometry"), part.kind, size)
    return link


def _joint(
    part: Part, names: dict[str, str], frames: dict[str, pin.SE3], scramble: Generator | None
) -> Element:
    assert part.parent is not None
    motor, frame = part.motor, frames[part.name]
    kind = "fixed" if motor is None else "revolute"
    joint = Element("joint", name=f"{names[part.name]}_joint", type=kind)
    SubElement(joint, "parent", link=names[part.parent])
    SubElement(joint, "child", link=names[part.name])
    placement = frames[part.parent].actInv(frame)
    if motor is not None:
        axis, sign, offset = frame.rotation.T @ motor.axis, 1.0, 0.0
        if scramble is not None:
            sign = scramble.choice([-1.0, 1.0])
            offset = motor.rezero * scramble.uniform(-LARGEST_ZERO_OFFSET, LARGEST_ZERO_OFFSET)
        placement = placement * pin.SE3(pin.exp3(offset * axis), np.zeros(3))
        lower, upper = sorted(sign * (bound - offset) for bound in motor.bounds)
        SubElement(joint, "axis", xyz=_text(sign * axis))
        limits = map(_text, (lower, upper, motor.effort, motor.velocity))
        SubElement(joint, "limit", dict(zip(("lower", "upper", "effort", "velocity"), limits)))
    _origin(joint, placement)
    return joint
