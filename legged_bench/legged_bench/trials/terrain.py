"""The figures for walking on terrain. Each function makes one seeded run, or two to compare."""

import dataclasses
import time
from dataclasses import dataclass

import numpy as np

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

CAVE_SPEED = 0.3  # m/s
FIELD_DISTANCE = 20.0  # m
PATIENCE = 3.0  # times as long as the straight way would take
MAZE_SECONDS = 300.0


@dataclass(frozen=True)
class Climb:
    """The worst of a kinematic run. Lengths are in metres."""

    grades: tuple[str, ...]
    fell: bool
    speed: float  # m/s: the mean, forward in the body's axes
    foot_slip: float  # of a planted foot, from where it landed
    foot_gap: float  # between a planted foot and the nearest surface
    intrusion: float  # of any collision shape into the ground
    limit_excess: float  # rad beyond a joint's range
    joint_speed: float  # as a share of its limit
    real_time_factor: float  # simulated seconds for each second of CPU


def cave_climb(
    seed: int, swivel: bool = True, seconds: float = 60.0, tick: float | None = None
) -> Climb:
    """The spider improvises round the cave."""
    settings = ImproviseSettings() if swivel else ImproviseSettings(swivel_range=0.0)
    scenario = Scenario(
        "spider",
        sim="kinematic",
        gait="improvise",
        velocity=(CAVE_SPEED, 0.0, 0.0),
        terrain="cave",
        seconds=seconds,
        improvise_settings=settings,
        seed=seed,
        tick=tick,
    )
    run(dataclasses.replace(scenario, seconds=1.0))  # loads the compiled kernels
    start = time.process_time()
    return assess_playback(run(scenario), time.process_time() - start)


def assess_playback(result: Run, cpu_seconds: float = 1.0) -> Climb:
    """Judged from the joint angles and the body's pose alone, and not from the plan."""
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
    speeds = np.abs(np.diff(angles, axis=0)) / np.diff(truth.time)[:, None]
    return Climb(
        grades=result.grades,
        fell=result.fell,
        speed=float(result.velocities[:, 0].mean()),
        foot_slip=float(slips[truth.contacts].max()),
        foot_gap=float(gaps[truth.contacts].max()),
        intrusion=max(intrusions),
        limit_excess=float(np.maximum(angles - limits.upper, limits.lower - angles).max(initial=0)),
        joint_speed=float((speeds / limits.velocity).max()),
        real_time_factor=result.final.time / cpu_seconds,
    )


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


def crowding_cost(robot: str, seed: int, seconds: float = 10.0) -> float:
    """CPU time for a tick, physics and controller, with ten times the obstacles over that without.

    The larger world is the same field, with more like it far from the robot's way.
    """
    loaded = named_robot(robot)
    small = dataclasses.replace(field(loaded, seed), repeats=False)
    shifts = [small.extent * (column, row) for column in (-1, 0, 1) for row in (-1, 0, 1)]
    shifts.append(small.extent * (2, 0))

    def tiled(solids: Array) -> Array:
        return np.vstack([solids + np.pad(shift, (0, solids.shape[1] - 2)) for shift in shifts])

    def cost(terrain: Terrain) -> float:
        velocity = (speed_at(loaded, CROSSING_FROUDE), 0.0, 0.0)
        stamps: list[float] = []
        scenario = Scenario(loaded, velocity=velocity, terrain=terrain, seconds=seconds, seed=seed)

        def stamp(_: object) -> bool:
            stamps.append(time.process_time())
            return False

        run(scenario, until=stamp)
        return float(np.mean(np.diff(stamps[len(stamps) // 10 :])))

    large = dataclasses.replace(small, spheres=tiled(small.spheres), boxes=tiled(small.boxes))
    return cost(large) / cost(small)
