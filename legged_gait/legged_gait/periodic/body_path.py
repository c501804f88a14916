"""Joins the body's way, its sway and the user's pose offset into a `BodyPath`."""

import math

import numpy as np

from legged_gait.plan import BodyPath
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import rpy_quaternion
from legged_model.robot import Robot

KNOT_SPACING = 0.15  # in sqrt(L / g); knots keep their times from plan to plan, so none jitters
KNOTS = 28
POSE_RESPONSE = 1.2  # rad per sqrt(L / g), critically damped: gentle enough to keep the feet down


class PoseOffset:
    """x, y, z, roll, pitch and yaw from the body's way, moving smoothly toward a target."""

    def __init__(self, robot: Robot) -> None:
        self._omega = POSE_RESPONSE / robot.time_scale
        self.target = np.zeros(6)
        self._value = np.zeros(6)
        self._rate = np.zeros(6)

    @property
    def yaw(self) -> float:
        return float(self._value[5])

    def advance(self, seconds: float) -> None:
        self._value, self._rate = _settle(
            self._value, self._rate, self.target, self._omega, seconds
        )

    def path(
        self, times: Array, poses: Array, velocities: Array, sway: Array, sway_rate: Array
    ) -> BodyPath:
        """Heights are above flat ground, so the target's z includes the standing height."""
        state = (self._value, self._rate, self.target, self._omega)
        return BodyPath(times, *_compose(times, poses, velocities, sway, sway_rate, *state))

    def jump_to(self, target: Array) -> None:
        self.target, self._value, self._rate = target, target.copy(), np.zeros(6)


def knot_times(now: float, time_scale: float) -> Array:
    spacing = KNOT_SPACING * time_scale
    times = (math.floor(now / spacing + 0.01) + np.arange(KNOTS, dtype=np.float64)) * spacing
    times[0] = now
    return times


@kernel
def _settle(
    value: Array, rate: Array, target: Array, omega: float, seconds: float
) -> tuple[Array, Array]:
    fade = math.exp(-omega * seconds)
    new_value, new_rate = np.empty(len(value)), np.empty(len(value))
    for i in range(len(value)):
        drive = (rate[i] + omega * (value[i] - target[i])) * seconds
        new_value[i] = target[i] + (value[i] - target[i] + drive) * fade
        new_rate[i] = (rate[i] - omega * drive) * fade
    return new_value, new_rate


@kernel
def _compose(
    times: Array,
    poses: Array,
    velocities: Array,
    sway: Array,
    sway_rate: Array,
    value: Array,
    rate: Array,
    target: Array,
    omega: float,
) -> tuple[Array, Array, Array]:
    knots = len(times)
    positions, speeds = np.empty((knots, 3)), np.empty((knots, 3))
    orientations = np.empty((knots, 4))
    for k in range(knots):
        offset, change = _settle(value, rate, target, omega, times[k] - times[0])
        cosine, sine = math.cos(poses[k, 2]), math.sin(poses[k, 2])
        forward = velocities[k, 0] + change[0] - velocities[k, 2] * offset[1]
        left = velocities[k, 1] + change[1] + velocities[k, 2] * offset[0]
        positions[k, 0] = poses[k, 0] + sway[k, 0] + cosine * offset[0] - sine * offset[1]
        positions[k, 1] = poses[k, 1] + sway[k, 1] + sine * offset[0] + cosine * offset[1]
        speeds[k, 0] = sway_rate[k, 0] + cosine * forward - sine * left
        speeds[k, 1] = sway_rate[k, 1] + sine * forward + cosine * left
        positions[k, 2], speeds[k, 2] = offset[2], change[2]
        quaternion = rpy_quaternion(offset[3], offset[4], poses[k, 2] + offset[5])
        for i in range(4):
            orientations[k, i] = quaternion[i]
    return positions, speeds, orientations
