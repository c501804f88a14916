"""Sections on walking: the built-in robots, their gaits, and other people's robots."""

import math
import time
from dataclasses import replace
from functools import partial

import numpy as np

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.pictures import plots
from legged_bench.trials import measures, robots
from legged_bench.trials.robots import BUILT_IN, EXAMPLES, HOBBY, named_robot, robot_file
from legged_bench.trials.walking import (
    is_up,
    light_scenario,
    speed_at,
    speed_reached,
    speed_share,
    walk,
    walks,
)
from legged_gait.limits.legs import speed_limits
from legged_gait.limits.playback import top_speeds
from legged_gait.periodic.speed import SOLE_ACCELERATION
from legged_model import Robot, load_robot
from legged_model.arrays import GRAVITY
from legged_sim.results import Run
from legged_sim.scenario import Command, Scenario, run

SHARE, FROUDE = "share of the speed asked for", "speed reached (Froude)"
DRIFT, CREEP = "odometry's error over 20 m (%)", "creep in a minute (% of L)"
ZMP = "ZMP from the centre of pressure, RMS (% of L)"
MARGIN, FLIGHT = "least static margin (L)", "time in flight (%)"
CLOSE, NEAR = Target(0.9, 1.1), Target(0.8, 1.2)
CRUISE = {"quadruped": 0.5, "biped": 0.1, "spider": 0.1}
ODOMETRY_DISTANCE = 20.0  # m
LADDER = (0.03, 0.1, 0.2, 0.4, 0.8, 1.2, 2.0, 3.0, 4.0)  # the last is past every limit
GAITS = {"walk": 0.2, "diagonal_walk": 0.1, "pace": 0.5}
FLYING_GAITS = {"trot": 1.0, "bound": 1.0, "canter": 1.2, "gallop": 2.0}
TOP_FROUDE = {"Go1": 3.0, "biped": 0.8, "Talos": 0.2, "ANYmal C": 0.4, "A1": 0.1, "Solo12": 0.1}
HOBBY_FROUDE = 0.02
LIMIT_TIME = 20.0  # in sqrt(L / g), after it has got up to speed


def _speed(robot: Robot, speed: float) -> dict[str, float]:
    return {FROUDE: (speed / robot.speed_scale) ** 2, "speed reached (m/s)": speed}


def _tracking(result: Run, froude: float) -> dict[str, float]:
    return _speed(result.robot, speed_reached(result)) | {SHARE: speed_share(result, froude)}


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
        **_tracking(result, CRUISE[name]),
        DRIFT: float(100 * abs(counted / distance - 1)),
        ZMP: 100 * measures.zmp_error(result),
        "least gap between two legs' centre lines (L)": measures.leg_clearance(result),
    }


def stand(name: str, seed: int) -> Figures:
    result = run(Scenario(named_robot(name), seconds=62, seed=seed, trace_every=500))
    creep = np.linalg.norm((result.final.com - result.truth.com[1])[:2]) / result.robot.leg_length
    return {CREEP: math.inf if result.fell else float(100 * creep)}


def static_gait(name: str, gait: str, seed: int) -> Figures:
    """Forward, sideways, and backward in a turn, each as fast as the gait goes."""
    command = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (-0.1, 0.0, 0.3))[seed % 3]
    result = run(Scenario(named_robot(name), gait=gait, velocity=command, seed=seed))
    return {MARGIN: measures.least_static_margin(result)}


def hold_gait(gait: str, froude: float, seed: int) -> Figures:
    result = walk(Scenario(named_robot("quadruped"), gait=gait, seed=seed), froude)
    return {
        **_tracking(result, froude),
        FLIGHT: 100 * measures.flight_share(result),
        "footfalls from the table (strides)": measures.footfall_error(result, gait),
    }


def horse(seed: int) -> Figures:
    robot = named_robot("quadruped")
    commands = (Command(0.0, (speed_at(robot, 2.0), 0, 0)), Command(5.0, (0, 0, 0)))
    result = run(Scenario(robot, gait="horse", commands=commands, seconds=10, seed=seed))
    met = {"walk", "trot", "canter", "gallop"} <= set(result.gaits)
    return {"rest to gallop and back": met and not result.fell and result.gaits[-1] == "stand"}


def speed_ladder(name: str, seed: int) -> Figures:
    """The highest speed held without a fall, asking for more until it no longer keeps up."""
    robot, shares, fastest = named_robot(name), {}, 0.0
    for froude in LADDER:
        result = walk(Scenario(robot, seed=seed), froude)
        shares[f"at {froude}"] = share = speed_share(result, froude)
        fastest = max(fastest, speed_reached(result))
        if not NEAR.low <= share <= NEAR.high:
            break
    return _speed(robot, fastest) | shares


def at_the_limit(name: str, seed: int) -> Figures:
    """Whether it stays up at the top speed that `inspect` states, with each actuation."""
    robot, figures = named_robot(name), {}
    for actuation, label in (("impedance", "with torques"), ("position", "on position servos")):
        speed = float(top_speeds(robot, actuation == "position")[0])
        seconds = speed / (SOLE_ACCELERATION * GRAVITY) + LIMIT_TIME * robot.time_scale
        scenario = light_scenario(name, seed, actuation=actuation, velocity=(speed, 0, 0))
        figures[label] = is_up(run(replace(scenario, seconds=seconds)))
    return figures


def hobby(name: str, seed: int) -> Figures:
    robot = named_robot(name)
    froude = min(HOBBY_FROUDE, float(speed_limits(robot)[0] / robot.speed_scale) ** 2)
    result = walk(Scenario(robot, actuation="position", seed=seed), froude)
    return _tracking(result, froude)


def loading(seed: int) -> Figures:
    load_robot("quadruped")  # imports and kernels are loaded once, whatever the robot
    slowest = 0.0
    for source in [*BUILT_IN, *(str(robot_file(name)) for name in (*EXAMPLES, *HOBBY))]:
        start = time.process_time()
        load_robot(source)
        slowest = max(slowest, time.process_time() - start)
    return {"slowest load (s of CPU)": slowest}


def generated(seed: int) -> Figures:
    """Whether the random robot of this seed walks."""
    robot = robots.generated_robot(seed)
    return {"walks": walks(Scenario(robot, seed=seed), 0.03 if robot.has_soles else 0.1)}


def sections() -> list[Section]:
    """Walking, gaits, top speeds and other people's robots."""
    cruising = {SHARE: CLOSE, DRIFT: Target(high=3), ZMP: Target(high=5)}
    cases = [
        Case(f"{n}, asked for Froude {CRUISE[n]}", partial(cruise, n), cruising) for n in CRUISE
    ]
    cases += [Case(f"{n}, standing", partial(stand, n), {CREEP: Target(high=1)}) for n in BUILT_IN]
    for name, gait in (("quadruped", "crawl"), ("spider", "wave")):
        cases.append(
            Case(f"{name}, `{gait}`", partial(static_gait, name, gait), {MARGIN: Target(0)}, 3)
        )
    walking = Section(
        "walking",
        "The built-in robots",
        "Each robot walks 20 m, and its speed is the mean over the second half. Odometry's error "
        "compares the distance that it estimates with the true one, and its estimated ZMP is "
        "compared with the simulator's centre of pressure. Creep is how far the centre of mass of "
        "a standing robot moves. The static margin is the distance from the true centre of mass "
        "to the edge of the feet that truly touch; its three seeds go forward, sideways, and "
        "backward in a turn.",
        cases,
    )
    flying = {SHARE: NEAR, FLIGHT: Target(low=5)}
    cases = [
        Case(f"`{gait}`, asked for Froude {froude}", partial(hold_gait, gait, froude), targets)
        for table, targets in ((GAITS, {SHARE: NEAR}), (FLYING_GAITS, flying))
        for gait, froude in table.items()
    ]
    gaits = Section(
        "gaits",
        "Gaits",
        "`quadruped` goes for 8 s from standing, and the last 4 s are measured. It is in flight "
        "while no foot touches the ground. The footfall figure compares the middle of each foot's "
        "stance with its place in the gait's table, and gives the worst foot. `horse` is asked for "
        "Froude 2 and then to stop, and must pass through walk, trot, canter and gallop.",
        [*cases, Case("`horse`", horse, {"rest to gallop and back": ALWAYS})],
    )
    least = {name: TOP_FROUDE.get(name, CRUISE.get(name, 0.1)) for name in (*BUILT_IN, *EXAMPLES)}
    speed = Section(
        "speed",
        "Speed, from the URDF alone",
        "With the gait `auto`, each robot is asked in turn for "
        f"Froude {', '.join(map(str, LADDER))}, for 8 s from standing, "
        "until it falls or its mean speed over the last 4 s is more than "
        "20% from the command. The table gives the highest such mean that it reached without a "
        "fall, and the target is judged on that. The gait generator clamps a command to the top "
        "speed that it estimates for a robot, which is what ends most of these. All but the first "
        "three robots are from PyPI's example-robot-data.",
        [Case(n, partial(speed_ladder, n), {FROUDE: Target(low)}) for n, low in least.items()],
        plot=plots.speed_against_command,
        tabulates=lambda name: not name.startswith("at "),
    )
    either = {"with torques": ALWAYS, "on position servos": ALWAYS}
    names = dict.fromkeys((*BUILT_IN, *EXAMPLES, *robots.MAKERS, *HOBBY))
    limits = Section(
        "limits",
        "At the stated top speed",
        "Each robot is asked, from standing, for the top forward speed that `legged inspect` "
        f"states for each actuation. It must be up and active {LIMIT_TIME:g} √(L / g) after it "
        "has reached that speed. The constants of the estimate were chosen on these robots.",
        [Case(name, partial(at_the_limit, name), either, 5) for name in names],
    )
    others = Section(
        "robots",
        "Hobby robots and generated ones",
        "Twelve published robots, with `actuation:=position`, are asked for Froude 0.02, or for "
        "their estimated top speed if that is lower. Generated robots are mammals, sprawlers and "
        "bipeds of 0.2 to 100 kg with scrambled frames, axes, zeros and names, one for each seed. "
        "They are asked for Froude 0.1, or 0.03 on two legs. One walks if it is up after 8 s, and "
        "its mean speed over the last 4 s is within 20% of that.",
        [
            *(Case(name, partial(hobby, name)) for name in HOBBY),
            Case("Generated robots", generated, {"walks": Target(low=0.95, seeds=100)}),
            Case("All named robots", loading, {"slowest load (s of CPU)": Target(high=2)}, 1),
        ],
    )
    return [walking, gaits, speed, limits, others]
