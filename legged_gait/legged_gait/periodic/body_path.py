"""Joins the body's way, its sway and the user's pose offset into a `BodyPath`."""

import math
from typing import NamedTuple

import numpy as np

from legged_gait.motion.travel import Way
from legged_gait.plan import BodyPath
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import settle
from legged_model.numerics.rotations import rpy_quaternion, turned
from legged_model.numerics.small_matrices import put
from legged_model.robot import Robot

KNOT_SPACING = 0.15  # in sqrt(L / g); knots keep their times from plan to plan, so none jitters
KNOTS = 28
POSE_RESPONSE = 1.2  # rad per sqrt(L / g), critically damped: gentle enough to keep the feet down


class PoseOffset(NamedTuple):
    """x, y, z (m), roll, pitch and yaw (rad) from the body's way, moving smoothly to a target.

    Heights are above flat ground, so z includes the standing height.
    """

    value: Array
    rate: Array
    target: Array
    omega: float  # rad/s


@kernel
def offset_after(offset: PoseOffset, seconds: float) -> PoseOffset:
    """The same offset, so much later."""
    value, rate = settle(offset.value, offset.rate, offset.target, offset.omega, seconds)
    return PoseOffset(value, rate, offset.target, offset.omega)


def resting_offset(
    robot: Robot, height: float, roll: float = 0.0, pitch: float = 0.0
) -> PoseOffset:
    """An offset that has reached its target. Metres and radians."""
    pose = np.array([0.0, 0.0, height, roll, pitch, 0.0])
    return PoseOffset(pose, np.zeros(6), pose, POSE_RESPONSE / robot.time_scale)


def knot_times(now: float, time_scale: float) -> Array:
    """In seconds: `now`, and then times on a fixed grid."""
    spacing = KNOT_SPACING * time_scale
    times = (math.floor(now / spacing + 0.01) + np.arange(KNOTS, dtype=np.float64)) * spacing
    times[0] = now
    return times


@kernel
def body_path(way: Way, sway: Array, sway_rate: Array, pose_offset: PoseOffset) -> BodyPath:
    """`sway` (m) and its rate (m/s) are x and y in the plan's frame, at each knot."""
    times, poses, velocities = way
    positions, speeds = np.empty(poses.shape), np.empty(poses.shape)
    orientations = np.empty((len(times), 4))
    for k, yaw in enumerate(poses[:, 2]):
        offset, change, _, _ = offset_after(pose_offset, times[k] - times[0])
        forward = velocities[k, 0] + change[0] - velocities[k, 2] * offset[1]
        left = velocities[k, 1] + change[1] + velocities[k, 2] * offset[0]
        shift, speed = turned(offset[0], offset[1], yaw), turned(forward, left, yaw)
        for axis in range(2):
            positions[k, axis] = poses[k, axis] + sway[k, axis] + shift[axis]
            speeds[k, axis] = sway_rate[k, axis] + speed[axis]
        positions[k, 2], speeds[k, 2] = offset[2], change[2]
        put(orientations[k], rpy_quaternion(offset[3], offset[4], yaw + offset[5]))
    return BodyPath(times, positions, speeds, orientations)
