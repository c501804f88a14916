"""Numba for the few kernels that run every tick, and the small geometry that they share.

A kernel compiles on its first call and is cached on disk. Give it writable, C-ordered float64
arrays: any other layout compiles a second copy, which would stall the control loop.
"""

import importlib
import math
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast
from unittest.mock import patch

import numpy as np

from legged_model.arrays import Array, Rotation, Vector3
from legged_model.kernel_cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., object])


def _import_numba() -> Any:
    """With `coverage` hidden: numba fails on one before 7.6, which comes with ROS's colcon."""
    coverage = sys.modules.get("coverage")
    sys.modules["coverage"] = cast(Any, None)
    try:
        return importlib.import_module("numba")
    finally:
        del sys.modules["coverage"]
        if coverage:
            sys.modules["coverage"] = coverage


numba = _import_numba()


def _compile(function: Function, **options: bool) -> Function:
    folder = cache_folder()
    with patch.object(numba.config, "CACHE_DIR", str(folder)):  # a user's own kernels keep theirs
        compiler = numba.njit(cache=folder is not None, error_model="numpy", **options)
        return cast(Function, compiler(function))


def kernel(function: Function) -> Function:
    """Compile `function`. Division by zero gives inf or NaN, as in NumPy, and never raises."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel so small that a call, which counts references to its arrays, would cost more."""
    return _compile(function, forceinline=True)


@inlined
def cross(a: Vector3, b: Vector3) -> Vector3:
    result = np.empty(3)
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        result[i] = a[j] * b[k] - a[k] * b[j]
    return result


@kernel
def skew(v: Vector3) -> Array:
    """The matrix for which `skew(v) @ w` is the cross product of v and w."""
    result = np.zeros((3, 3))
    result[2, 1], result[0, 2], result[1, 0] = v[0], v[1], v[2]
    result[1, 2], result[2, 0], result[0, 1] = -v[0], -v[1], -v[2]
    return result


@kernel
def yaw_rotation(yaw: float) -> Rotation:
    result = np.zeros((3, 3))
    result[0, 0] = result[1, 1] = math.cos(yaw)
    result[1, 0] = math.sin(yaw)
    result[0, 1] = -result[1, 0]
    result[2, 2] = 1.0
    return result


def yaw_of(rotation: Rotation) -> float:
    """The heading of the rotation's x axis."""
    return math.atan2(rotation[1, 0], rotation[0, 0])


def wrap_angle(angle: float) -> float:
    """The same angle in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi
