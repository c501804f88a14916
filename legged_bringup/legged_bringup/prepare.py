"""The last step of a set-up: what would otherwise be done on first use."""

import importlib.util
import sys

from legged_balance import Controller
from legged_bringup.messages import ensure_messages
from legged_model import InputError, load_robot
from legged_sim.scenario import Scenario, run

SECONDS = 1.0  # of walking: past the first step


def compile_kernels() -> None:
    """They are cached on disk. Between them, the built-in robots call for every kind of leg."""
    print("legged: compiling the controller, once", file=sys.stderr)
    has_physics = importlib.util.find_spec("mujoco") is not None  # a robot's computer may not
    for name in ("quadruped", "biped", "spider"):
        robot = load_robot(name)
        for actuation in ("impedance", "position"):
            Controller(robot, actuation)
            if has_physics:
                run(Scenario(robot, actuation=actuation, velocity=(0.2, 0, 0), seconds=SECONDS))


def main() -> None:
    try:
        ensure_messages()
    except InputError as error:
        sys.exit(f"legged: {error}")
    compile_kernels()


if __name__ == "__main__":
    main()
