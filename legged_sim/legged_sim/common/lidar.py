"""A planar lidar on the front of the trunk. Its rays meet the terrain, whichever engine runs."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from legged_gait.limits.outline import outline, standing_hull
from legged_model.arrays import Array
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain
from legged_model.terrain.queries import ray

SPACING = math.radians(0.5)  # between rays
WIDEST = math.radians(135)  # to each side, as far as common scanners see
CLEARANCE = 0.1  # L between the lidar and the body; nothing nearer than this can be measured
BAND = 0.15  # L above and below the rays, from which a part of the body may move into them
RANGE = 30.0  # in L, or in the robot's radius if that is more
NOISE = 0.02  # L: the standard deviation of a range


class Mount(NamedTuple):
    """Where a robot carries its lidar, and what that can see."""

    T_body_lidar: pin.SE3
    bearings: Array  # rad, of the rays: anticlockwise from straight ahead
    range_min: float  # m
    range_max: float  # m


@functools.lru_cache(maxsize=8)
def mount(robot: Robot) -> Mount:
    """At the height of the hips, ahead of all that is there, with a view that the body leaves free.

    From the top of a humanoid, or from above a spider's knees, it would see over most obstacles.
    """
    length = robot.leg_length
    z, gap = length - robot.com_height, CLEARANCE * length
    balls = [np.array([[*leg.hip[:2], 0.0] for leg in robot.legs])]  # x, y, radius
    for shape in robot.shapes:
        hull = standing_hull(robot, [shape])
        low, high = hull.box()
        if low[2] - BAND * length < z < high[2] + BAND * length:
            balls.append(np.c_[hull.points[:, :2], hull.radii])
    x, y, radii = np.vstack(balls).T
    front = float(np.max(x + radii)) + gap
    hidden = np.arcsin((radii + gap / 2) / np.hypot(x - front, y))
    free = np.min(np.abs(np.arctan2(y, x - front)) - hidden)
    count = int(min(free, WIDEST) / SPACING)
    return Mount(
        T_body_lidar=pin.SE3(np.eye(3), np.array([front, 0.0, z])),
        bearings=SPACING * np.arange(-count, count + 1.0),
        range_min=gap,
        range_max=RANGE * max(length, outline(robot).radius),
    )


class Lidar:
    """Measures ranges in a terrain. The same `seed` gives the same noise."""

    def __init__(self, robot: Robot, terrain: Terrain, seed: int) -> None:
        self.mount = mount(robot)
        self._index = Ground(terrain, robot.leg_length).index
        self._noise, self._random = NOISE * robot.leg_length, np.random.default_rng(seed)
        bearings = self.mount.bearings
        self._rays = np.c_[np.cos(bearings), np.sin(bearings), np.zeros_like(bearings)]
        ray(self._index, (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), 0.0)  # so that no tick waits to load it

    def sweep(self, T_map_body: pin.SE3, parts: int = 1) -> Iterator[Array]:
        """The ranges from one pose, in metres, in so many parts: each is worked out when asked for.

        As REP-117 has it, a ray with no return is +inf, and one that is too short is -inf.
        """
        pose, least, most = T_map_body * self.mount.T_body_lidar, *self.mount[2:]
        start = tuple(pose.translation.tolist())
        for headings in np.array_split(self._rays @ pose.rotation.T, parts):
            ranges = np.array([ray(self._index, start, tuple(h), most) for h in headings.tolist()])
            ranges += self._random.normal(0.0, self._noise, len(ranges))
            ranges[ranges > most] = np.inf
            ranges[ranges < least] = -np.inf
            yield ranges
