"""The figures for walking on terrain. Each function makes one seeded run, or two to compare."""

import dataclasses
import time
from typing import Any

import numpy as np

from legged_bench.figures import Figures
from legged_bench.trials.robots import named_robot
from legged_bench.trials.walking import CROSSING_FROUDE, gets_past, light_scenario, speed_at
from legged_gait.improvise.settings import ImproviseSettings
from legged_model.arrays import Array
from legged_model.terrain import Ground, Terrain
from legged_sim.common.interface import Setup
from legged_sim.conditions import TICK, Conditions
from legged_sim.physics.simulator import MujocoSimulator
from legged_sim.results import Run
from legged_sim.scenario import Scenario, run
from legged_sim.scenes import load_terrain
from legged_sim.scenes.country import field
from legged_sim.scenes.edges import staircase_end

CAVE = Scenario(
    "spider", "kinematic", gait="improvise", velocity=(0.3, 0, 0), terrain="cave", seconds=60.0
)
SLIP, GAP = "a planted foot moves (mm)", "a planted foot from the surface (mm)"
INTRUSION, EXCESS = "a limb enters the ground (mm)", "a joint past its limit (rad)"
FIELD_DISTANCE = 20.0  # m
PATIENCE = 3.0  # times as long as the straight way would take
MAZE_SECONDS = 300.0


def cave_climb(seed: int, **changes: Any) -> Figures:
    """The spider improvises round the cave. `changes` are to the `CAVE` scenario."""
    scenario = dataclasses.replace(CAVE, seed=seed, **changes)
    run(dataclasses.replace(scenario, seconds=1.0))  # loads the compiled kernels
    start = time.process_time()
    result = run(scenario)
    cpu_seconds = time.process_time() - start
    return {
        "meets all four grades": len(result.grades) == 4 and not result.fell,
        "speed reached (m/s)": float(result.velocities[:, 0].mean()),
        **playback_faults(result),
        "times real time": result.final.time / cpu_seconds,
    }


def cave_without_swivel(seed: int, **changes: Any) -> Figures:
    """How far limbs then enter the ground."""
    settings = ImproviseSettings(swivel_range=0.0)
    return {INTRUSION: cave_climb(seed, improvise_settings=settings, **changes)[INTRUSION]}


def playback_faults(result: Run) -> Figures:
    """The worst of a kinematic run, from the joint angles and the body's pose, and not the plan."""
    robot, truth = result.robot, result.truth
    ground = Ground(result.terrain, robot.leg_length)
    judge = MujocoSimulator(Setup(robot, ground, Conditions(), 0, "none", TICK))
    poses = zip(truth.body_position, truth.body_rotation, truth.joint_positions, strict=True)
    feet, intrusions = zip(*((judge.place(*pose), judge.deepest_intrusion()) for pose in poses))
    centres = np.array(feet)
    gaps = np.abs(ground.distance(centres) - robot.foot_radii)
    samples = np.arange(len(centres))[:, None]
    lifted = np.vstack([~truth.contacts[:1], ~truth.contacts[:-1]])
    landings = np.maximum.accumulate(np.where(lifted, samples, 0))
    slips = np.linalg.norm(centres - centres[landings, np.arange(len(robot.legs))], axis=2)
    angles, limits = truth.joint_positions, robot.limits
    return {
        SLIP: 1e3 * float(slips[truth.contacts].max()),
        GAP: 1e3 * float(gaps[truth.contacts].max()),
        INTRUSION: 1e3 * max(intrusions),
        EXCESS: float(np.maximum(angles - limits.upper, limits.lower - angles).max(initial=0)),
    }


def climbs_stairs(robot: str, seed: int) -> bool:
    """Ten stairs up and ten down, in physics."""
    finish = staircase_end(named_robot(robot))
    return gets_past(light_scenario(robot, seed, terrain="stairs"), finish, PATIENCE)


def crosses_field(robot: str, seed: int) -> bool:
    """Driven straight ahead for 20 m, in physics."""
    return gets_past(light_scenario(robot, seed, terrain="field"), FIELD_DISTANCE, PATIENCE)


def solves_maze(robot: str, seed: int) -> bool:
    """Reaches the exit in physics, and touches no wall."""
    x, y = load_terrain("maze", named_robot(robot), seed).exit
    scenario = light_scenario(robot, seed, terrain="maze", goal=(x, y), seconds=MAZE_SECONDS)
    result = run(scenario)
    return result.reached_goal and not result.final.touched_wall


def crowding_cost(seed: int) -> Figures:
    """CPU time for a tick, physics and controller, with ten times the obstacles over that without.

    The larger world is the same field, with more like it far from the robot's way.
    """
    loaded = named_robot("quadruped")
    small = dataclasses.replace(field(loaded, seed), repeats=False)
    shifts = [small.extent * (column, row) for column in (-1, 0, 1) for row in (-1, 0, 1)]
    shifts.append(small.extent * (2, 0))

    def tiled(solids: Array) -> Array:
        return np.vstack([solids + np.pad(shift, (0, solids.shape[1] - 2)) for shift in shifts])

    def cost(terrain: Terrain) -> float:
        velocity = (speed_at(loaded, CROSSING_FROUDE), 0.0, 0.0)
        stamps: list[float] = []
        scenario = Scenario(loaded, velocity=velocity, terrain=terrain, seconds=10.0, seed=seed)

        def stamp(_: object) -> bool:
            stamps.append(time.process_time())
            return False

        run(scenario, until=stamp)
        return float(np.mean(np.diff(stamps[len(stamps) // 10 :])))

    large = dataclasses.replace(small, spheres=tiled(small.spheres), boxes=tiled(small.boxes))
    return {"CPU for a tick, over the plain field's": cost(large) / cost(small)}
