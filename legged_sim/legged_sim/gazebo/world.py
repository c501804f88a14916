"""An SDF world with the ground in it. It uses only what Gazebo Harmonic has too."""

import dataclasses
from pathlib import Path

import numpy as np
import pinocchio as pin
import trimesh

from legged_model.arrays import GRAVITY
from legged_model.errors import InputError
from legged_model.terrain import Terrain
from legged_model.terrain.mesh import MOST_SAMPLES, terrain_mesh
from legged_model.terrain.solids import BOX, CYLINDER, SPHERE, solids_of
from legged_sim.gazebo.sdf import Element, add, add_solid, add_system, primitive, saved_mesh

SOLIDS = {SPHERE: "sphere", BOX: "box", CYLINDER: "cylinder"}
FLOOR_SIZE = 1000.0  # m, as drawn; the plane that collides is as wide as Gazebo makes it
GREY = 0.5


def check_terrain(terrain: Terrain) -> None:
    if terrain.repeats or max(terrain.heights.shape) > MOST_SAMPLES + 1:
        raise InputError(
            f"the terrain {terrain.name!r} is too large for Gazebo: use MuJoCo, or ground that "
            f"does not repeat and has at most {MOST_SAMPLES + 1} heights a side"
        )


def add_world(root: Element, name: str, timestep: float, for_window: bool) -> Element:
    world = add(root, "world", {"gravity": (0, 0, -GRAVITY)}, name=name)
    pace = {"max_step_size": timestep, "real_time_factor": 0}  # whoever steps it sets the pace
    add(world, "physics", pace, name="stepped", type="dart")
    for system in ("Physics", "Imu", "ApplyLinkWrench", *["SceneBroadcaster"] * for_window):
        add_system(world, system)
    add(world, "light", {"direction": (-0.5, 0.1, -0.9)}, name="sun", type="directional")
    return world


def add_ground(world: Element, terrain: Terrain, friction: float, folder: Path) -> None:
    link = add(add(world, "model", {"static": 1}, name="ground"), "link", name="ground")
    plane = {"plane": {"normal": (0, 0, 1), "size": (FLOOR_SIZE, FLOOR_SIZE)}}
    add_solid(link, pin.SE3(np.eye(3), np.array([0, 0, terrain.floor])), plane, friction, GREY)
    if terrain.heights.size:
        none = np.zeros(0)
        bare = dataclasses.replace(terrain, spheres=none, boxes=none, walls=none)
        surface = saved_mesh(trimesh.Trimesh(*terrain_mesh(bare)), folder)
        add_solid(link, pin.SE3.Identity(), surface, friction, GREY)
    for kind, centre, half, rotation, _ in zip(*solids_of(terrain), strict=True):
        add_solid(link, pin.SE3(rotation, centre), primitive(SOLIDS[kind], half), friction, GREY)
