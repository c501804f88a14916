"""The section on CPU time for each tick."""

import importlib.util
import sys
import time
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from legged_balance import Controller, JointCommand, Sensors
from legged_balance.signals import Actuation
from legged_bench.figures import Case, Figures, Section, Target, Unavailable
from legged_bench.trials.robots import SHARED, named_robot, robot_file
from legged_bench.trials.walking import light_scenario, walk
from legged_model.arrays import Indices

FROUDE = 0.1
WARM_TICKS = 250
MEAN, P99 = "mean (ms)", "p99 (ms)"


class _Timed:
    """Notes the CPU time of each step of a controller whose joints come in `order`."""

    def __init__(self, controller: Any, order: Indices) -> None:
        self._controller, self._order = controller, order
        self.set_gait, self.set_velocity = controller.set_gait, controller.set_velocity
        self.costs: list[float] = []

    def step(self, sensors: Sensors) -> JointCommand:
        sensors = replace(
            sensors,
            joint_positions=np.asarray(sensors.joint_positions)[self._order],
            joint_velocities=np.asarray(sensors.joint_velocities)[self._order],
        )
        start = time.thread_time()
        command = self._controller.step(sensors)
        self.costs.append(time.thread_time() - start)
        ours = np.argsort(self._order)
        return JointCommand(**{name: values[ours] for name, values in vars(command).items()})


def tick_costs(
    name: str, seed: int, actuation: Actuation = "impedance", timed: _Timed | None = None
) -> Figures:
    """Of our own controller, unless another is `timed`."""
    robot = named_robot(name)
    timed = timed or _Timed(Controller(robot, actuation), np.arange(len(robot.stance)))
    if walk(light_scenario(name, seed, actuation=actuation), FROUDE, lambda *_: timed).fell:
        raise Unavailable(f"{name} fell while it was timed")
    costs = 1e3 * np.array(timed.costs[WARM_TICKS:])
    return {MEAN: float(costs.mean()), P99: float(np.percentile(costs, 99))}


def against_prototype(seed: int) -> Figures:
    model, balance = _prototype("legged_model"), _prototype("legged_balance")
    their_robot = model.load_robot(str(robot_file("Go1")))
    order = np.array([named_robot("Go1").joint_names.index(n) for n in their_robot.joint_names])
    timed = _Timed(balance.Controller(their_robot), order)
    theirs, ours = tick_costs("Go1", seed, timed=timed), tick_costs("Go1", seed)
    return {
        **theirs,
        "ours over it, mean": ours[MEAN] / theirs[MEAN],
        "ours over it, p99": ours[P99] / theirs[P99],
    }


def eight_legs(seed: int) -> Figures:
    spider, quadruped = tick_costs("spider", seed), tick_costs("quadruped", seed)
    return {**spider, "over quadruped": spider[MEAN] / quadruped[MEAN]}


def sections() -> list[Section]:
    """The cost of a tick, by itself and against the prototype."""
    third = {f"ours over it, {figure}": Target(high=1 / 3) for figure in ("mean", "p99")}
    servos = partial(tick_costs, "spiderbot", actuation="position")
    cases = [
        Case("Go1", partial(tick_costs, "Go1")),
        Case("Go1, prototype", against_prototype, third),
        Case("spider", eight_legs, {"over quadruped": Target(high=2)}),
        Case("spiderbot (32 joints), kinematic mode", servos, {MEAN: Target(high=0.5)}),
    ]
    method = (
        "The CPU time of the thread in one `Controller.step`, gait generator included, over the "
        f"last 7 s of an 8 s walk in physics, asked for Froude {FROUDE}. p99 is the time that one "
        "tick in a hundred exceeds. The prototype is the plain NumPy controller that proved this "
        "design; it is timed beside ours where `../shared/prototype` exists. Kinematic mode is "
        "how hobby servos are driven: by joint positions alone."
    )
    return [Section("cpu", "CPU time", method, cases, timed=True)]


def _prototype(name: str) -> ModuleType:
    """Under another name, since its modules are called what ours are."""
    folder = SHARED / "prototype"
    spec = importlib.util.spec_from_file_location(f"prototype_{name}", folder / f"{name}.py")
    if not (folder.is_dir() and spec and spec.loader):
        raise Unavailable("../shared/prototype is absent")
    sys.path.append(str(folder))
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
