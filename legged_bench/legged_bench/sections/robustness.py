"""Sections on staying up: pushes, blind terrain, and a robot that is not what its URDF says."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from legged_balance.signals import Actuation
from legged_bench.figures import ALWAYS, Case, Figures, Section
from legged_bench.pictures import plots
from legged_bench.trials import walking
from legged_bench.trials.robots import named_robot
from legged_bench.trials.walking import light_scenario
from legged_sim.conditions import Conditions
from legged_sim.scenario import Scenario

STEPPING_PUSHES = {  # forward, sideways
    "quadruped": (0.7, 0.7),
    "spider": (0.7, 0.7),
    "Go1": (2.5, 2.0),
    "biped": (0.7, 0.4),
    "Talos": (0.5, 0.25),
}
STANDING_PUSHES = {"quadruped": 0.7, "spider": 0.7, "Go1": 2.0, "biped": 0.4}
BLIND = {"Go1": (30.0, 0.4), "biped": (15.0, 0.12)}  # degrees of slope, and a step in L
LOADS = {"Go1": (1.0, 0.25, 0.02), "biped": (0.5, 0.4, 0.008)}  # payload, friction, delay
FROUDE = 0.1
POLAR_CEILING = {"Go1": 4.0, "biped": 1.2}
BISECTIONS = 4


def stepping_push(name: str, strength: float, degrees: float, seed: int) -> Figures:
    return {"survives": walking.survives_stepping(light_scenario(name, seed), strength, degrees)}


def standing_push(name: str, strength: float, seed: int) -> Figures:
    return {"survives": walking.survives_standing(light_scenario(name, seed), strength)}


def largest_push(name: str, degrees: float, seed: int) -> Figures:
    survived, fell = 0.0, POLAR_CEILING[name]
    for _ in range(BISECTIONS):
        middle = (survived + fell) / 2
        if walking.pushed(light_scenario(name, seed), middle, degrees).fell:
            fell = middle
        else:
            survived = middle
    return {f"largest at {degrees:g}": survived}


def blind(name: str, seed: int) -> Figures:
    scenario, (slope, rise) = light_scenario(name, seed), BLIND[name]
    crossed = [walking.crosses_slope(scenario, sign * slope) for sign in (1, -1)]
    crossed += [walking.crosses_step(scenario, sign * rise) for sign in (1, -1)]
    return dict(zip(_crossing_names(name), crossed, strict=True))


def troubled(name: str, conditions: Conditions, actuation: Actuation, seed: int) -> Figures:
    """Offsets and heights in `conditions` are in L here."""
    robot = named_robot(name)
    lengths = ("drop_height", "com_offset_x", "com_offset_y")
    scaled = {key: getattr(conditions, key) * robot.leg_length for key in lengths}
    conditions = replace(conditions, **scaled)
    scenario = Scenario(robot, actuation=actuation, conditions=conditions, seed=seed)
    return {"walks": walking.walks(scenario, FROUDE)}


def _troubled(
    name: str, label: str, conditions: Conditions, actuation: Actuation = "impedance"
) -> Case:
    trial = partial(troubled, name, conditions, actuation)
    return Case(f"{name}, {label}", trial, {"walks": ALWAYS})


def _delayed(name: str, delay: float) -> Case:
    label = f"{1e3 * delay:g} ms more delay, 10% of messages lost, masses 15% wrong"
    return _troubled(name, label, Conditions(delay=delay, message_loss=0.1, mass_error=0.15))


def _troubles(name: str) -> Iterator[Case]:
    payload, friction, delay = LOADS[name]
    off_centre = Conditions(com_offset_x=0.04, com_offset_y=0.04)
    yield _troubled(name, f"a payload of {payload:g} of its mass", Conditions(payload=payload))
    yield _troubled(name, "its centre of mass 0.04 L ahead and aside", off_centre)
    yield _troubled(name, f"a friction of {friction:g}", Conditions(friction=friction))
    yield _troubled(name, "a drop of 0.5 L", Conditions(drop_height=0.5))
    for factor in (0.3, 3.0):
        yield _troubled(name, f"rotor inertia × {factor:g}", Conditions(rotor_inertia=factor))
    yield _troubled(name, "foot sensors that lie", Conditions(foot_sensors="lying"))
    yield _troubled(name, "dead foot sensors", Conditions(foot_sensors="dead"))
    yield _delayed(name, delay)
    for factor in (0.7, 1.3):
        servos = Conditions(command_rate=50.0, servo_stiffness=factor)
        yield _troubled(name, f"position servos at 50 Hz, stiffness × {factor}", servos, "position")


def _pushes() -> Iterator[Case]:
    survives = {"survives": ALWAYS}
    for name, sizes in STEPPING_PUSHES.items():
        for size, way, degrees in zip(sizes, ("forward", "sideways"), (0, 90), strict=True):
            trial = partial(stepping_push, name, size, degrees)
            yield Case(f"{name}, stepping, {size} {way}", trial, survives)
    for name, size in STANDING_PUSHES.items():
        yield Case(f"{name}, standing, {size}", partial(standing_push, name, size), survives)
    for name, degrees in itertools.product(POLAR_CEILING, range(0, 360, 45)):
        yield Case(name, partial(largest_push, name, degrees), seeds=1)


def sections() -> list[Section]:
    """Pushes, then blind terrain and wrong models."""
    pushes = Section(
        "pushes",
        "Pushes",
        "A force at the centre of mass changes its velocity, in 0.1 s, by the number in the case's "
        "name, in √(g L). The robot must be up 3 s later. For one seed to count, a robot that "
        "steps in place must survive a push at each of four moments of its stride, and a standing "
        "one, which is free to step, from each of eight directions. The plot is the largest push "
        f"that a standing robot survived, found by {BISECTIONS} bisections on one seed.",
        list(_pushes()),
        plot=plots.pushes_survived,
        tabulates=lambda name: not name.startswith("largest"),
    )
    cases = [Case(n, partial(blind, n), dict.fromkeys(_crossing_names(n), ALWAYS)) for n in BLIND]
    cases += [*_troubles("Go1"), *_troubles("biped")]
    cases += [replace(_delayed("quadruped", 0.02), seeds=100)]  # it fails now and then
    rough = Section(
        "robustness",
        "Blind terrain, and robots that differ from their URDF",
        "The controller is told of none of this. A robot crosses a slope or a step if, asked for "
        "Froude 0.04 and with no map, it gets 4 L past the edge in 2.5 times the time that it "
        f"should take. In the other cases it is asked for Froude {FROUDE}, and walks if it is up "
        "after 8 s and its mean speed over the last 4 s is within 20% of that.",
        cases,
    )
    return [pushes, rough]


def _crossing_names(name: str) -> list[str]:
    slope, rise = BLIND[name]
    kinds = (f"{slope:g}°", f"a step of {rise:g} L")
    return [f"{way} {kind}" for kind in kinds for way in ("up", "down")]
