"""Stand-ins for an elevation mapper and for a localiser that drifts, whichever engine runs."""

import math

import numpy as np
import pinocchio as pin

from legged_gait.limits.outline import outline
from legged_model.arrays import Vector3
from legged_model.robot import Robot
from legged_model.terrain import ElevationMap, Ground, Terrain
from legged_sim.conditions import Conditions

CEILING = 1.0  # L over the robot's top: mappers leave out what is higher
DRIFT_PERIODS = (15.0, 45.0)  # s in which the error comes round


class Mapper:
    """Measures a window of the ground around the robot. It sees behind obstacles, as none can."""

    def __init__(self, robot: Robot, terrain: Terrain, conditions: Conditions, seed: int) -> None:
        self._conditions, self._ground = conditions, Ground(terrain, conditions.map_cell)
        self._ceiling = outline(robot).height - robot.com_height + CEILING * robot.leg_length
        self._random = np.random.default_rng([seed, 1])
        self._lattice = self._random.uniform(0.0, conditions.map_cell, 2)  # so no edge lies on it
        self._ground.height_below(np.zeros(3))  # so that no tick waits to load it

    def measure(self, position: Vector3) -> ElevationMap:
        """In the map frame, about a body at `position`. The window moves by whole cells."""
        conditions, cell, count = (
            self._conditions,
            self._conditions.map_cell,
            self._conditions.map_cells,
        )
        origin = self._lattice + cell * (np.round(position[:2] / cell) - count // 2)
        x, y = np.meshgrid(*(start + cell * np.arange(count) for start in origin))
        above = np.full(x.shape, position[2] + self._ceiling)
        heights = self._ground.height_below(np.dstack([x, y, above]))
        heights += self._random.normal(0.0, conditions.map_noise, heights.shape)
        heights[self._random.random(heights.shape) < conditions.map_unknown] = np.nan
        return ElevationMap(heights, origin, cell)


class Drift:
    """A localiser's error: always `size` metres along the ground, and up to as much in height."""

    def __init__(self, size: float, seed: int) -> None:
        random = np.random.default_rng([seed, 2])
        self._size, self._phases = size, random.uniform(0.0, math.tau, 2)
        self._rates = math.tau / random.uniform(*DRIFT_PERIODS, 2) * random.choice([-1, 1], 2)

    def added_to(self, T_map_odom: pin.SE3, time: float) -> pin.SE3:
        """What the localiser says at `time` (s), where a perfect one would say `T_map_odom`."""
        bearing, heave = self._phases + self._rates * time
        error = self._size * np.array([math.cos(bearing), math.sin(bearing), math.sin(heave)])
        return pin.SE3(T_map_odom.rotation, T_map_odom.translation + error)
