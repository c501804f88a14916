"""How much room a robot takes."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from legged_gait.limits.reach import deepest_drop, highest_step
from legged_model.arrays import Array
from legged_model.description import outline as hulls
from legged_model.kinematics.forward import link_frame, link_pose, posed
from legged_model.robot import Robot, Shape

SWING_ROOM = 0.35  # L beyond the standing outline, for a stride and for sway
PACE = {True: 0.14, False: 0.294}  # L, with soles and without


@dataclass(frozen=True)
class Outline:
    """In metres."""

    radius: float  # of the upright cylinder, about the body's origin, that holds it standing
    berth: float  # the radius that it keeps clear of walls while it walks
    half_width: float
    height: float
    step: float  # the highest that it can walk up
    drop: float  # the deepest that it can walk down, forward
    pace: float  # a short step: the grid that routes are found on


@functools.lru_cache(maxsize=8)
def outline(robot: Robot) -> Outline:
    """From the collision shapes, at the stance."""
    hull = standing_hull(robot, robot.shapes)
    low, high = hull.box()
    radius = float(np.max(np.hypot(hull.points[:, 0], hull.points[:, 1]) + hull.radii))
    return Outline(
        radius=radius,
        berth=radius + SWING_ROOM * robot.leg_length,
        half_width=float(max(high[1], -low[1])),
        height=float(high[2] + robot.com_height),
        step=highest_step(robot),
        drop=deepest_drop(robot),
        pace=PACE[robot.has_soles] * robot.leg_length,
    )


def standing_hull(robot: Robot, shapes: Iterable[Shape]) -> hulls.Outline:
    """Some of a robot's shapes, as balls in the body frame, at the stance."""
    data = posed(robot)
    return hulls.outline((shape, link_pose(robot, data, shape.link)) for shape in shapes)


@functools.lru_cache(maxsize=8)
def belly(robot: Robot) -> Array:
    """The trunk's balls that would first touch a stair: x, y, z and radius in the body frame."""
    trunk = [s for s in robot.shapes if link_frame(robot, s.link).parentJoint == 1]
    if not trunk:
        return np.zeros((0, 4))
    hull = standing_hull(robot, trunk)
    balls = np.c_[hull.points, hull.radii]
    front, rear = (balls[np.argmax(balls @ (way, 0, -1, math.sqrt(2)))] for way in (1, -1))
    return np.asarray(np.array([front, (front + rear) / 2, rear]) * (1, 0, 1, 1))
