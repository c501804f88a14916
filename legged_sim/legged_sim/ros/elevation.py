"""Publishes the simulated mapper's `elevation_map`."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np
from builtin_interfaces.msg import Time
from grid_map_msgs.msg import GridMap

from legged_model.arrays import Vector3
from legged_model.terrain import ElevationMap, Terrain
from legged_ros.grid_map_message import grid_map_message
from legged_ros.node import RobotNode
from legged_sim.common.perception import Mapper
from legged_sim.conditions import TICK, Conditions
from legged_sim.simulator import Simulator

TILE = 50  # cells a side that are measured in a tick: a whole map would make that tick late


class ElevationOutput:
    """The window is about the pose at its stamp. It is published once every tile is measured."""

    def __init__(self, node: RobotNode, conditions: Conditions) -> None:
        self._robot, self._frame, self._conditions = node.robot, node.frame("map"), conditions
        self._topic = node.create_publisher(GridMap, "elevation_map", 1)
        self._period = round(1 / (conditions.map_rate * TICK))  # ticks
        # Tiles grow where there would be more of them than ticks.
        self._across = min(math.ceil(conditions.map_cells / TILE), math.isqrt(self._period - 1))
        self._side = math.ceil(conditions.map_cells / self._across)
        self.restart()

    def look_at(self, terrain: Terrain, seed: int) -> None:
        """Map this terrain from now on."""
        tile = dataclasses.replace(self._conditions, map_cells=self._side)
        self._mapper = Mapper(self._robot, terrain, tile, seed)

    def restart(self) -> None:
        """The robot has been put back, so a map that is half made is of the wrong place."""
        self._work: Iterator[None] = iter(())
        self._ticks = 0

    def tick(self, simulator: Simulator, stamp: Time) -> None:
        """Call it once a tick."""
        if self._ticks % self._period == 0:
            self._work = self._measure(simulator.truth().body_position, stamp)
        self._ticks += 1
        next(self._work, None)

    def _measure(self, position: Vector3, stamp: Time) -> Iterator[None]:
        cell, count, side = self._conditions.map_cell, self._conditions.map_cells, self._side
        first = (
            np.round(position[:2] / cell) - count // 2 + side // 2
        )  # that tile's centre, in cells
        heights, origins = np.empty((self._across * side,) * 2), []
        for y, x in itertools.product(range(0, len(heights), side), repeat=2):
            tile = self._mapper.measure(np.append(cell * np.add(first, (x, y)), position[2]))
            heights[y : y + side, x : x + side] = tile.heights
            origins.append(tile.origin)
            yield
        elevation = ElevationMap(heights[:count, :count], origins[0], cell)
        self._topic.publish(grid_map_message(elevation, self._frame, stamp))
