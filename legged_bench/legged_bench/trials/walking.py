"""Trials of walking, pushes and blind terrain.

Speeds are Froude numbers, pushes in sqrt(g L), and heights in L.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from legged_balance import Controller
from legged_bench.trials.robots import named_robot
from legged_gait.gaits.tables import gait_table
from legged_model.numerics.rotations import turned
from legged_model.robot import Robot
from legged_sim.conditions import Conditions
from legged_sim.results import Run
from legged_sim.scenario import Push, Scenario, run
from legged_sim.scenes import edge_distance, step_ahead

SPEED_TOLERANCE = 0.2
WALK_SECONDS = 8.0
PUSH_AFTER = 2.0  # s
RECOVERY_SECONDS = 3.0
PUSH_MOMENTS = 4
CROSSING_FROUDE = 0.04
CROSSING_DISTANCE = 4.0  # past the edge
CROSSING_PATIENCE = 2.5  # times what it would take at the commanded speed


def light_scenario(name: str, seed: int, **options: Any) -> Scenario:
    """For a named robot, with a sparse trace: only the outcome counts."""
    return Scenario(named_robot(name), seed=seed, trace_every=25, **options)


def speed_at(robot: Robot, froude: float) -> float:
    """The speed in m/s at a Froude number: sqrt(froude g L)."""
    return math.sqrt(froude) * robot.speed_scale


def walk(scenario: Scenario, froude: float, factory: Callable[..., Any] = Controller) -> Run:
    """Ask for this Froude number straight ahead, for 8 s from standing."""
    speed = speed_at(_robot(scenario), froude)
    return run(replace(scenario, velocity=(speed, 0.0, 0.0), seconds=WALK_SECONDS), factory)


def is_up(result: Run) -> bool:
    """Whether it ended neither fallen nor stopped. A policy has no modes."""
    return not result.fell and getattr(result.controller, "mode", "active") == "active"


def speed_reached(result: Run) -> float:
    """The mean forward speed over the second half of a run, in m/s. Zero after a fall."""
    return 0.0 if result.fell else float(result.mean_velocity[0])


def speed_share(result: Run, froude: float) -> float:
    """The speed reached, over the one asked for."""
    return speed_reached(result) / speed_at(result.robot, froude)


def walks(scenario: Scenario, froude: float) -> bool:
    """Whether it stays up, and reaches the speed asked for within 20%."""
    return abs(speed_share(walk(scenario, froude), froude) - 1) <= SPEED_TOLERANCE


def pushed(scenario: Scenario, strength: float, degrees: float, moment: int = 0) -> Run:
    """`degrees` is the push's direction, from forward to the left."""
    robot = _robot(scenario)
    gait = gait_table(robot).get(scenario.gait)
    at = PUSH_AFTER + (gait.period * robot.time_scale if gait else 0.0) * moment / PUSH_MOMENTS
    push = Push(at, (*turned(strength * robot.speed_scale, 0.0, math.radians(degrees)), 0.0))
    return run(replace(scenario, pushes=(push,), seconds=at + 0.1 + RECOVERY_SECONDS))


def survives_stepping(scenario: Scenario, strength: float, degrees: float) -> bool:
    """Stepping in place in its sturdiest gait, at each of four moments in the stride."""
    marching = replace(scenario, gait=next(iter(gait_table(_robot(scenario)))))
    return not any(pushed(marching, strength, degrees, at).fell for at in range(PUSH_MOMENTS))


def survives_standing(scenario: Scenario, strength: float) -> bool:
    """Free to step, from each of eight directions."""
    return not any(pushed(scenario, strength, degrees).fell for degrees in range(0, 360, 45))


def gets_past(scenario: Scenario, finish: float, patience: float) -> bool:
    """Whether it gets to x = `finish` metres, in `patience` times the time that it should take."""
    speed = speed_at(_robot(scenario), CROSSING_FROUDE)
    driven = replace(scenario, velocity=(speed, 0.0, 0.0), seconds=patience * finish / speed)
    result = run(driven, until=lambda truth: bool(truth.com[0] >= finish))
    return not result.fell and bool(result.final.com[0] >= finish)


def _crosses(scenario: Scenario) -> bool:
    robot = _robot(scenario)
    finish = edge_distance(robot) + CROSSING_DISTANCE * robot.leg_length
    return gets_past(replace(scenario, mapped=False), finish, CROSSING_PATIENCE)


def crosses_slope(scenario: Scenario, degrees: float) -> bool:
    """Whether, with no map, it gets well on to a ramp; downhill if negative."""
    return _crosses(replace(scenario, conditions=Conditions(slope=degrees)))


def crosses_step(scenario: Scenario, rise: float) -> bool:
    """Whether, with no map, it gets well past a step; down if negative."""
    return _crosses(replace(scenario, terrain=step_ahead(_robot(scenario), rise)))


def _robot(scenario: Scenario) -> Robot:
    assert isinstance(scenario.robot, Robot)
    return scenario.robot
