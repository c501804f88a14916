"""Flat ground, then an edge: slopes, steps and stairs. Heights are in leg lengths."""

import math

import numpy as np

from legged_model.numerics.rotations import yaw_rotation
from legged_model.robot import Robot
from legged_model.terrain import Terrain
from legged_model.terrain.description import slab

RUN_UP = 1.0  # L, from the front toes to the edge
LENGTH = 40.0  # L: of a ramp, and of the level ground at a raised end
WIDTH = 40.0  # L
FLIGHT = 10  # stairs up, and as many down
STAIR = {True: (0.15, 0.4), False: (0.35, 0.9)}  # rise and tread in L, with soles and without
LANDING = 5  # treads


def edge_distance(robot: Robot) -> float:
    """The x, in metres, at which a slope, a step or the stairs begin: L ahead of the toes."""
    toes = max(leg.contact_points[:, 0].max() for leg in robot.legs)
    return float(toes + RUN_UP * robot.leg_length)


def slope_ahead(robot: Robot, degrees: float) -> Terrain:
    """Level ground, then a ramp of so many `degrees`, then level ground. Negative is downhill."""
    length, width = LENGTH * robot.leg_length, WIDTH * robot.leg_length
    angle = math.radians(degrees)
    near = np.array([edge_distance(robot), 0.0])
    far = near + length * np.array([math.cos(angle), math.sin(angle)])
    onward = np.array([length, 0.0])
    start, end = (far, far + onward) if degrees > 0 else (near - onward, near)
    depth = max(abs(far[1]), robot.leg_length)
    boxes = [slab(near, far, width, depth), slab(start, end, width, depth)]
    return Terrain("slope", floor=min(0.0, far[1]), boxes=np.array(boxes))


def step_ahead(robot: Robot, rise: float) -> Terrain:
    """Level ground with one step, of `rise` leg lengths. Negative is down."""
    return stairs_ahead(robot, [rise], LENGTH)


def staircase(robot: Robot) -> Terrain:
    """A flight up, a landing, and a flight down."""
    rise, tread = STAIR[robot.has_soles]
    return stairs_ahead(robot, [rise] * FLIGHT + [0.0] * LANDING + [-rise] * FLIGHT, tread)


def building_stairs(robot: Robot, rise: float, tread: float, skew: float = 0.0) -> Terrain:
    """The `staircase` with a `rise` and a `tread` in metres, and `skew` radians off square."""
    rises = rise / robot.leg_length * np.repeat([1.0, 0.0, -1.0], [FLIGHT, LANDING, FLIGHT])
    boxes = stairs_ahead(robot, rises.tolist(), tread / robot.leg_length).boxes
    pivot = np.array([edge_distance(robot), 0.0, 0.0])
    boxes[:, :3] = pivot + (boxes[:, :3] - pivot) @ yaw_rotation(skew).T
    boxes[:, 8] = skew
    return Terrain("stairs", boxes=boxes)


def staircase_end(robot: Robot) -> float:
    """The x at which a robot has all its feet beyond the `staircase`."""
    length = (2 * FLIGHT + LANDING) * STAIR[robot.has_soles][1] * robot.leg_length
    return 2 * edge_distance(robot) + length


def stairs_ahead(robot: Robot, rises: list[float], tread: float) -> Terrain:
    """Level ground, then a stair for each of `rises`. The last level runs on.

    Each rise, which may be zero or negative, and the `tread` are in leg lengths.
    """
    scale = robot.leg_length
    levels = scale * np.cumsum([0.0, *rises])
    edges = edge_distance(robot) + scale * tread * np.arange(len(rises))
    edges = np.array([edges[0] - LENGTH * scale, *edges, edges[-1] + LENGTH * scale])
    risers = np.flatnonzero([1.0, *rises, 1.0])
    levels, edges = levels[risers[:-1]], edges[risers]
    floor = round(levels.min(), 9)
    boxes = [
        slab(np.array([near, z]), np.array([far, z]), WIDTH * scale, z - floor + scale)
        for near, far, z in zip(edges[:-1], edges[1:], levels, strict=True)
        if z > floor + 1e-6
    ]
    return Terrain("stairs", floor=floor, boxes=np.array(boxes))
