"""How far `body_pose` may move the body over standing feet."""

import math

import numpy as np

from legged_model.arrays import Array
from legged_model.robot import Robot

SHIFT_SHARE = 0.4  # of the way to the edge of the support
SPARE_REACH_SHARE = 0.6  # of what is left before a leg is straight
DEEPEST_CROUCH = 0.3  # of L
MOST_TILT = 0.35  # rad
MOST_TWIST = 0.35  # rad


def pose_limits(robot: Robot) -> tuple[Array, Array]:
    """The lowest and the highest x, y, z, roll, pitch and yaw."""
    homes = np.abs([leg.home[:2] for leg in robot.legs]).max(axis=0)
    sole = robot.legs[0].sole
    shift = SHIFT_SHARE * (homes + (0.0 if sole is None else sole))
    spare = min(leg.reach + leg.radius - math.dist(leg.hip, leg.home) for leg in robot.legs)
    rise = SPARE_REACH_SHARE * max(spare, 0.0)
    hips = np.abs([leg.hip[:2] for leg in robot.legs]).max(axis=0)
    roll, pitch = np.minimum(rise / (hips[::-1] + 1e-9), MOST_TILT)
    upper = np.array([*shift, rise, roll, pitch, MOST_TWIST])
    lower = -upper
    lower[2] = -DEEPEST_CROUCH * robot.leg_length
    return lower, upper
