"""A closed loop: the floor curves up a wall, on to a ceiling, and down again behind the start."""

import itertools

import numpy as np

from legged_gait.limits.outline import outline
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
BOULDER_SPACING = 5.0

# In leg lengths.
BOULDER_RADIUS = (1.2, 1.5)
BOULDER_CENTRE = 1.15  # above the surface, so that it bulges at the knees and leaves room for feet
# Into the way: for knees that swivel, and for others.
BULGE = {True: (0.025, 0.045), False: (-0.6, -0.4)}


def cave(robot: Robot, seed: int) -> Terrain:
    """Pairs of boulders narrow the way, so that knees have something to clear."""
    scale, random = outline(robot).radius, np.random.default_rng(seed)
    centres = [(FLOOR, BEND), (FLOOR, BEND + WALL), (-FLOOR, BEND + WALL), (-FLOOR, BEND)]
    corners = []
    for quarter, centre in enumerate(centres):
        angles = np.pi / 2 * (quarter + np.linspace(0, 1, FACETS + 1))
        corners += list(centre + BEND * np.column_stack([np.sin(angles), -np.cos(angles)]))
    profile = scale * np.array(corners)
    boxes = [slab(a, b, WIDTH * scale, THICKNESS * scale) for a, b in itertools.pairwise(profile)]
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1)))
    swivels = not robot.has_soles and all(len(leg.joints) > 3 for leg in robot.legs)
    length, bulge, spheres = robot.leg_length, BULGE[swivels], []
    for distance in np.arange(0, along[-1], BOULDER_SPACING * scale):
        facet = np.searchsorted(along, distance, side="right") - 1
        ahead = (profile[facet + 1] - profile[facet]) / (along[facet + 1] - along[facet])
        up = length * BOULDER_CENTRE * np.array([-ahead[1], ahead[0]])
        x, z = profile[facet] + (distance - along[facet]) * ahead + up
        radius = length * random.uniform(*BOULDER_RADIUS)
        y = outline(robot).half_width + radius - length * random.uniform(*bulge)
        spheres += [[x, y, z, radius], [x, -y, z, radius]]
    return Terrain("cave", boxes=np.array(boxes), spheres=np.array(spheres))
