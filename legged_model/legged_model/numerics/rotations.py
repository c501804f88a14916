"""Rotations for compiled kernels, which can't call Pinocchio or SciPy."""

import math
from typing import TypeVar

import numpy as np

from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable, kernel

Angle = TypeVar("Angle", float, Array)


@kernel
def from_quaternion(x: float, y: float, z: float, w: float) -> Rotation:
    """The quaternion need not have unit length."""
    scale = 2.0 / (x * x + y * y + z * z + w * w)
    result = np.empty((3, 3))
    result[0, 0] = 1.0 - scale * (y * y + z * z)
    result[1, 1] = 1.0 - scale * (x * x + z * z)
    result[2, 2] = 1.0 - scale * (x * x + y * y)
    result[0, 1], result[1, 0] = scale * (x * y - z * w), scale * (x * y + z * w)
    result[0, 2], result[2, 0] = scale * (x * z + y * w), scale * (x * z - y * w)
    result[1, 2], result[2, 1] = scale * (y * z - x * w), scale * (y * z + x * w)
    return result


@kernel
def to_quaternion(rotation: Rotation) -> Array:
    """x, y, z, w. It is built from its largest component, so no rotation loses precision."""
    result, trace = np.empty(4), rotation[0, 0] + rotation[1, 1] + rotation[2, 2]
    i = 0 if rotation[0, 0] > rotation[1, 1] else 1
    i = i if rotation[i, i] > rotation[2, 2] else 2
    j, k = (i + 1) % 3, (i + 2) % 3
    if trace > 0:
        result[3] = 1 + trace
        result[i], result[j] = (rotation[k, j] - rotation[j, k], rotation[i, k] - rotation[k, i])
        result[k] = rotation[j, i] - rotation[i, j]
    else:
        result[i], result[3] = (1 + 2 * rotation[i, i] - trace, rotation[k, j] - rotation[j, k])
        result[j], result[k] = (rotation[i, j] + rotation[j, i], rotation[i, k] + rotation[k, i])
    return result / math.sqrt(result[0] ** 2 + result[1] ** 2 + result[2] ** 2 + result[3] ** 2)


@kernel
def from_vector(turn: Vector3) -> Rotation:
    """The rotation about `turn` by its length."""
    angle = math.sqrt(turn[0] ** 2 + turn[1] ** 2 + turn[2] ** 2) + 1e-12
    scale = math.sin(angle / 2) / angle
    return from_quaternion(scale * turn[0], scale * turn[1], scale * turn[2], math.cos(angle / 2))


@kernel
def to_vector(rotation: Rotation) -> Vector3:
    """The inverse of `from_vector`, for turns of less than half a circle."""
    axis = np.empty(3)
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        axis[i] = (rotation[k, j] - rotation[j, k]) / 2
    sine = math.sqrt(axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2) + 1e-12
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


@kernel
def rpy_quaternion(roll: float, pitch: float, yaw: float) -> Array:
    """x, y, z, w."""
    sr, cr = math.sin(roll / 2), math.cos(roll / 2)
    sp, cp = math.sin(pitch / 2), math.cos(pitch / 2)
    sy, cy = math.sin(yaw / 2), math.cos(yaw / 2)
    result = np.empty(4)
    result[0], result[1] = sr * cp * cy - cr * sp * sy, cr * sp * cy + sr * cp * sy
    result[2], result[3] = cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy
    return result


@kernel
def yaw_rotation(yaw: float) -> Rotation:
    """The rotation about z by `yaw` radians."""
    result = np.zeros((3, 3))
    result[0, 0] = result[1, 1] = math.cos(yaw)
    result[1, 0] = math.sin(yaw)
    result[0, 1] = -result[1, 0]
    result[2, 2] = 1.0
    return result


@jitable
def yaw_of(rotation: Rotation) -> float:
    """The heading of the rotation's x axis."""
    return math.atan2(rotation[1, 0], rotation[0, 0])


@jitable
def wrap_angle(angle: Angle) -> Angle:
    """The same angle in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi
