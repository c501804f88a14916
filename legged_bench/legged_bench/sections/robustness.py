"""Sections on staying up: pushes, blind terrain, and a robot that is not what its URDF says."""

from dataclasses import replace
from functools import partial

from legged_balance.signals import Actuation
from legged_bench.figures import ALWAYS, Case, Figures, Section
from legged_bench.pictures import plots
from legged_bench.trials import walking
from legged_bench.trials.robots import named_robot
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
    scenario = Scenario(named_robot(name), seed=seed, trace_every=25)
    return {"survives": walking.survives_stepping(scenario, strength, degrees)}


def standing_push(name: str, strength: float, seed: int) -> Figures:
    scenario = Scenario(named_robot(name), seed=seed, trace_every=25)
    return {"survives": walking.survives_standing(scenario, strength)}


def largest_push(name: str, degrees: float, seed: int) -> Figures:
    scenario = Scenario(named_robot(name), seed=seed, trace_every=25)
    survived, fell = 0.0, POLAR_CEILING[name]
    for _ in range(BISECTIONS):
        middle = (survived + fell) / 2
        if walking.pushed(scenario, middle, degrees).fell:
            fell = middle
        else:
            survived = middle
    return {f"largest at {degrees:g}": survived}


def blind(name: str, seed: int) -> Figures:
    scenario, (slope, rise) = Scenario(named_robot(name), seed=seed, trace_every=25), BLIND[name]
    crossed = [walking.crosses_slope(scenario, sign * slope) for sign in (1, -1)]
    crossed += [walking.crosses_step(scenario, sign * rise) for sign in (1, -1)]
    return dict(zip(_crossing_names(name), crossed, strict=True))


def troubled(name: str, conditions: Conditions, actuation: Actuation, seed: int) -> Figures:
    """Offsets and heights in `conditions` are in L here."""
    robot = named_robot(name)
    lengths = ("drop_height", "com_offset_x", "com_offset_y")
    scaled = {key: getattr(conditions, key) * robot.leg_length for key in lengths}
    scenario = Scenario(
        robot, actuation=actuation, conditions=replace(conditions, **scaled), seed=seed
    )
    return {"walks": walking.walks(scenario, FROUDE)}


def _troubles(name: str) -> list[Case]:
    payload, friction, delay = LOADS[name]
    slow = Conditions(delay=delay, message_loss=0.1, mass_error=0.15)
    torque = {
        f"a payload of {payload:g} of its mass": Conditions(payload=payload),
        "its centre of mass 0.04 L ahead and aside": Conditions(
            com_offset_x=0.04, com_offset_y=0.04
        ),
        f"a friction of {friction:g}": Conditions(friction=friction),
        "a drop of 0.5 L": Conditions(drop_height=0.5),
        "rotor inertia × 0.3": Conditions(rotor_inertia=0.3),
        "rotor inertia × 3": Conditions(rotor_inertia=3.0),
        "foot sensors that lie": Conditions(foot_sensors="lying"),
        "dead foot sensors": Conditions(foot_sensors="dead"),
        f"{1e3 * delay:g} ms more delay, 10% of messages lost, masses 15% wrong": slow,
    }
    servos = {
        f"position servos at 50 Hz, stiffness × {factor}": Conditions(
            command_rate=50.0, servo_stiffness=factor
        )
        for factor in (0.7, 1.3)
    }
    walks = {"walks": ALWAYS}
    return [
        *(
            Case(f"{name}, {k}", partial(troubled, name, c, "impedance"), walks)
            for k, c in torque.items()
        ),
        *(
            Case(f"{name}, {k}", partial(troubled, name, c, "position"), walks)
            for k, c in servos.items()
        ),
    ]


def sections() -> list[Section]:
    survives = {"survives": ALWAYS}
    pushes = Section(
        "pushes",
        "Pushes",
        "A force at the centre of mass for 0.1 s; the robot must be up 3 s later. On one seed, a "
        "stepping robot must survive at all four moments of its stride, and a standing one, free "
        "to step, from all eight directions. The plot is the largest push that a standing robot "
        f"survived, by {BISECTIONS} bisections on one seed.",
        [
            *(
                Case(
                    f"{name}, stepping, {size} {way}",
                    partial(stepping_push, name, size, angle),
                    survives,
                )
                for name, sizes in STEPPING_PUSHES.items()
                for size, way, angle in zip(sizes, ("forward", "sideways"), (0, 90), strict=True)
            ),
            *(
                Case(f"{name}, standing, {size}", partial(standing_push, name, size), survives)
                for name, size in STANDING_PUSHES.items()
            ),
            *(
                Case(name, partial(largest_push, name, degrees), seeds=1)
                for name in POLAR_CEILING
                for degrees in range(0, 360, 45)
            ),
        ],
        plot=plots.pushes_survived,
        tabulates=lambda name: not name.startswith("largest"),
    )
    crossings = [
        Case(name, partial(blind, name), dict.fromkeys(_crossing_names(name), ALWAYS))
        for name in BLIND
    ]
    slow = Conditions(delay=0.02, message_loss=0.1, mass_error=0.15)
    delayed = Case(
        "quadruped, 20 ms more delay, 10% of messages lost, masses 15% wrong",
        partial(troubled, "quadruped", slow, "impedance"),
        {"walks": ALWAYS},
    )
    rough = Section(
        "robustness",
        "Blind terrain, and robots that differ from their URDF",
        "A robot crosses a slope or a step if, at Froude 0.04 and with no map, it gets 4 L past "
        f"the edge. The other cases walk at Froude {FROUDE}. The controller is told of none of it.",
        [*crossings, *(case for name in LOADS for case in _troubles(name)), delayed],
    )
    return [pushes, rough]


def _crossing_names(name: str) -> list[str]:
    slope, rise = BLIND[name]
    return [
        f"{way} {what}"
        for what in (f"{slope:g}°", f"a step of {rise:g} L")
        for way in ("up", "down")
    ]
