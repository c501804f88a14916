"""Measures a gyro's bias that is too large for the robot ever to seem at rest.

Such a gyro says that the body turns, and the controller turns it back, so the joints move too. But
while every foot is down the legs tell how the body really turns, and so does gravity.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.body import LegOdometry
from legged_balance.sensing.validator import Reading
from legged_model.arrays import GRAVITY, Array, Vector3
from legged_model.numerics.small_matrices import norm

SPAN = 0.3  # s: long enough to average the noise, and two in a row must agree
SMALLEST = 0.02  # rad/s: under it the robot comes to rest, where the bias is measured finely
LARGEST = 0.1  # rad/s: a raw gyro's is up to 0.05 on each axis
SLOW_JOINT = 0.3  # rad/s: above what it takes to cancel the largest, and below a step
AGREEMENT = 0.4  # of the bias: by how much its two spans may differ


def turn_per_joint(legs: LegOdometry) -> Array:
    """The body's turn over planted feet, in body axes, for a small turn of each joint."""
    rows = np.vstack(list(legs.dynamics.feet.contact_jacobians))
    turns: Array = -np.linalg.pinv(rows[:, :6], rcond=1e-3)[3:] @ rows[:, 6:]
    return turns


class _Span(NamedTuple):
    """Means, in body axes."""

    gyro: Vector3  # rad/s
    turn: Vector3  # rad/s, by the legs
    force: Vector3  # m/s²


class RawGyro:
    """Compares the gyro with the legs over spans in which the robot keeps its feet down."""

    def __init__(self) -> None:
        self._last: _Span | None = None
        self._start: Array | None = None  # the joints' positions, when this span began
        self._gyro, self._force, self._seconds = np.zeros(3), np.zeros(3), 0.0

    def interrupt(self) -> None:
        """A foot is up, or there is no IMU."""
        self._last = self._start = None

    def update(self, reading: Reading, legs: LegOdometry, known: Vector3) -> Vector3 | None:
        """The bias, at a moment when it is found to be far from the `known` one."""
        if self._start is None:
            self._begin(reading)
            return None
        self._gyro += reading.angular_velocity * reading.elapsed
        self._force += reading.specific_force * reading.elapsed
        self._seconds += reading.elapsed
        if self._seconds < SPAN:
            return None
        speeds = (reading.joint_positions - self._start) * ~reading.spinning / self._seconds
        if np.abs(speeds).max() > SLOW_JOINT:
            self.interrupt()
            return None
        gyro, force = self._gyro / self._seconds, self._force / self._seconds
        first, second = self._last, _Span(gyro, turn_per_joint(legs) @ speeds, force)
        self._last = second
        self._begin(reading)
        return None if first is None else _bias(first, second, known)

    def _begin(self, reading: Reading) -> None:
        self._start, self._seconds = reading.joint_positions, 0.0
        self._gyro[:] = self._force[:] = 0.0


def _bias(first: _Span, second: _Span, known: Vector3) -> Vector3 | None:
    early, late = first.gyro - first.turn, second.gyro - second.turn
    bias = (early + late) / 2
    error = norm(bias - known)
    if error < SMALLEST or norm(bias) > LARGEST or norm(early - late) > AGREEMENT * error:
        return None
    # Ground that tilts turns the body too, and legs that hang in the air do not. Gravity tells
    # those from a bias, but a sway disturbs it, so it only chooses between the old and the new.
    turn, up = (first.turn + second.turn) / 2, second.force / GRAVITY
    by_gravity = bias + turn - up * (turn @ up) - np.cross(up, first.force / GRAVITY) / SPAN
    return bias if norm(by_gravity - bias) < norm(by_gravity - known) else None
