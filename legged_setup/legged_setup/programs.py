"""The entry points of every package, so that `ros2 run` names a missing library as well."""

import os
import runpy
import signal
from collections.abc import Callable

# Our matrices are small, so more threads only fight the other nodes. NumPy reads this once.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def run_program(module: str) -> None:
    """As `python -m` does. Until the module says otherwise, Ctrl-C ends it at once, quietly."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})  # `./run` may have held it back
    os.environ.update({**ONE_THREAD, **os.environ})
    from legged_setup.requirements import missing_libraries_named  # slow enough to be interrupted

    with missing_libraries_named():
        runpy.run_module(module, run_name="__main__")


def _main_of(module: str) -> Callable[[], None]:
    return lambda: run_program(module)


install = _main_of("legged_setup.install")
legged = _main_of("legged_bringup.cli")
gait = _main_of("legged_gait.ros.gait_node")
balance = _main_of("legged_balance.ros.balance_node")
markers = _main_of("legged_balance.ros.markers_node")
simulator = _main_of("legged_sim.ros.simulator_node")
driver = _main_of("legged_drivers.ros.driver_node")
player = _main_of("legged_logs.ros.player_node")
recorder = _main_of("legged_logs.ros.recorder_node")
cockpit = _main_of("legged_cockpit.ros.cockpit_node")
