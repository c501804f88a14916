"""The room that a walking robot takes, and how it may be asked to move."""

import math
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from legged_gait.limits.legs import BACKWARD_SHARE, leg_limits
from legged_gait.limits.outline import standing_hull
from legged_gait.limits.playback import top_speeds
from legged_gait.navigation.navigator import CRUISE
from legged_gait.periodic.speed import ACCELERATION, SOLE_ACCELERATION
from legged_gait.ros.settings import FOR_A_REAL_ROBOT
from legged_model.arrays import GRAVITY, Array, Vector3
from legged_model.errors import InputError
from legged_model.kinematics.forward import link_pose, posed
from legged_model.robot import Robot

BASE_FRAME = "base_footprint"
SIDES = 8  # of the footprint: Nav2 traces each one for every pose that it tries
STRIDE = 0.2  # L by which a leg reaches ahead of and behind its stance, at the cruising speed
SWAY = 0.15  # L all round: the trunk rocks, and the feet step aside to turn
SIDEWAYS_SHARE = 0.5  # of the cruising speed: the lidar sees little of what is beside the robot
LEAST_SIDEWAYS = 0.1  # of the cruising speed: a robot that is slower sideways turns to steer
ASKEW = 0.1  # rad by which a URDF's own base frame may be turned from the way that it walks


class Envelope(NamedTuple):
    """In SI units. Velocities are forward, left and the yaw rate."""

    footprint: Array  # (corners, 2), anticlockwise, in `BASE_FRAME`
    fastest: Vector3
    backward: float  # the top speed in reverse
    acceleration: Vector3


def envelope(robot: Robot) -> Envelope:
    """The speeds hold on position servos and under a real robot's limit, so one set serves all."""
    top = top_speeds(robot, servos=True)
    if not (top[0] > 0 and top[2] > 0):
        raise InputError(f"Nav2 can't steer {robot.name}: its top speed or its turn rate is zero")
    gentle = min(CRUISE[robot.has_soles], math.sqrt(FOR_A_REAL_ROBOT["max_froude"]))
    forward = min(gentle * robot.speed_scale, top[0])
    sideways = min(SIDEWAYS_SHARE * forward, top[1]) * (top[1] >= LEAST_SIDEWAYS * forward)
    turn = min(forward / max(leg_limits(robot).radius, robot.leg_length), top[2])
    linear = (SOLE_ACCELERATION if robot.has_soles else ACCELERATION) * GRAVITY
    return Envelope(
        footprint=_footprint(robot),
        fastest=np.array([forward, sideways, turn]),
        backward=BACKWARD_SHARE * forward,
        acceleration=np.array([linear, linear, 2 * linear / robot.leg_length]),
    )


def _footprint(robot: Robot) -> Array:
    """The polygon whose sides touch the standing robot, moved out by its stride and its sway."""
    hull = standing_hull(robot, robot.shapes)
    angles = math.tau * np.arange(SIDES) / SIDES
    normals = np.c_[np.cos(angles), np.sin(angles), np.zeros(SIDES)]
    body = np.array([hull.extents(normal).max() for normal in normals])
    soles = np.vstack([leg.contact_points for leg in robot.legs]) @ normals.T
    stride = STRIDE * robot.leg_length * np.abs(normals[:, 0])
    feet = soles.max(axis=0) + robot.foot_radii.max() + stride
    reach = np.maximum(body, feet) + SWAY * robot.leg_length - normals @ _base_origin(robot)
    pairs = [[side, (side + 1) % SIDES] for side in range(SIDES)]
    return np.array([np.linalg.solve(normals[pair, :2], reach[pair]) for pair in pairs])


def _base_origin(robot: Robot) -> Vector3:
    """In the body frame. `balance` puts `BASE_FRAME` under the root, unless the URDF has one."""
    if not robot.model.existBodyName(BASE_FRAME):
        return np.array(robot.T_body_base.translation)
    pose = link_pose(robot, posed(robot), BASE_FRAME)
    if np.linalg.norm(pin.log3(pose.rotation)) > ASKEW:
        raise InputError(
            f"Nav2 needs {BASE_FRAME} to have x forward and z up, and the link of that name in"
            f" {robot.name} does not: turn it, or rename it and that frame is made for you"
        )
    return np.array(pose.translation)
