"""How a robot is held before it is let fall."""

import math
from collections.abc import Callable

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Rotation
from legged_model.robot import Robot

LOOSENESS = 0.2  # of the way from the stance to any joint angles, unless it is dropped `anyhow`
PATIENCE = 300  # draws, after which the joints are drawn ever nearer to the stance


def attitude(robot: Robot, side: str, random: np.random.Generator) -> Rotation:
    """With that side down. A biped's belly faces forward, and any other robot's down."""
    quarter, is_biped = math.pi / 2, len(robot.legs) == 2
    roll, pitch = {
        "back": (0.0, -quarter) if is_biped else (math.pi, 0.0),
        "belly": (0.0, quarter * is_biped),
        "side": (random.choice((-quarter, quarter)), 0.0),
        "anyhow": (random.uniform(-math.pi, math.pi), 0.0),
    }[side]
    return np.asarray(pin.rpy.rpyToMatrix(roll, pitch, 0.0))


def joint_angles(
    robot: Robot, side: str, random: np.random.Generator, is_free: Callable[[Array], bool]
) -> Array:
    """At random, but with no limb inside another."""
    share, limits = 1.0 if side == "anyhow" else LOOSENESS, robot.limits
    for draw in range(1, 20 * PATIENCE):
        way = random.uniform(limits.lower, limits.upper) - robot.stance
        joints = robot.stance + share * min(1.0, PATIENCE / draw) * way
        if is_free(joints):
            return joints
    return robot.stance
