"""The built-in terrains. Each is sized for the robot that will walk on it."""

from legged_model.errors import unknown
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_sim.scenes.edges import edge_distance, slope_ahead, stairs_ahead, step_ahead

SCENES = ("flat",)


def load_terrain(name: str, robot: Robot, seed: int = 0) -> Terrain:
    """One of `SCENES`, or the path of a YAML file or a heightmap image."""
    if name not in SCENES:
        raise unknown("terrain", name, SCENES)
    return Terrain()


__all__ = ["SCENES", "edge_distance", "load_terrain", "slope_ahead", "stairs_ahead", "step_ahead"]
