"""The section on the robots that `legged new` describes."""

import functools
from functools import partial

from legged_bench.figures import ALWAYS, Case, Figures, Section
from legged_bench.trials.robots import measured_design
from legged_bench.trials.walking import SPEED_TOLERANCE, speed_share, walk
from legged_bringup.new_robot.design import load
from legged_bringup.new_robot.strength import need
from legged_sim.conditions import Conditions
from legged_sim.scenario import Scenario
from legged_sim.servos import SERVOS

SEEDS = 5
FROUDE = 0.04
# A label, the kind, the mass in kg, the servo, and the conditions under which it must walk.
ROBOTS = (
    ("SpotMicro", "dog", 2.0, "ds3218", ("standard", "hobby")),  # as SpotMicroESP32-Leika states
    ("SpotMicro", "dog", 4.8, "ds3218", ()),  # as mike4192's URDF states, without its lidar
    ("SpotMicro", "dog", 4.8, "sts3215", ("standard", "hobby")),
    ("PhantomX", "hexapod", 1.56, "ax12a", ("standard", "hobby")),
    ("DARwIn-OP", "biped", 2.9, "mx28", ("standard",)),
)
WALKS, SHARE, LOAD = "walks", "share of the speed", "share of the stall torque in a step"

_loaded = functools.cache(lambda *key: load(measured_design(*key)))


def on_its_servos(kind: str, mass: float, servo: str, named: str, seed: int) -> Figures:
    """One walk under the named conditions."""
    conditions = Conditions.named(named, servo=servo)
    robot = _loaded(kind, mass, servo)
    scenario = Scenario(robot, actuation="position", conditions=conditions, seed=seed)
    share = speed_share(walk(scenario, FROUDE), FROUDE)
    return {WALKS: abs(share - 1) <= SPEED_TOLERANCE, SHARE: share}


def strain(kind: str, mass: float, servo: str, _: int) -> Figures:
    """What the verdict of `legged new` goes by."""
    return {LOAD: need(measured_design(kind, mass, servo)).stepping / SERVOS[servo].stall_torque}


def sections() -> list[Section]:
    """A dog, a hexapod and a biped, with the measurements of real ones."""
    cases = []
    for name, kind, mass, servo, required in ROBOTS:
        label = f"{name}, {mass:g} kg, {servo}"
        cases.append(Case(label, partial(strain, kind, mass, servo), seeds=1))
        for named in ("standard", "hobby"):
            trial = partial(on_its_servos, kind, mass, servo, named)
            targets = {WALKS: ALWAYS} if named in required else {}
            cases.append(Case(f"{label}, {named}", trial, targets, SEEDS))
    method = (
        "Each robot is what `legged new` writes for a real one's measurements. It is asked for "
        "Froude 0.04 on its servos' model, under the standard conditions and under `hobby`, which "
        "has no joint feedback. A fall counts as a speed of zero. The SpotMicro has two masses: "
        "one builder states 2 kg, and another's URDF adds up to 4.8 kg."
    )
    return [Section("new", "Robots from `legged new`", method, cases)]
