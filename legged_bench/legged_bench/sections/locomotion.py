"""Sections on walking: the built-in robots, their gaits, and other people's robots."""

import math
import time
from functools import partial

import numpy as np

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.pictures import plots
from legged_bench.trials import measures
from legged_bench.trials.robots import (
    BUILT_IN,
    EXAMPLES,
    HOBBY,
    generated_robot,
    named_robot,
    robot_file,
)
from legged_bench.trials.walking import speed_at, speed_share, walk, walks
from legged_gait.limits.legs import speed_limits
from legged_model import load_robot
from legged_sim.scenario import Command, Scenario, run

SHARE = "share of the command"
CLOSE, NEAR = Target(0.9, 1.1), Target(0.8, 1.2)
CRUISE = {"quadruped": 0.5, "biped": 0.1, "spider": 0.1}
ODOMETRY_DISTANCE = 20.0  # m
LADDER = (0.03, 0.1, 0.2, 0.4, 0.8, 1.2, 2.0, 3.0)
GAITS = {"walk": 0.2, "diagonal_walk": 0.1, "pace": 0.5}
FLYING_GAITS = {"trot": 1.0, "bound": 1.0, "canter": 1.2, "gallop": 2.0}
TOP_FROUDE = {"Go1": 3.0, "biped": 0.8, "Talos": 0.2, "ANYmal C": 0.4, "A1": 0.1, "Solo12": 0.1}
HOBBY_FROUDE = 0.02


def cruise(name: str, seed: int) -> Figures:
    robot = named_robot(name)
    speed = speed_at(robot, CRUISE[name])
    seconds = ODOMETRY_DISTANCE / speed + 1
    scenario = Scenario(
        robot, velocity=(speed, 0, 0), seconds=seconds, seed=seed, trace_balance=True
    )
    result = run(scenario)
    distance = np.linalg.norm(result.final.com[:2])
    counted = np.linalg.norm(result.controller.balance.com[:2])
    return {
        SHARE: speed_share(result, CRUISE[name]),
        "odometry's error over 20 m (%)": float(100 * abs(counted / distance - 1)),
        "ZMP from the centre of pressure, RMS (% of L)": 100 * measures.zmp_error(result),
        "least gap between two legs' centre lines (L)": measures.leg_clearance(result),
    }


def stand(name: str, seed: int) -> Figures:
    result = run(Scenario(named_robot(name), seconds=62, seed=seed, trace_every=500))
    creep = np.linalg.norm((result.final.com - result.truth.com[1])[:2]) / result.robot.leg_length
    return {"creep in a minute (% of L)": math.inf if result.fell else float(100 * creep)}


def static_gait(name: str, gait: str, seed: int) -> Figures:
    """Forward, sideways, and backward in a turn, each as fast as the gait goes."""
    command = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (-0.1, 0.0, 0.3))[seed % 3]
    result = run(Scenario(named_robot(name), gait=gait, velocity=command, seed=seed))
    return {"least static margin (L)": measures.least_static_margin(result)}


def hold_gait(gait: str, froude: float, seed: int) -> Figures:
    result = walk(Scenario(named_robot("quadruped"), gait=gait, seed=seed), froude)
    return {
        SHARE: speed_share(result, froude),
        "time in flight (%)": 100 * measures.flight_share(result),
        "footfalls from the table (strides)": measures.footfall_error(result, gait),
    }


def horse(seed: int) -> Figures:
    robot = named_robot("quadruped")
    commands = (Command(0.0, (speed_at(robot, 2.0), 0, 0)), Command(5.0, (0, 0, 0)))
    result = run(Scenario(robot, gait="horse", commands=commands, seconds=10, seed=seed))
    met = {"walk", "trot", "canter", "gallop"} <= set(result.gaits)
    return {"rest to gallop and back": met and not result.fell and result.gaits[-1] == "stand"}


def speed_ladder(name: str, seed: int) -> Figures:
    """Stops at the first speed that is missed."""
    figures, reached = {}, 0.0
    for froude in LADDER:
        share = speed_share(walk(Scenario(named_robot(name), seed=seed), froude), froude)
        figures[f"at {froude}"] = share
        if not NEAR.low <= share <= NEAR.high:
            break
        reached = froude
    return {"walks at Froude": reached, **figures}


def hobby(name: str, seed: int) -> Figures:
    robot = named_robot(name)
    froude = min(HOBBY_FROUDE, float(speed_limits(robot)[0] / robot.speed_scale) ** 2)
    result = walk(Scenario(robot, actuation="position", seed=seed), froude)
    return {f"{SHARE}, at Froude {froude:.2g}": speed_share(result, froude)}


def loading(seed: int) -> Figures:
    load_robot("quadruped")  # imports and kernels are loaded once, whatever the robot
    slowest = 0.0
    for source in [*BUILT_IN, *(str(robot_file(name)) for name in (*EXAMPLES, *HOBBY))]:
        start = time.process_time()
        load_robot(source)
        slowest = max(slowest, time.process_time() - start)
    return {"slowest load (s of CPU)": slowest}


def generated(seed: int) -> Figures:
    robot = generated_robot(seed)
    return {"walks": walks(Scenario(robot, seed=seed), 0.03 if robot.has_soles else 0.1)}


def sections() -> list[Section]:
    cruising = {
        SHARE: CLOSE,
        "odometry's error over 20 m (%)": Target(high=3),
        "ZMP from the centre of pressure, RMS (% of L)": Target(high=5),
    }
    creep, inside = {"creep in a minute (% of L)": Target(high=1)}, Target(low=0)
    flying = {SHARE: NEAR, "time in flight (%)": Target(low=5)}
    walking = Section(
        "walking",
        "The built-in robots",
        "Speed is the mean over the second half of a run. The static margin is that of the true "
        "centre of mass over the feet that truly touch: forward, sideways, and backward in a turn.",
        [
            *(Case(f"{n} at Froude {CRUISE[n]}", partial(cruise, n), cruising) for n in BUILT_IN),
            *(Case(f"{name}, standing", partial(stand, name), creep, 2) for name in BUILT_IN),
            *(
                Case(f"{n}, `{g}`", partial(static_gait, n, g), {"least static margin (L)": inside})
                for n, g in (("quadruped", "crawl"), ("spider", "wave"))
            ),
        ],
    )
    gaits = Section(
        "gaits",
        "Gaits",
        "`quadruped`, 8 s from standing. Flight and footfalls are read from the physics' contacts "
        "in the last 4 s; the footfall figure is the worst foot's mid-stance against the table.",
        [
            *(
                Case(f"`{gait}` at Froude {froude}", partial(hold_gait, gait, froude), targets)
                for table, targets in ((GAITS, {SHARE: NEAR}), (FLYING_GAITS, flying))
                for gait, froude in table.items()
            ),
            Case("`horse`", horse, {"rest to gallop and back": ALWAYS}),
        ],
    )
    speed = Section(
        "speed",
        "Speed, from the URDF alone",
        "A robot walks at a speed if it is up for 8 s from standing and the last 4 s are within "
        f"20% of the command. Tried in turn, with `auto`: Froude {', '.join(map(str, LADDER))}. "
        "Commands past a robot's estimated top speed are clamped, which ends most of these. "
        "All but the first three are from PyPI's example-robot-data.",
        [
            Case(
                name,
                partial(speed_ladder, name),
                {"walks at Froude": Target(low=TOP_FROUDE.get(name, CRUISE.get(name, 0.1)))},
                2,
            )
            for name in (*BUILT_IN, *EXAMPLES)
        ],
        plot=plots.speed_against_command,
        tabulates=lambda name: not name.startswith("at "),
    )
    others = Section(
        "robots",
        "Hobby robots and generated ones",
        "Twelve published robots walk with `actuation:=position` at Froude 0.02, or at the top "
        "speed that their joints allow; 0.8 to 1.2 of the command counts as walking. Generated "
        "robots are mammals, sprawlers and bipeds of 0.2 to 100 kg with scrambled frames, axes, "
        "zeros and names; they walk at Froude 0.1, or 0.03 on two legs.",
        [
            *(Case(name, partial(hobby, name), seeds=2) for name in HOBBY),
            Case("Generated robots", generated, {"walks": Target(low=0.95)}, 100),
            Case("All named robots", loading, {"slowest load (s of CPU)": Target(high=2)}, 1),
        ],
    )
    return [walking, gaits, speed, others]
