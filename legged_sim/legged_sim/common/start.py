"""Where a robot stands at the start."""

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_model.terrain import Ground
from legged_sim.conditions import Conditions


def start_feet(robot: Robot, conditions: Conditions) -> Array:
    """Each foot, or the corners of each sole, in the map; z is from the body frame."""
    feet = np.concatenate([leg.contact_points for leg in robot.legs])
    feet[:, :2] += conditions.start_x, conditions.start_y
    return feet


def start_position(robot: Robot, ground: Ground, conditions: Conditions) -> Vector3:
    """Of the body frame: as low as it can be with no foot in the ground.

    The robot starts on the height function, or on what covers it up to the height of its hips.
    """
    start = np.array([conditions.start_x, conditions.start_y, 0.0])
    feet = start_feet(robot, conditions)
    feet[:, 2] = ground.terrain.floor
    hips = max(0.0, ground.height_below(feet).max()) + robot.leg_length
    feet[:, 2] = hips
    height = ground.height_below(feet).max()
    if height >= hips:
        where = f"({start[0]:g}, {start[1]:g})"
        raise InputError(f"the robot would start inside an obstacle at {where}; move one of them")
    start[2] = height + robot.com_height
    return start
