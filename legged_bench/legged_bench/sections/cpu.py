"""The section on CPU time for each tick."""

import importlib.util
import sys
import time
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from legged_balance import Controller, JointCommand, Sensors
from legged_balance.signals import Actuation
from legged_bench.figures import Case, Figures, Section, Target, Unavailable
from legged_bench.trials.robots import SHARED, named_robot, robot_file
from legged_bench.trials.walking import walk
from legged_model.arrays import Array, Indices
from legged_sim.scenario import Scenario

FROUDE = 0.1
WARM_TICKS = 250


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


def tick_costs(name: str, seed: int, actuation: Actuation = "impedance") -> Array:
    """In milliseconds."""
    robot = named_robot(name)
    timed = _Timed(Controller(robot, actuation), np.arange(len(robot.stance)))
    return _costs(name, seed, actuation, timed)


def _costs(name: str, seed: int, actuation: Actuation, timed: _Timed) -> Array:
    scenario = Scenario(named_robot(name), actuation=actuation, seed=seed, trace_every=25)
    if walk(scenario, FROUDE, lambda *_: timed).fell:
        raise Unavailable(f"{name} fell while it was timed")
    return np.array([1e3 * cost for cost in timed.costs[WARM_TICKS:]])


def go1(seed: int) -> Figures:
    return _summary(tick_costs("Go1", seed))


def against_prototype(seed: int) -> Figures:
    model, balance = _prototype("legged_model"), _prototype("legged_balance")
    their_robot = model.load_robot(str(robot_file("Go1")))
    order = np.array([named_robot("Go1").joint_names.index(n) for n in their_robot.joint_names])
    timed = _Timed(balance.Controller(their_robot), order)
    theirs = _summary(_costs("Go1", seed, "impedance", timed))
    ours = go1(seed)
    return {
        **theirs,
        "ours over it, mean": ours["mean (ms)"] / theirs["mean (ms)"],
        "ours over it, p99": ours["p99 (ms)"] / theirs["p99 (ms)"],
    }


def eight_legs(seed: int) -> Figures:
    spider, quadruped = tick_costs("spider", seed), tick_costs("quadruped", seed)
    return _summary(spider) | {"over quadruped": spider.mean() / quadruped.mean()}


def kinematic_mode(seed: int) -> Figures:
    return _summary(tick_costs("spiderbot", seed, "position"))


def sections() -> list[Section]:
    """The cost of a tick, by itself and against the prototype."""
    third = {f"ours over it, {figure}": Target(high=1 / 3) for figure in ("mean", "p99")}
    cases = [
        Case("Go1", go1),
        Case("Go1, prototype", against_prototype, third),
        Case("spider", eight_legs, {"over quadruped": Target(high=2)}),
        Case(
            "spiderbot (32 joints), kinematic mode", kinematic_mode, {"mean (ms)": Target(high=0.5)}
        ),
    ]
    method = (
        "The CPU time of the thread in one `Controller.step`, gait generator included, over the "
        f"last 7 s of an 8 s walk in physics, asked for Froude {FROUDE}. p99 is the time that one "
        "tick in a hundred exceeds. The prototype is the plain NumPy controller that proved this "
        "design; it is timed beside ours where `../shared/prototype` exists. Kinematic mode is "
        "how hobby servos are driven: by joint positions alone."
    )
    return [Section("cpu", "CPU time", method, cases, timed=True)]


def _summary(costs: Array) -> dict[str, float]:
    return {"mean (ms)": float(costs.mean()), "p99 (ms)": float(np.percentile(costs, 99))}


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
