"""Sections on energy: what each gait and each slope costs, and what springs save."""

import functools
import math
from functools import partial
from pathlib import Path

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target, Unavailable
from legged_bench.pictures import plots
from legged_bench.trials.robots import BUILT_IN, named_robot
from legged_bench.trials.walking import CROSSING_FROUDE, speed_at, speed_share, walk
from legged_model import Robot, load_robot
from legged_sim.conditions import Conditions
from legged_sim.results import Run
from legged_sim.scenario import Scenario, run

FROUDES = {
    "walk": (0.03, 0.1, 0.2, 0.4, 0.6),
    "trot": (0.03, 0.1, 0.2, 0.4, 0.6, 1.0, 1.5, 2.0, 3.0),
    "gallop": (0.4, 0.6, 1.0, 1.5, 2.0, 3.0),
}
SLOPES = (-15, -10, -5, 0, 5, 10, 15)  # degrees
SLOPE_TIME = 90.0  # in sqrt(L / g): the second half is all on the ramp
EXTRA, NET = "extra cost at 15°", "extra net work at 15°"
STRIDE = "stride at 15°, over that on the flat"
LIFTING = round(math.sin(math.radians(15)), 3)
HORSE = Path(__file__).resolve().parents[3] / "examples/horse/horse.yaml"
HORSE_FROUDES = (("walk", 0.15), ("trot", 0.5), ("trot", 0.75), ("trot", 1.0), ("gallop", 2.0))
RIDER = Conditions(payload=0.2, payload_height=0.35)
SAVED, KEEPS_UP = "work saved (%)", "keeps the speed, alone and ridden"


def _with_heat(result: Run) -> float:
    """The cost of transport, if the windings' heat counts as well as the work."""
    effort = result.effort
    assert effort
    return effort.cost_of_transport * (1 + effort.heat / effort.power)


def gait_costs(name: str, seed: int) -> Figures:
    """Each gait's cost at each speed that it keeps, and where it is cheaper than a trot."""
    robot, figures = _horse(HORSE) if name == "horse" else named_robot(name), {}
    for gait, froudes in FROUDES.items():
        for froude in froudes:
            result = walk(Scenario(robot, gait=gait, seed=seed, trace_every=5), froude)
            if abs(speed_share(result, froude) - 1) <= 0.2:
                figures[f"work/{gait}/{froude}"] = result.cost_of_transport
                figures[f"work and heat/{gait}/{froude}"] = _with_heat(result)
    ratios = {}
    for gait in ("walk", "gallop"):
        pairs = [(f"work/{gait}/{froude}", f"work/trot/{froude}") for froude in FROUDES[gait]]
        ratios[f"least cost of a {gait}, over a trot's at that speed"] = min(
            figures[own] / figures[trot] for own, trot in pairs if {own, trot} <= figures.keys()
        )
    return ratios | figures


def _net_cost(result: Run) -> float:
    """The cost of transport if braking counted against driving, from the trace."""
    truth, late = result.truth, result.truth.time > result.final.time / 2
    power = (truth.joint_torques * truth.joint_velocities)[late].sum(axis=1).mean()
    return float(power / (result.robot.weight * result.mean_velocity[0]))


def _stride(result: Run) -> float:
    """In metres, from the plan's period."""
    return float(result.controller.plan.period * result.mean_velocity[0])


def slope_costs(name: str, seed: int) -> Figures:
    robot, runs = named_robot(name), {}
    for slope in SLOPES:
        runs[slope] = run(
            Scenario(
                robot,
                velocity=(speed_at(robot, CROSSING_FROUDE), 0, 0),
                seconds=SLOPE_TIME * robot.time_scale,
                conditions=Conditions(slope=slope),
                seed=seed,
            )
        )
    flat, uphill = runs[0], runs[15]
    return {
        EXTRA: uphill.cost_of_transport - flat.cost_of_transport,
        NET: _net_cost(uphill) - _net_cost(flat),
        STRIDE: _stride(uphill) / _stride(flat),
        **{
            f"slope/{slope}": each.cost_of_transport
            for slope, each in runs.items()
            if not each.fell
        },
    }


@functools.cache
def _horse(path: Path, springs: int = 1) -> Robot:
    if not path.exists():
        raise Unavailable("examples/horse is only in a checkout")
    return load_robot(path, xacro_args={"springs": str(springs)})


def springs_save(gait: str, froude: float, seed: int, horse: Path = HORSE) -> Figures:
    sprung, bare, ridden = (
        walk(Scenario(_horse(horse, springs), gait=gait, conditions=load, seed=seed), froude)
        for springs, load in ((1, Conditions()), (0, Conditions()), (1, RIDER))
    )
    assert sprung.effort and bare.effort
    return {
        KEEPS_UP: all(abs(speed_share(each, froude) - 1) <= 0.2 for each in (sprung, ridden)),
        "cost of transport": sprung.cost_of_transport,
        SAVED: 100 * (1 - sprung.cost_of_transport / bare.cost_of_transport),
        "heat saved (%)": 100 * (1 - sprung.effort.heat / bare.effort.heat),
    }


def sections() -> list[Section]:
    """Cost against speed and against slope, and the horse."""
    energy = Section(
        "energy",
        "The cost of each gait",
        "Each gait is asked for a ladder of speeds, for 8 s from standing, and the last 4 s are "
        "measured. A point is left out if the robot fell, or missed the speed by over 20%. "
        "[Energy](energy.md) defines the work and the heat. A ratio above 1 means that the trot is "
        "the cheaper at every speed. The shaded speeds are where animals change gait.",
        [Case(name, partial(gait_costs, name), seeds=1) for name in ("quadruped", "horse")],
        plot=plots.cost_against_speed,
        tabulates=lambda name: "/" not in name,
    )
    targets = {EXTRA: Target(low=LIFTING), STRIDE: Target(high=0.95)}
    slopes = Section(
        "slopes",
        "The cost of a slope",
        f"Each robot walks blind on to a ramp at Froude {CROSSING_FROUDE}, with the gait `auto`, "
        f"for {SLOPE_TIME:g} √(L / g), and the second half is measured. Lifting the weight up 15° "
        f"takes sin 15° = {LIFTING} for each unit of weight and of distance. The net work counts "
        "braking against driving, and is taken from the torques and speeds at each tick.",
        [Case(name, partial(slope_costs, name), targets) for name in BUILT_IN],
        plot=plots.cost_against_slope,
        tabulates=lambda name: "/" not in name,
    )
    cases = [
        Case(
            f"`{gait}`, asked for Froude {froude}",
            partial(springs_save, gait, froude),
            {KEEPS_UP: ALWAYS} | ({SAVED: Target(low=20)} if gait == "trot" else {}),
            3,
        )
        for gait, froude in HORSE_FROUDES
    ]
    horse = Section(
        "horse",
        "The horse and its springs",
        "The horse of `examples/horse` goes for 8 s from standing, and the last 4 s are measured. "
        "It keeps the speed if it is within 20% of it. Savings are against the same horse with "
        "`springs:=0`, over the same distance; a negative one is a loss. The rider weighs a fifth "
        "as much as the horse, and sits 0.35 m above its centre of mass. The controller is not "
        "told of the rider. The springs' stiffness was fitted to a trot at Froude 0.9.",
        cases,
    )
    return [energy, slopes, horse]
