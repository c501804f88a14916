"""Collision shapes for a trunk or a foot whose own are absent."""

import numpy as np
import pinocchio as pin

from legged_model.anatomy.posing import Poser
from legged_model.anatomy.skeleton import Poses, Skeleton
from legged_model.arrays import Array
from legged_model.errors import listed
from legged_model.robot import Leg, Shape

TRUNK_PADDING = 0.1  # L round the hips
SOLE_THICKNESS = 0.02  # L
SMALLEST_BALL = 0.01  # L
_SOURCES = {
    "visual": "taking the foot from its visual shape",
    "frame": "taking the link's origin as the foot",
    "mass": "guessing the foot from its centre of mass",
}


def collision_shapes(
    skeleton: Skeleton, legs: list[tuple[Leg, Poser]], T_body_link: Poses, length: float
) -> tuple[tuple[Shape, ...], list[str]]:
    """The description's shapes and the stand-ins, with what was assumed."""
    links = skeleton.description.links
    shapes = [shape for link in links.values() for shape in link.shapes]
    guessed: dict[str, list[str]] = {}
    for leg, poser in legs:
        if poser.limb.tip_source != "collision":
            shapes.append(_foot(leg, T_body_link[leg.foot], length))
            guessed.setdefault(poser.limb.tip_source, []).append(leg.foot)
    setting = "foot_radius" if legs[0][0].sole is None else "sole"
    warnings = [
        f"{listed('link', names)}: no collision shape was found; {_SOURCES[source]} "
        f"(set `{setting}` to give its size)"
        for source, names in guessed.items()
    ]
    trunk = [links[name] for name in skeleton.trunk_links]
    heaviest = max(trunk, key=lambda link: link.mass)
    if heaviest.absent_meshes or not any(link.shapes for link in trunk):
        hips = np.array([leg.hip for leg, _ in legs])
        shapes.append(_trunk(heaviest.name, hips, T_body_link[heaviest.name], length))
    if absent := [mesh for link in links.values() for mesh in link.absent_meshes]:
        warnings.append(
            f"{len(absent)} collision mesh(es) are absent or unreadable, such as {absent[0]}; "
            "if they exist, add their package's parent folder to ROS_PACKAGE_PATH"
        )
    return tuple(shapes), warnings


def _foot(leg: Leg, T_body_foot: pin.SE3, length: float) -> Shape:
    if leg.sole is None:
        size: tuple[float, ...] = (max(leg.radius, SMALLEST_BALL * length),)
    else:
        size = (*leg.sole.tolist(), SOLE_THICKNESS * length / 2)
    pose = T_body_foot.actInv(pin.SE3(np.eye(3), leg.home + np.array([0, 0, size[-1]])))
    return Shape(leg.foot, "sphere" if leg.sole is None else "box", pose, size)


def _trunk(link: str, hips: Array, T_body_trunk: pin.SE3, length: float) -> Shape:
    low, high = hips.min(axis=0), hips.max(axis=0)
    pose = T_body_trunk.actInv(pin.SE3(np.eye(3), (low + high) / 2))
    return Shape(link, "box", pose, tuple(((high - low) / 2 + TRUNK_PADDING * length).tolist()))
