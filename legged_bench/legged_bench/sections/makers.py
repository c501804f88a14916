"""Sections on the makers' own models: as built, and beside the policies published for them."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from legged_balance import Controller
from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.trials.policies import STRIDE, Policy
from legged_bench.trials.robots import maker_file, named_robot
from legged_bench.trials.walking import (
    PUSH_AFTER,
    PUSH_MOMENTS,
    RECOVERY_SECONDS,
    SPEED_TOLERANCE,
    WALK_SECONDS,
    is_up,
    light_scenario,
    speed_reached,
)
from legged_gait.gaits.tables import gait_table
from legged_sim import Conditions
from legged_sim.results import Run
from legged_sim.scenario import Push, Scenario, run

SEEDS = 5
G1_WHOLE = "G1 with 29 joints"
AS_BUILT = {"Go2": (1.0, 2.5), "Go1": (1.0, 2.5), G1_WHOLE: (0.5, 1.2), "H1": (0.5, 1.0)}  # m/s
COSTS = {  # the most over the policy's, by speed
    "Go1": {0.5: 1.0, 1.0: 1.0, 2.0: 1.0, 3.0: 1.25},
    "G1": {0.5: 1.25, 1.0: 1.25},
    "H1": {0.5: 1.25, 1.0: 1.25},
}
STALLS = {"Go1": 0.3, "G1": 0.15}  # s
CPU = {"Go1": 5.0, "G1": 7.0}
EASY_SPEED = 0.5  # m/s
STRONGEST_PUSH = {"Go1": 8.0, "G1": 3.2, "H1": 3.2}  # m/s, where the search starts
BISECTIONS, TURNS = 5, 8
OURS, THEIRS, RATIO = "ours", "the policy's", "ours over the policy's"
COST = "cost of transport"


def _scenario(name: str, seed: int, speed: float, conditions: str, **changes: Any) -> Scenario:
    flaws = Conditions.named(conditions, mjcf=str(maker_file(name)), **changes)
    return light_scenario(
        name, seed, velocity=(speed, 0, 0), conditions=flaws, seconds=WALK_SECONDS
    )


def _run(name: str, scenario: Scenario, policy: bool) -> Run:
    return run(
        replace(scenario, true_state=policy), partial(Policy, name) if policy else Controller
    )


def _beside(ours: float, theirs: float) -> Figures:
    return {OURS: ours, THEIRS: theirs, RATIO: ours / theirs}


def flawed(name: str, speed: float, conditions: str, changes: dict[str, Any], seed: int) -> Figures:
    result = run(_scenario(name, seed, speed, conditions, **changes))
    walks = abs(speed_reached(result) / speed - 1) <= SPEED_TOLERANCE
    return {"walks": walks} | ({COST: result.cost_of_transport} if walks else {})


def stalled(name: str, seed: int) -> Figures:
    """Each seed stalls at another moment of the step."""
    at = PUSH_AFTER + _stride(name, policy=False) / 2 * seed / SEEDS
    scenario = _scenario(name, seed, EASY_SPEED, "standard", stall=STALLS[name], stall_at=at)
    return {"survives": is_up(run(replace(scenario, seconds=at + STALLS[name] + RECOVERY_SECONDS)))}


def cost(name: str, speed: float, seed: int, conditions: str = "standard") -> Figures:
    results = [_run(name, _scenario(name, seed, speed, conditions), p) for p in (False, True)]
    return _beside(*(float("inf") if each.fell else each.cost_of_transport for each in results))


def _stride(name: str, policy: bool) -> float:
    robot = named_robot(name)
    ours = next(iter(gait_table(robot).values())).period * robot.time_scale
    return STRIDE if policy and robot.has_soles else ours


def _largest_push(name: str, axis: int, seed: int, policy: bool) -> float:
    gait = next(iter(gait_table(named_robot(name))))
    marching = replace(_scenario(name, seed, 0.0, "standard"), gait=gait)

    def survives(size: float, moment: int) -> bool:
        at = PUSH_AFTER + _stride(name, policy) * moment / PUSH_MOMENTS
        push = Push(at, (size * (axis == 0), size * (axis == 1), 0.0))
        pushed = replace(marching, pushes=(push,), seconds=at + 0.1 + RECOVERY_SECONDS)
        return is_up(_run(name, pushed, policy))

    survived, fell = 0.0, STRONGEST_PUSH[name]
    for _ in range(BISECTIONS):
        middle = (survived + fell) / 2
        if all(survives(middle, moment) for moment in range(PUSH_MOMENTS)):
            survived = middle
        else:
            fell = middle
    return survived


def push(name: str, axis: int, seed: int) -> Figures:
    return _beside(*(_largest_push(name, axis, seed, policy) for policy in (False, True)))


def cpu(name: str, seed: int) -> Figures:
    def spent(policy: bool, seconds: float) -> float:
        start = time.thread_time()
        _run(name, replace(_scenario(name, seed, 1.0, "standard"), seconds=seconds), policy)
        return time.thread_time() - start

    # In turns, and the least of each: a shared machine's speed changes from second to second.
    turns = [
        [[spent(policy, seconds) for seconds in (1.0, 3.0)] for policy in (False, True)]
        for _ in range(TURNS)
    ]
    return _beside(*(np.diff(np.min(turns, axis=0)).ravel() / 2).tolist())


def _as_built() -> Iterator[Case]:
    def case(name: str, speed: float, label: str, conditions: str, **changes: Any) -> Case:
        trial = partial(flawed, name, speed, conditions, changes)
        return Case(f"{name} at {speed:g} m/s, {label}", trial, {"walks": ALWAYS}, SEEDS)

    for name, speeds in AS_BUILT.items():
        yield from (case(name, speed, "as built", "as_built") for speed in speeds)
    yield case("Go2", 1.0, "as built, a gyro bias of 0.04 rad/s", "as_built", gyro_bias=0.04)
    yield case("Go2", 1.0, "as built, shaken by 3 m/s²", "as_built", accelerometer_noise=3.0)
    for name in (G1_WHOLE, "H1"):
        yield case(name, 1.0, "as built and sampled", "as_built", sampled=True)
    for name, seconds in STALLS.items():
        yield case(name, EASY_SPEED, "40 ms more delay", "standard", delay=0.04)
        label = f"{name} at {EASY_SPEED} m/s, a stall of {seconds} s"
        yield Case(label, partial(stalled, name), {"survives": ALWAYS}, SEEDS)


def _against_policies() -> Iterator[Case]:
    for name, limits in COSTS.items():
        for speed, most in limits.items():
            label, target = f"{name}, {COST} at {speed:g} m/s", {RATIO: Target(high=most)}
            yield Case(label, partial(cost, name, speed), target, SEEDS)
        flawed_cost = partial(cost, name, 1.0, conditions="as_built")
        yield Case(f"{name}, {COST} at 1 m/s, as built", flawed_cost, seeds=SEEDS)
    for name in COSTS:
        for axis, way in enumerate(("forward", "sideways")):
            label = f"{name}, largest push {way} (m/s)"
            yield Case(label, partial(push, name, axis), {RATIO: Target(low=1.0)}, SEEDS)


def sections() -> list[Section]:
    """With real motors' flaws; against the policies; and the same for CPU time."""
    as_built = Section(
        "as_built",
        "The makers' models, with real motors' flaws",
        "Each robot is simulated from its maker's MJCF file, and the controller has only its URDF. "
        "[Simulation](simulation.md#as-built) lists the flaws. A robot walks if it is up after 8 s "
        "from standing, and its mean speed over the last 4 s is within 20% of the command. Each "
        "seed stalls at another moment of a step, and the robot must be up and active 3 s later.",
        list(_as_built()),
    )
    policies = Section(
        "policies",
        "Beside the learned policies",
        "Each robot's published policy runs in the same maker's model as ours, under the standard "
        "conditions unless a case says otherwise. G1 has 12 joints here. A policy reads the true "
        "tilt, and Go1's also the true velocity. The cost of transport is Σ |τ q̇| / (m g v), over "
        "the last 4 s of 8. The largest push is one that the robot survives at each of four "
        f"moments of its stride, at zero velocity; it is found by {BISECTIONS} bisections, to "
        "0.1 m/s, or 0.25 m/s for Go1.",
        list(_against_policies()),
    )
    label = "{}, CPU for a simulated second (s)"
    timed = Section(
        "policy_cpu",
        "CPU time, beside the policies",
        "This is the CPU time of a whole run at 1 m/s in the maker's model: the physics, the "
        "simulated sensors and the controller. Our controller acts at 250 Hz, and a policy at 50. "
        f"The two take {TURNS} turns, and the least time of each counts.",
        [Case(label.format(n), partial(cpu, n), {RATIO: Target(high=CPU[n])}, SEEDS) for n in CPU],
        timed=True,
    )
    return [as_built, policies, timed]
