"""A seeded maze with one way between any two cells."""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from legged_gait.limits.outline import outline
from legged_model.robot import Robot
from legged_model.terrain import Terrain

ELBOW_ROOM = 1.0  # L between the robot's outline and a wall, in the middle of a cell
WALL_RADIUS = 0.1  # L
WALL_HEIGHT = 1.3  # L


def maze(robot: Robot, seed: int, cells: int = 5) -> Terrain:
    """The robot starts in the cell at the origin. The exit is beyond the opposite corner."""
    scale = robot.leg_length
    pitch = 2 * (outline(robot).radius + (ELBOW_ROOM + WALL_RADIUS) * scale)
    places = np.array([(x, y) for x in range(cells) for y in range(cells)])
    neighbours = np.triu(np.abs(places[:, None] - places).sum(axis=2) == 1)
    weights = neighbours * np.random.default_rng(seed).uniform(1, 2, neighbours.shape)
    closed = neighbours & (minimum_spanning_tree(weights).toarray() == 0)
    ends = []
    for a, b in np.argwhere(closed):
        middle, half = (places[a] + places[b]) / 2, (places[b] - places[a])[::-1] / 2
        ends.append([*(middle - half), *(middle + half)])
    low, high = -0.5, cells - 0.5
    ends += [[low, low, high, low], [low, low, low, high], [low, high, high, high]]
    ends.append([high, low, high, high - 1])
    sizes = np.tile([WALL_RADIUS * scale, WALL_HEIGHT * scale], (len(ends), 1))
    walls = np.hstack([pitch * np.array(ends), sizes])
    return Terrain("maze", walls=walls, exit=pitch * np.array([cells, cells - 1.0]))
