"""The built-in terrains. Each is sized for the robot that will walk on it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from legged_model.errors import InputError, unknown
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_model.terrain.files import IMAGE_SUFFIXES, YAML_SUFFIXES, read_terrain
from legged_sim.scenes.cave import cave
from legged_sim.scenes.country import field, rough
from legged_sim.scenes.edges import (
    building_stairs,
    edge_distance,
    slope_ahead,
    staircase,
    stairs_ahead,
    step_ahead,
)
from legged_sim.scenes.maze import maze

SLOPE = 15.0  # degrees
BUILDING = (0.17, 0.28)  # m: the rise and the tread of stairs for people, whatever the robot

_BUILDERS: dict[str, Callable[[Robot, int], Terrain]] = {
    "flat": lambda robot, seed: Terrain(),
    "slope": lambda robot, seed: slope_ahead(robot, SLOPE),
    "stairs": lambda robot, seed: staircase(robot),
    "rough": rough,
    "field": field,
    "maze": maze,
    "cave": cave,
    "building": lambda robot, seed: replace(building_stairs(robot, *BUILDING), name="building"),
}
SCENES = tuple(_BUILDERS)  # the names of the built-in terrains


def load_terrain(name: str, robot: Robot, seed: int = 0) -> Terrain:
    """Build one of `SCENES`, or read a terrain from a YAML file or a heightmap image.

    `name` is the scene's name or the file's path. A scene is sized for the `robot`, and the `seed`
    chooses among the random ones: `rough`, `field`, `maze` and `cave`.
    """
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    if name in _BUILDERS:
        return _BUILDERS[name](robot, seed)
    if not name.lower().endswith(YAML_SUFFIXES + IMAGE_SUFFIXES):
        raise unknown("terrain", name, (*SCENES, "a .yaml file", "a heightmap image"))
    return read_terrain(Path(name).expanduser(), robot.leg_length)


__all__ = ["SCENES", "edge_distance", "load_terrain", "slope_ahead", "stairs_ahead", "step_ahead"]
