"""A terrain as a static model, with every sample of its heights.

Of a terrain that repeats, the model is one period and a border. It is moved by whole periods to
stay under the robot, which feels nothing of that.
"""

import dataclasses
import itertools
from pathlib import Path

import numpy as np
import pinocchio as pin
import trimesh

from legged_gait.limits.outline import outline
from legged_model.arrays import Array, Vector2
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_model.terrain.description import MAX_OBSTACLES
from legged_model.terrain.mesh import height_mesh
from legged_model.terrain.solids import BOX, CYLINDER, SPHERE, solids_of
from legged_sim.gazebo.sdf import Element, add, add_solid, primitive, saved_mesh

MODEL = "ground"
SOLIDS = {SPHERE: "sphere", BOX: "box", CYLINDER: "cylinder"}
FLOOR_SIZE = 1000.0  # m, as drawn; the plane that collides is as wide as Gazebo makes it
GREY = 0.5
SLACK = 1.0  # L past the period's edge before the model moves, so that it does not go to and fro
MOST_HEIGHTS = 2_000_000  # with the border


class GroundModel:
    """A terrain for Gazebo. Raises `InputError` for one that repeats too finely."""

    def __init__(self, terrain: Terrain, robot: Robot) -> None:
        self._terrain, self._slack = terrain, SLACK * robot.leg_length
        self._border = (outline(robot).berth + 2 * self._slack) * terrain.repeats
        self._shift = np.zeros(2)
        if terrain.repeats:
            size = terrain.extent + 2 * self._border
            obstacles = terrain.obstacle_count * np.prod(size / terrain.extent)
            if np.prod(size / terrain.cell) > MOST_HEIGHTS or obstacles > 2 * MAX_OBSTACLES:
                raise InputError(
                    f"the terrain {terrain.name!r} repeats too finely for Gazebo: make its "
                    "heightmap wider or its image smaller, or use MuJoCo"
                )

    def follow(self, position: Vector2) -> Vector2 | None:
        """Where the model must go to stay under a robot at `position`; None if it may stay."""
        terrain = self._terrain
        offset = position - self._shift - terrain.origin - terrain.extent / 2
        if not terrain.repeats or not np.any(np.abs(offset) > terrain.extent / 2 + self._slack):
            return None
        self._shift = self._shift + np.round(offset / terrain.extent) * terrain.extent
        return self._shift

    def add_to(self, world: Element, start: Vector2, friction: float, folder: Path) -> None:
        """Write the model into `world`, under a robot at `start`, and its mesh into `folder`."""
        terrain = self._terrain
        self.follow(start)
        content = {"static": 1, "pose": _moved(*self._shift, 0.0)}
        link = add(add(world, "model", content, name=MODEL), "link", name=MODEL)
        if not terrain.repeats:
            plane = {"plane": {"normal": (0, 0, 1), "size": (FLOOR_SIZE, FLOOR_SIZE)}}
            add_solid(link, _moved(0.0, 0.0, terrain.floor), plane, friction, GREY)
        if terrain.heights.size:
            more = int(np.ceil(self._border / terrain.cell))
            rows, columns = (np.arange(-more, count + more) for count in terrain.heights.shape)
            mesh = trimesh.Trimesh(*height_mesh(terrain, columns, rows), process=False)
            add_solid(link, pin.SE3.Identity(), saved_mesh(mesh, folder), friction, GREY)
        solids = solids_of(dataclasses.replace(terrain, repeats=False))
        for kind, centre, half, rotation, _, bounds in zip(*solids, solids.half_bounds()):
            for place in self._copies(centre, bounds):
                geometry = primitive(SOLIDS[kind], half)
                add_solid(link, pin.SE3(rotation, place), geometry, friction, GREY)

    def _copies(self, centre: Array, bounds: Array) -> list[Array]:
        """The centres of a solid's copies that reach into the period or its border."""
        terrain = self._terrain
        if not terrain.repeats:
            return [centre]
        offset, reach = terrain.origin - centre[:2], self._border + bounds[:2]
        first = np.ceil((offset - reach) / terrain.extent).astype(int)
        last = np.floor((offset + reach) / terrain.extent).astype(int) + 1
        tiles = itertools.product(*map(range, first, last + 1))
        return [centre + np.append(terrain.extent * tile, 0.0) for tile in tiles]


def _moved(*position: float) -> pin.SE3:
    return pin.SE3(np.eye(3), np.array(position))
