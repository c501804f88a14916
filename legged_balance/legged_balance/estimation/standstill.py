"""Measures the gyro's bias, and which way is up, while servos hold the robot in one pose.

To hold a heading, the bias must be known to about 0.001 rad/s. Nothing moves a robot whose joints
are still, so the gyro's integral is then a straight line, and its slope is the bias. Durations are
in seconds, since they follow from the sensor's noise and not from the robot's size.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.raw_gyro import LARGEST
from legged_balance.sensing.validator import Reading
from legged_model.arrays import Array, Vector3
from legged_model.numerics.small_matrices import clamp, norm

WINDOW = 1.0  # s, at least: averages a cheap gyro's noise to under 0.001 rad/s
SETTLING = 0.2  # s that are left out, as the robot sags on to its servos
RECENT = 0.75  # of a longer wait is used: more readings average a sway, but the first are unsettled
LOOK_EVERY = 0.1  # s
HELD_JOINT = 0.01  # rad: above a servo's dead band, and far below a step
# Rad RMS about the line. The first is twice what noise leaves. A robot that goes on trembling is
# allowed more and more, up to the second: a rough bias is better than none.
TREMOR = (0.0005, 0.004)
# Rad/s at which gravity may turn in the body, likewise. A slow sway looks like a straight line for
# a while, and only the accelerometer tells. The first is three times what its noise leaves.
TILTING = (0.007, 0.02)
PATIENCE = 4.0  # s, after which a robot that is carried or shaken may walk all the same


class Calibration(NamedTuple):
    """In body axes."""

    gyro_bias: Vector3  # rad/s
    up: Vector3  # a unit vector
    seconds: float  # of readings behind it


class Standstill:
    """Give it each reading for as long as the bias is unknown."""

    def __init__(self) -> None:
        self._samples: deque[Array] = deque()  # the time, the gyro's integral, the specific force
        self._angle, self._pose = np.zeros(3), np.zeros(0)
        self._held_for = self._waited = self._next_look = 0.0

    @property
    def worth_waiting(self) -> bool:
        """Whether a robot should still put off its first step."""
        return self._waited < PATIENCE

    def update(self, reading: Reading) -> Calibration | None:
        """The result, at a moment when the robot has been still for long enough."""
        samples, pose = self._samples, reading.joint_positions * ~reading.spinning
        self._waited += reading.elapsed
        self._held_for += reading.elapsed
        if not self._pose.size or np.abs(pose - self._pose).max() > HELD_JOINT:
            self._pose, self._held_for = pose, 0.0
            samples.clear()
        self._angle += reading.angular_velocity * reading.elapsed
        samples.append(np.concatenate(([reading.time], self._angle, reading.specific_force)))
        window = clamp(RECENT * self._held_for, WINDOW, PATIENCE)
        while samples[0][0] < reading.time - window:
            samples.popleft()
        if self._held_for < SETTLING + WINDOW or self._waited < self._next_look or len(samples) < 3:
            return None
        self._next_look = self._waited + LOOK_EVERY
        span = (SETTLING + WINDOW, PATIENCE)
        tremor, tilting = (float(np.interp(self._waited, span, each)) for each in (TREMOR, TILTING))
        return None if reading.imu_fault else _fit(np.array(samples), tremor, tilting)


def _fit(samples: Array, tremor: float, tilting: float) -> Calibration | None:
    mean = samples.mean(axis=0)
    times, angles, force = samples[:, 0] - mean[0], samples[:, 1:4] - mean[1:4], mean[4:]
    bias = times @ angles / (times @ times)
    if (angles - np.outer(times, bias)).std(axis=0).max() > tremor or norm(bias) > LARGEST:
        return None
    change = times @ samples[:, 4:] / (times @ times)
    if norm(np.cross(force, change)) >= tilting * (force @ force):
        return None
    return Calibration(bias, force / norm(force), float(times[-1] - times[0]))
