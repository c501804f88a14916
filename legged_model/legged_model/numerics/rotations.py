"""Rotations for compiled kernels, which can't call Pinocchio or SciPy."""

import math
from typing import TypeVar

import numpy as np

from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import inlined, jitable, kernel
from legged_model.numerics.small_matrices import norm
from legged_model.numerics.triples import Triple

Angle = TypeVar("Angle", float, Array)


@jitable
def from_quaternion(x: float, y: float, z: float, w: float) -> Rotation:
    """The quaternion need not have unit length."""
    scale = 2.0 / (x * x + y * y + z * z + w * w)
    first = 1.0 - scale * (y * y + z * z), scale * (x * y - z * w), scale * (x * z + y * w)
    second = scale * (x * y + z * w), 1.0 - scale * (x * x + z * z), scale * (y * z - x * w)
    third = scale * (x * z - y * w), scale * (y * z + x * w), 1.0 - scale * (x * x + y * y)
    return np.array((first, second, third))


@inlined
def _axial(rotation: Rotation) -> Triple:
    """The axis, times twice the sine of the angle."""
    r = rotation
    return r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1]


@kernel
def to_quaternion(rotation: Rotation) -> Array:
    """x, y, z, w. It is built from its largest component, so no rotation loses precision."""
    result, trace = np.empty(4), rotation[0, 0] + rotation[1, 1] + rotation[2, 2]
    axial = _axial(rotation)
    if trace > 0:
        result[0], result[1], result[2] = axial
        result[3] = 1 + trace
    else:
        i = 0 if rotation[0, 0] > rotation[1, 1] else 1
        i = i if rotation[i, i] > rotation[2, 2] else 2
        for j in range(3):
            result[j] = rotation[i, j] + rotation[j, i]
        result[i], result[3] = 1 + 2 * rotation[i, i] - trace, axial[i]
    return result / norm(result)


@kernel
def from_vector(turn: Vector3) -> Rotation:
    """The rotation about `turn` by its length."""
    angle = norm(turn) + 1e-12
    scale = math.sin(angle / 2) / angle
    return from_quaternion(scale * turn[0], scale * turn[1], scale * turn[2], math.cos(angle / 2))


@jitable
def to_vector(rotation: Rotation) -> Vector3:
    """The inverse of `from_vector`, for turns of less than half a circle."""
    axis: Vector3 = np.array(_axial(rotation)) / 2
    sine = norm(axis) + 1e-12
    cosine = (rotation[0, 0] + rotation[1, 1] + rotation[2, 2] - 1) / 2
    return axis * (math.atan2(sine, cosine) / sine)


@kernel
def surface_frame(normal: Vector3, heading: float) -> Rotation:
    """Turned by `heading` about the vertical, then tilted the short way until z is `normal`."""
    x, y, w = -normal[1], normal[0], 1.0 + normal[2]
    if normal[2] < 0:  # the same w, where that sum would lose its digits
        w = (x * x + y * y) / (1.0 - normal[2])
    if w < 1e-24:  # straight down, where every way round is as short
        x, y, w = 1.0, 0.0, 0.0
    sine, cosine = math.sin(heading / 2), math.cos(heading / 2)
    return from_quaternion(x * cosine + y * sine, y * cosine - x * sine, w * sine, w * cosine)


@jitable
def rpy_quaternion(roll: float, pitch: float, yaw: float) -> Array:
    """x, y, z, w."""
    sr, cr = math.sin(roll / 2), math.cos(roll / 2)
    sp, cp = math.sin(pitch / 2), math.cos(pitch / 2)
    sy, cy = math.sin(yaw / 2), math.cos(yaw / 2)
    x, y = sr * cp * cy - cr * sp * sy, cr * sp * cy + sr * cp * sy
    z, w = cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy
    return np.array((x, y, z, w))


@kernel
def yaw_rotation(yaw: float) -> Rotation:
    """The rotation about z by `yaw` radians."""
    cosine, sine = math.cos(yaw), math.sin(yaw)
    return np.array(((cosine, -sine, 0.0), (sine, cosine, 0.0), (0.0, 0.0, 1.0)))


@jitable
def turned(x: float, y: float, yaw: float) -> tuple[float, float]:
    """A level vector, turned anticlockwise by `yaw` radians."""
    cosine, sine = math.cos(yaw), math.sin(yaw)
    return cosine * x - sine * y, sine * x + cosine * y


@jitable
def yaw_of(rotation: Rotation) -> float:
    """The heading of the rotation's x axis."""
    return math.atan2(rotation[1, 0], rotation[0, 0])


@jitable
def wrap_angle(angle: Angle) -> Angle:
    """The same angle in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi
