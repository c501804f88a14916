"""Numba for the few kernels that run every tick.

A kernel compiles on its first call and is cached on disk. Give it writable, C-ordered float64
arrays: any other layout compiles a second copy, which would stall the control loop.
"""

import importlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from legged_model.numerics.kernel_cache import cache_folder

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
    folder, usual = cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        compiler = numba.njit(cache=folder is not None, error_model="numpy", **options)
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = usual  # a user's own kernels keep theirs


def kernel(function: Function) -> Function:
    """Compile `function`. Division by zero gives inf or NaN, as in NumPy, and never raises."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel so small that a call, which counts references to its arrays, would cost more."""
    return _compile(function, forceinline=True)


def jitable(function: Function) -> Function:
    """Plain Python where Python calls it, and compiled into each kernel that calls it."""
    return cast(Function, numba.extending.register_jitable(error_model="numpy")(function))
