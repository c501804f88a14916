"""The body's way over the ground: a pose (x, y, yaw) driven by a ramped velocity."""

import math
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.rotations import turned
from legged_model.numerics.small_matrices import clamp, put


class Way(NamedTuple):
    """The body's way at each knot, in the plan's frame."""

    times: Array  # s
    poses: Array  # x and y in m, and yaw in rad
    velocities: Array  # forward and left in m/s, and yaw rate in rad/s


@kernel
def ramp(velocity: Vector3, command: Vector3, acceleration: Vector3, seconds: float) -> Vector3:
    """Forward, left and yaw rate, after `seconds` of moving toward `command`."""
    result = np.empty(3)
    for i in range(3):
        most = acceleration[i] * seconds
        result[i] = velocity[i] + clamp(command[i] - velocity[i], -most, most)
    return result


@jitable
def along_arc(pose: Vector3, velocity: Vector3, seconds: float) -> Vector3:
    """The pose after `seconds`, which may be negative, at a steady velocity."""
    half_turn = velocity[2] * seconds / 2
    chord = seconds * (math.sin(half_turn) / half_turn if abs(half_turn) > 1e-6 else 1.0)
    x, y = turned(velocity[0], velocity[1], pose[2] + half_turn)
    return np.array((pose[0] + chord * x, pose[1] + chord * y, pose[2] + 2 * half_turn))


@kernel
def travel(
    pose: Vector3, velocity: Vector3, command: Vector3, acceleration: Vector3, times: Array
) -> Way:
    """The pose and the velocity at each of `times`, of which the first is now."""
    poses, velocities = np.empty((len(times), 3)), np.empty((len(times), 3))
    for knot in range(len(times)):
        seconds = times[knot] - times[max(knot - 1, 0)]
        pose = along_arc(pose, ramp(velocity, command, acceleration, seconds / 2), seconds)
        velocity = ramp(velocity, command, acceleration, seconds)
        put(poses[knot], pose)
        put(velocities[knot], velocity)
    return Way(times, poses, velocities)


@kernel
def neutral_points(way: Way, homes: Array, midstance: Array) -> tuple[Array, Array]:
    """Where each foot is at home half way through its stance, and the body's yaw then.

    At a steady speed v that is `v T_stance / 2` ahead of home at touchdown.
    """
    (times, poses, velocities), (legs, holds) = way, midstance.shape
    points, headings = np.zeros((legs, holds, 3)), np.empty((legs, holds))
    for leg in range(legs):
        for hold in range(holds):
            time, knot = midstance[leg, hold], 0
            while knot < len(times) - 1 and times[knot + 1] <= time:
                knot += 1
            x, y, yaw = along_arc(poses[knot], velocities[knot], time - times[knot])
            home_x, home_y = turned(homes[leg, 0], homes[leg, 1], yaw)
            points[leg, hold, 0], points[leg, hold, 1] = x + home_x, y + home_y
            headings[leg, hold] = yaw
    return points, headings
