"""The stairs of a building, and the highest step that a robot accepts, as built."""

import math
from dataclasses import replace

import numpy as np

from legged_bench.figures import Figures
from legged_bench.trials.robots import MAKERS, maker_file, named_robot
from legged_bench.trials.walking import CROSSING_FROUDE, is_up, light_scenario, speed_at
from legged_gait.limits.outline import outline
from legged_model.arrays import Array
from legged_model.numerics.rotations import turned
from legged_model.terrain import Terrain
from legged_sim.conditions import Conditions
from legged_sim.scenario import run
from legged_sim.scenes.edges import FLIGHT, LANDING, building_stairs, edge_distance, stairs_ahead
from legged_sim.simulator import Truth

MOST_SKEW = math.radians(15)
DRIFT = 0.02  # m
PATIENCE = 3.0  # times as long as the way would take at the speed asked for
NEARLY = 0.85  # of the highest step: with any more, the map's noise would make some of it a wall
HALTED = 8.0  # s with no progress
PLATFORM = 6.0  # L
UP, BOTH, STAYS_UP = "goes up", "goes up and down", "does not fall"


def climbs(name: str, rise: float, tread: float, mapper: str, seed: int) -> Figures:
    """Ten stairs up, a landing and ten down, of a `rise` and a `tread` in metres."""
    robot, skew = named_robot(name), np.random.default_rng(seed).uniform(-MOST_SKEW, MOST_SKEW)
    ends = tread * np.array([FLIGHT - 1, 2 * FLIGHT + LANDING - 1])
    return _crosses(name, building_stairs(robot, rise, tread, skew), skew, ends, mapper, seed)


def takes_its_highest_step(name: str, seed: int) -> Figures:
    """On to a platform and off it, nearly as high and as deep as the robot says that it can."""
    robot = named_robot(name)
    shape, length = outline(robot), robot.leg_length
    rises = [NEARLY * shape.step / length, -NEARLY * shape.drop / length]
    terrain, ends = stairs_ahead(robot, rises, PLATFORM), np.array([0.0, PLATFORM * length])
    limits = {"highest step (m)": shape.step, "deepest drop (m)": shape.drop}
    return limits | {BOTH: _crosses(name, terrain, 0.0, ends, "elevation", seed)[BOTH]}


def _crosses(
    name: str, terrain: Terrain, skew: float, ends: Array, mapper: str, seed: int
) -> Figures:
    """`ends` are how far the last riser up, and the last down, are from the first, in metres."""
    robot = named_robot(name)
    edge, speed = edge_distance(robot), speed_at(robot, CROSSING_FROUDE)
    top, bottom = ends + edge - robot.leg_length / 2  # with every foot beyond
    conditions = Conditions.named(
        "as_built",
        mjcf=str(maker_file(name)) if name in MAKERS else "",
        mapper=mapper,
        drift=DRIFT * (mapper == "elevation"),
        start_x=-robot.leg_length * np.random.default_rng([seed, 1]).random(),
    )

    def progress(com: Array) -> float:
        return turned(com[0] - edge, com[1], -skew)[0]

    scenario = light_scenario(name, seed, terrain=terrain, conditions=conditions)
    seconds = PATIENCE * (edge + bottom) / speed
    driven = replace(scenario, velocity=(speed, 0.0, 0.0), seconds=seconds)
    furthest, reached_at = -math.inf, 0.0

    def is_over(truth: Truth) -> bool:
        nonlocal furthest, reached_at
        if progress(truth.com) > furthest + robot.leg_length / 4:
            furthest, reached_at = progress(truth.com), truth.time
        return progress(truth.com) >= bottom or truth.time > reached_at + HALTED

    result = run(driven, until=is_over)
    return {
        UP: bool(max(map(progress, result.truth.com)) >= top),
        BOTH: bool(is_up(result) and progress(result.final.com) >= bottom),
        STAYS_UP: is_up(result),
    }
