"""A closed loop: the floor curves up a wall, on to a ceiling, and down again behind the start."""

import itertools

import numpy as np

from legged_gait.outline import outline
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_model.terrain.description import slab

# In radii of the robot.
FLOOR = 2.5  # level, each way from the start
BEND = 2.5  # the radius of each corner
WALL = 2.0  # upright, between two corners
WIDTH = 8.0
THICKNESS = 0.3
FACETS = 6  # to a corner
BOULDER_SPACING = 1.6
BOULDER_OFFSET = (0.75, 1.1)  # from the middle of the way: about where the feet go
BOULDER_RADIUS = (0.35, 0.55)  # L


def cave(robot: Robot, seed: int) -> Terrain:
    """Boulders line the way, so that legs have something to clear."""
    scale, random = outline(robot).radius, np.random.default_rng(seed)
    centres = [(FLOOR, BEND), (FLOOR, BEND + WALL), (-FLOOR, BEND + WALL), (-FLOOR, BEND)]
    corners = []
    for quarter, centre in enumerate(centres):
        angles = np.pi / 2 * (quarter + np.linspace(0, 1, FACETS + 1))
        corners += list(centre + BEND * np.column_stack([np.sin(angles), -np.cos(angles)]))
    profile = scale * np.array(corners)
    boxes = [slab(a, b, WIDTH * scale, THICKNESS * scale) for a, b in itertools.pairwise(profile)]
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1)))
    spheres = []
    for number, distance in enumerate(np.arange(0, along[-1], BOULDER_SPACING * scale)):
        x, z = (np.interp(distance, along, axis) for axis in profile.T)
        y = (-1) ** number * scale * random.uniform(*BOULDER_OFFSET)
        spheres.append([x, y, z, robot.leg_length * random.uniform(*BOULDER_RADIUS)])
    return Terrain("cave", boxes=np.array(boxes), spheres=np.array(spheres))
