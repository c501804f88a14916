"""How much room a robot takes."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from legged_model.description import outline as hulls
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
    """From the collision shapes, at the stance."""
    hull = standing_hull(robot, robot.shapes)
    low, high = hull.box()
    radius = float(np.max(np.hypot(hull.points[:, 0], hull.points[:, 1]) + hull.radii))
    return Outline(
        radius=radius,
        berth=radius + SWING_ROOM * robot.leg_length,
        half_width=float(max(high[1], -low[1])),
        height=float(high[2] + robot.com_height),
        step=HIGHEST_STEP[robot.has_soles] * robot.leg_length,
    )


def standing_hull(robot: Robot, shapes: Iterable[Shape]) -> hulls.Outline:
    """Some of a robot's shapes, as balls in the body frame, at the stance."""
    data = posed(robot)
    return hulls.outline((shape, link_pose(robot, data, shape.link)) for shape in shapes)
