import math
from dataclasses import replace

import numpy as np
import pytest

from legged_bench.trials.terrain import (
    CAVE,
    EXCESS,
    GAP,
    INTRUSION,
    SLIP,
    cave_without_swivel,
    playback_faults,
)
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.motion.sampling import body_pose
from legged_gait.settings import GaitSettings
from legged_model.errors import InputError
from legged_model.terrain import Terrain
from legged_sim.scenario import Scenario, run
from legged_sim.scenes import slope_ahead
from support.playback import Playback, robot_named

MILLIMETRE = 1e-3
BLOCK = Terrain(boxes=[[1.6, 0, 0.6, 1.6, 4, 1.2, 0, 0, 0]])


def steps_in(plans):
    standing = np.array([plan.in_stance(plan.time) for plan in plans])
    return int(np.sum(standing[1:] & ~standing[:-1]))


def assert_clean(result):
    faults, truth = playback_faults(result), result.truth
    assert not result.fell
    assert max(faults[SLIP], faults[GAP], faults[INTRUSION]) < 1 and faults[EXCESS] == 0
    speeds = np.abs(np.diff(truth.joint_positions, axis=0)) / np.diff(truth.time)[:, None]
    assert np.all(speeds < result.robot.limits.velocity)


def test_the_spider_climbs_the_cave_cleanly_and_needs_its_swivel_to():
    climb = run(replace(CAVE, seconds=20, tick=1 / 60))
    assert climb.grades == ("FLAT", "INCLINE", "WALL", "OVERHANG")
    assert_clean(climb)
    assert cave_without_swivel(0, seconds=20)[INTRUSION] > 2


def test_it_takes_square_corners_both_hollow_and_sharp():
    scenario = Scenario(
        robot_named("spider"),
        "kinematic",
        gait="improvise",
        velocity=(0.2, 0, 0),
        terrain=BLOCK,
        seconds=14,
    )
    result = run(scenario)
    assert_clean(result)
    assert abs(result.final.body_rotation[1, 0]) < 0.01  # the heading has not drifted
    assert result.position[2] == pytest.approx(1.2 + result.robot.com_height, abs=0.03)


def test_steps_come_on_demand():
    walk = Playback("spider", gait="improvise")
    assert steps_in(walk.play(1)) == 0
    counts = []
    for velocity in [(0.1, 0, 0), (0.3, 0, 0), (0, 0, 0.5)]:
        walk.generator.set_velocity(*velocity)
        counts.append(steps_in(walk.play(3)))
    assert counts[1] > 1.5 * counts[0] > 0 and counts[2] > 0
    walk.generator.set_velocity(0, 0, 0)
    walk.play(1)
    assert steps_in(walk.play(2)) == 0
    assert min(plan.in_stance(plan.time).sum() for plan in walk.plans) >= 4


def test_it_takes_over_from_a_periodic_gait_and_hands_back_with_no_jump():
    walk = Playback("spider", slope_ahead(robot_named("spider"), 15), velocity=(0.3, 0, 0))
    for gait in ("tetrapod", "improvise", "ripple", "improvise", "tetrapod"):
        walk.generator.set_gait(gait)
        assert walk.play(1.1)[-1].gait == gait
    assert walk.largest_jump() < 2 * MILLIMETRE


def test_on_a_wall_it_goes_on_improvising_whatever_gait_is_asked():
    walk = Playback("spider", BLOCK, "improvise", (0.2, 0, 0))
    walk.play(10, until=lambda plan: plan.grade == "WALL")
    walk.generator.set_gait("tetrapod")
    assert {plan.gait for plan in walk.play(1)} == {"improvise"}


def test_settings_take_effect_while_it_walks():
    robot = robot_named("spider")
    walk = Playback("spider", slope_ahead(robot, 15), "improvise", (0.3, 0, 0))
    waist = robot.joint_names.index("waist")

    def measure():
        plans = walk.play(3)[50:]
        position, rotation = body_pose(walk.plan, walk.plan.time)
        return {
            "pitch": math.degrees(math.asin(rotation[2, 0])),
            "height": np.mean((position - walk.plan.steps.footholds[:, 0]) @ rotation[:, 2]),
            "speed": walk.plan.velocity[0],
            "lift": walk.plan.steps.lift.max(),
            "sag": abs(walk.plan.posture[waist]),
            "steps": steps_in(plans),
            "period": walk.plan.period,
        }

    walk.play(2)
    usual = measure()
    assert usual["pitch"] == pytest.approx(15, abs=0.5) and usual["sag"] > 0.1
    walk.generator.settings = GaitSettings(
        ride_height=0.8, step_height=1.5, speed=0.8, step_length=0.5, gait_rate=1.5
    )
    changed = measure()
    for name, factor in (("height", 0.8), ("lift", 1.5), ("speed", 0.8), ("period", 1 / 1.5)):
        assert changed[name] == pytest.approx(factor * usual[name], rel=0.05), name
    assert changed["steps"] > 1.3 * usual["steps"]
    walk.generator.settings = GaitSettings()
    walk.generator.improvise_settings = ImproviseSettings(body_conform=0.0, body_flex=0.0)
    level = measure()
    assert abs(level["pitch"]) < 0.5 and level["sag"] < 1e-3


def test_with_climbing_off_it_stops_at_a_wall():
    walk = Playback("spider", BLOCK, "improvise", (0.3, 0, 0))
    walk.generator.improvise_settings = ImproviseSettings(climb=False)
    assert {plan.grade for plan in walk.play(4)} == {"FLAT"}
    assert 0.2 < walk.positions[-1, 0] < 0.45


def test_it_improvises_in_physics():
    result = run(
        Scenario(robot_named("spider"), gait="improvise", velocity=(0.25, 0, 0), seconds=3)
    )
    assert not result.fell and result.mean_velocity[0] == pytest.approx(0.25, rel=0.2)


def test_four_legs_are_too_few():
    with pytest.raises(InputError, match="valid: auto"):
        Playback("quadruped", gait="improvise")
