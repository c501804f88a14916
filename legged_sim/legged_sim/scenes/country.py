"""Seeded ground with no edge. Lengths are in leg lengths."""

import dataclasses

import numpy as np
from scipy import ndimage

from legged_gait.limits.outline import outline
from legged_model.arrays import Array
from legged_model.numerics.rotations import turned
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain

STEP = {True: 0.2, False: 0.42}  # a tall one, with soles and without
ROUGH_SAMPLES, ROUGH_CELL = 64, 0.5
ROUGH_HEIGHT = 0.25  # of that step, from the lowest point to the highest
FIELD_SAMPLES, FIELD_CELL = 96, 0.75
HILL_WIDTH = 3.5  # the standard deviation of the blur that makes hills of noise
HILL_SLOPE = 0.33  # the steepest rise over run
ROCKS, SLABS, BOULDERS = 120, 60, 14  # in one period
OBSTACLE_HEIGHT = (0.25, 0.55)  # of that step: rocks and slabs
CLEARING = 2.0  # radii of the robot: level, empty ground about the start


def rough(robot: Robot, seed: int) -> Terrain:
    """Small, sharp bumps."""
    noise = np.random.default_rng(seed).random((ROUGH_SAMPLES, ROUGH_SAMPLES)) - 0.5
    heights = ROUGH_HEIGHT * (STEP[robot.has_soles] * robot.leg_length) * noise
    return _tile("rough", robot, heights, ROUGH_CELL, fade=1.0)


def field(robot: Robot, seed: int) -> Terrain:
    """Hills, with rocks and slabs to step on or over, and boulders to go round."""
    random, scale, shape = np.random.default_rng(seed), robot.leg_length, outline(robot)
    step = STEP[robot.has_soles] * scale
    noise = random.standard_normal((FIELD_SAMPLES, FIELD_SAMPLES))
    hills = ndimage.gaussian_filter(noise, HILL_WIDTH / FIELD_CELL, mode="wrap")
    hills *= HILL_SLOPE / np.hypot(*np.gradient(hills, FIELD_CELL * scale)).max()
    hills -= hills[FIELD_SAMPLES // 2, FIELD_SAMPLES // 2]
    bare = _tile("field", robot, hills, FIELD_CELL, 3 * HILL_WIDTH)
    ground = Ground(bare, scale)

    def scatter(count: int, reach: float) -> Array:
        places = bare.origin + bare.extent * random.random((count, 2))
        places = places[np.hypot(*places.T) > CLEARING * shape.radius + reach * scale]
        heights = ground.height_below(np.column_stack([places, np.zeros(len(places))]))
        return np.column_stack([places, heights])

    spheres, boxes = [], []
    for x, y, z in scatter(ROCKS, 1.0):
        radius = scale * random.uniform(0.2, 0.5)
        spheres.append([x, y, z + step * random.uniform(*OBSTACLE_HEIGHT) - radius, radius])
    for x, y, z in scatter(BOULDERS, 3.0):
        radius = scale * random.uniform(1.0, 1.8)
        spheres.append([x, y, z + radius / 4, radius])
    for x, y, z in scatter(SLABS, 2.0):
        nx, ny, _ = ground.normal([x, y, z])
        yaw, top = random.uniform(-np.pi, np.pi), step * random.uniform(*OBSTACLE_HEIGHT)
        pitch, roll = turned(nx, -ny, yaw)
        boxes.append([x, y, z, *scale * random.uniform(0.6, 1.8, 2), 2 * top, roll, pitch, yaw])
    return dataclasses.replace(bare, spheres=np.array(spheres), boxes=np.array(boxes))


def _tile(name: str, robot: Robot, heights: Array, cell: float, fade: float) -> Terrain:
    """Centre one period on the start, where the heights fade to zero over `fade`."""
    scale, samples = robot.leg_length, len(heights)
    along = cell * scale * (np.arange(samples) - samples // 2)
    beyond = np.hypot(*np.meshgrid(along, along)) - CLEARING * outline(robot).radius
    share = np.clip(beyond / (fade * scale), 0, 1)
    heights = np.pad(heights * share**2 * (3 - 2 * share), (0, 1), mode="wrap")
    floor = heights.min()
    return Terrain(name, floor, heights - floor, np.full(2, along[0]), cell * scale, repeats=True)
