"""The last step of a set-up: what would otherwise be done on first use."""

import gc
import importlib.util
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from legged_balance.warm_up import warm_up as warm_up_balance
from legged_bringup.messages import ensure_messages
from legged_gait.warm_up import warm_up as warm_up_gait
from legged_model import InputError, Robot, load_robot
from legged_sim import make_simulator


def _compile_balance(robots: list[Robot]) -> None:
    for robot in robots:
        warm_up_balance(robot, "impedance")
        warm_up_balance(robot, "position")


def _compile_the_rest(robots: list[Robot]) -> None:
    """The gait comes last: by then, the kernels that `balance` shares with it are in the cache."""
    if importlib.util.find_spec("mujoco"):  # a robot's computer may not have it
        for robot in robots:
            simulator = make_simulator("mujoco", robot)
            simulator.sense()
            simulator.advance(None)
            simulator.truth()
    for robot in robots:
        warm_up_gait(robot)


def _start(work: Callable[[list[Robot]], None], robots: list[Robot]) -> BaseProcess:
    def quietly() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent speaks for all
        work(robots)

    process = multiprocessing.get_context("fork").Process(target=quietly, daemon=True)
    process.start()
    return process


def main() -> None:
    """Kernels are cached on disk. Between them, the built-in robots call for every kind of leg."""
    print("legged: compiling the controller, once", file=sys.stderr)
    gc.disable()  # the compiler makes millions of objects, and keeps most of them
    robots = [load_robot(name) for name in ("quadruped", "biped", "spider")]
    # numba uses one core. `balance` takes the longest, so the other work gives way to it.
    compilers = [_start(_compile_balance, robots)]
    os.nice(5)
    compilers.append(_start(_compile_the_rest, robots))
    os.nice(5)
    try:
        ensure_messages()
    except InputError as error:
        sys.exit(f"legged: {error}")
    for compiler in compilers:
        compiler.join()
        if compiler.exitcode:
            sys.exit("legged: the controller did not compile: are 2 GB of memory free?")


if __name__ == "__main__":
    main()
