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
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def borrowing(function: Function) -> Function:
    """Compile it, and what it calls, without counting references, which costs most of a query.

    It goes under `kernel` or `jitable`, on a function that neither makes nor returns an array.
    """
    vars(function)["numba_options"] = {"_nrt": False}
    return function


def _options(function: Callable[..., object]) -> dict[str, Any]:
    return {**OPTIONS, **vars(function).get("numba_options", {})}


def kernel(function: Function) -> Function:
    """Compile `function` for Python to call. Division by zero gives inf or NaN, as in NumPy."""
    folder, usual = cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        return cast(Function, numba.njit(function, cache=folder is not None, **_options(function)))
    finally:
        numba.config.CACHE_DIR = usual  # a user's own kernels keep theirs


def jitable(function: Function, inline: bool = False) -> Function:
    """Plain Python where Python calls it, and compiled into each kernel that calls it.

    It gets no entry from Python, which takes longer to compile than most functions do. numba's
    `register_jitable` would compile it again for each kind of caller.
    """
    compiled = numba.njit(
        function, no_cpython_wrapper=True, forceinline=inline, **_options(function)
    )
    vars(function).update(_numba_type_=numba.typeof(compiled), compiled=compiled)
    return function


def inlined(function: Function) -> Function:
    """A `jitable` so small that a call, which counts references to its arrays, would cost more."""
    return jitable(function, inline=True)
