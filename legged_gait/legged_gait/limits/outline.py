"""How much room a robot takes."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array
from legged_model.kinematics.forward import link_pose, posed
from legged_model.robot import Robot, Shape

SWING_ROOM = 0.35  # L beyond the standing outline, for a stride and for sway
HIGHEST_STEP = {True: 0.2, False: 0.42}  # L, with soles and without: anything higher is a wall


@dataclass(frozen=True)
class Outline:
    """In metres."""

    radius: float  # of the upright cylinder, about the body's origin, that holds it standing
    berth: float  # the radius that it keeps clear of walls while it walks
    half_width: float
    height: float
    step: float  # the highest that it can walk up or down


@functools.lru_cache(maxsize=8)
def outline(robot: Robot) -> Outline:
    points = np.vstack([*(leg.home for leg in robot.legs), *shape_corners(robot, robot.shapes)])
    radius = float(np.hypot(points[:, 0], points[:, 1]).max())
    return Outline(
        radius=radius,
        berth=radius + SWING_ROOM * robot.leg_length,
        half_width=float(np.abs(points[:, 1]).max()),
        height=float(points[:, 2].max() + robot.com_height),
        step=HIGHEST_STEP[robot.has_soles] * robot.leg_length,
    )


def shape_corners(robot: Robot, shapes: Iterable[Shape]) -> list[Array]:
    """For each shape, a few points on its surface that span it. Body frame, at the stance."""
    data = posed(robot)
    return [_corners(shape, link_pose(robot, data, shape.link)) for shape in shapes]


def _corners(shape: Shape, T_body_link: pin.SE3) -> Array:
    if shape.vertices is not None:
        points = shape.vertices
    elif shape.kind == "box":
        points = np.array(list(itertools.product((-1, 1), repeat=3))) * shape.size
    else:
        points = np.array([p for p in itertools.product((-1.0, 0.0, 1.0), repeat=3) if any(p)])
        round_part = points if shape.kind == "sphere" else points[:, :2]
        round_part /= np.maximum(np.linalg.norm(round_part, axis=1, keepdims=True), 1.0)
        points *= (shape.size[0], shape.size[0], shape.size[-1])
    pose = T_body_link * shape.T_link_shape
    return np.asarray(points @ pose.rotation.T + pose.translation)
