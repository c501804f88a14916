"""The planner alone, with no feedback: as an open-loop robot would play it."""

import dataclasses
import math

import numpy as np
import pytest

from legged_bench.trials.robots import named_robot
from legged_gait.generator import PLAN_PERIOD, GaitGenerator
from legged_gait.limits.legs import speed_limits
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import body_pose, foot_points, swing_shape
from legged_gait.motion.travel import Way, neutral_points
from legged_gait.plan import Feedback
from legged_gait.settings import GaitSettings
from legged_model.kinematics.legs import LegKinematics


def plans(generator, seconds, start=0.0):
    return [generator.update(t, None) for t in start + np.arange(0, seconds, PLAN_PERIOD)]


def test_the_neutral_point_is_half_a_stance_ahead():
    velocity, half_stance = np.array([[0.8, 0, 0]]), np.array([[0.25 / 2]])
    points, _ = neutral_points(
        Way(np.zeros(1), np.zeros((1, 3)), velocity), np.zeros((1, 2)), half_stance
    )
    assert points[0, 0] == pytest.approx([0.10, 0, 0])


@pytest.mark.parametrize("progress", [0.1, 0.5, 0.8])
def test_swing_derivatives_match_finite_differences(progress):
    slopes = (np.array(swing_shape(progress + 1e-6)) - swing_shape(progress - 1e-6)) / 2e-6
    assert slopes[[0, 1, 3, 4]] == pytest.approx(
        np.array(swing_shape(progress))[[1, 2, 4, 5]], abs=1e-5
    )


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_nothing_jumps_under_random_changes_of_gait_and_speed(name):
    robot, random = named_robot(name), np.random.default_rng(1)
    generator, last, lifted = GaitGenerator(robot), None, 0
    gaits = [gait for gait in generator.gaits if gait != "improvise"]
    for tick in range(1500):
        if tick % 37 == 0:
            generator.set_gait(random.choice(gaits))
            generator.set_velocity(*random.normal(size=3) * random.integers(2))
            generator.set_body_pose(0.05 * random.normal(size=3), 0.1 * random.normal(size=3))
        time = tick * PLAN_PERIOD
        plan = generator.update(time, None)
        if last:
            assert foot_points(plan, time) == pytest.approx(foot_points(last, time), abs=1e-9)
            assert body_pose(plan, time)[0] == pytest.approx(body_pose(last, time)[0], abs=1e-3)
        lifted += not plan.in_stance(time).all()
        last = plan
    assert lifted > 700


def test_it_goes_where_it_is_told_and_stops_with_its_feet_at_home():
    robot = named_robot("quadruped")
    generator = GaitGenerator(robot)
    generator.set_velocity(0.2, 0.1, 0.0)
    walking = plans(generator, 6)
    moved = (
        body_pose(walking[-1], walking[-1].time)[0]
        - body_pose(walking[-101], walking[-101].time)[0]
    )
    assert moved[:2] / 2 == pytest.approx([0.2, 0.1], abs=0.01)
    generator.set_velocity(0, 0, 0)
    plan = plans(generator, 4, start=6)[-1]
    assert plan.gait == "stand"
    feet = foot_points(plan, plan.time) - body_pose(plan, plan.time)[0]
    assert feet == pytest.approx(np.array([leg.home for leg in robot.legs]), abs=2e-3)


@pytest.mark.parametrize(("gait", "steps"), [("auto", False), ("stand", False), ("trot", True)])
def test_only_a_named_gait_steps_in_place(gait, steps):
    generator = GaitGenerator(named_robot("quadruped"))
    generator.set_gait(gait)
    assert any(not plan.in_stance(plan.time).all() for plan in plans(generator, 2)) == steps


@pytest.mark.parametrize(("turn", "leader"), [(0.5, 0), (-0.5, 1)])
def test_the_inside_foreleg_leads_a_gallop(turn, leader):
    generator = GaitGenerator(named_robot("quadruped"))
    generator.set_gait("gallop")
    generator.set_velocity(0.3, 0, turn)
    plan = plans(generator, 4)[-1]
    lag = (plan.steps.touchdown[leader, 1] - plan.steps.touchdown[1 - leader, 1]) / plan.period
    assert lag % 1 == pytest.approx(0.1, abs=0.01)


def test_the_joint_trajectory_puts_the_feet_on_their_paths():
    robot = named_robot("quadruped")
    generator, motion, kinematics = GaitGenerator(robot), JointMotion(robot), LegKinematics(robot)
    generator.set_velocity(0.3, 0.1, 0.4)
    for plan in plans(generator, 2):
        position, rotation = body_pose(plan, plan.time)
        centres = position + kinematics.feet(motion.positions(plan, plan.time)) @ rotation.T
        contacts = centres - [0, 0, robot.legs[0].radius]
        assert contacts == pytest.approx(foot_points(plan, plan.time), abs=1e-4)


def test_commands_are_clamped_and_bad_ones_refused():
    robot = named_robot("quadruped")
    generator = GaitGenerator(robot, GaitSettings(max_froude=0.04))
    generator.set_velocity(1e300, -1e9, 50)
    velocity = plans(generator, 2)[-1].velocity
    assert 0 < math.hypot(*velocity[:2]) <= 0.2 * robot.speed_scale
    assert 0 < velocity[2] <= speed_limits(robot)[2]
    with pytest.raises(ValueError, match="finite"):
        generator.set_velocity(math.nan, 0, 0)
    with pytest.raises(ValueError, match="trot"):
        generator.set_gait("tort")
    with pytest.raises(ValueError, match="ride_height must be from"):
        GaitSettings(ride_height=3.0)


@pytest.mark.parametrize(("sway", "gait"), [(0.18, "stand"), (0.3, "walk")])
def test_a_wide_biped_s_own_sway_does_not_keep_it_stepping(sway, gait):
    robot = named_robot("biped")
    legs = [dataclasses.replace(leg, home=leg.home * (1, 2.4, 1)) for leg in robot.legs]
    robot = dataclasses.replace(robot, legs=tuple(legs))
    generator, com = GaitGenerator(robot), np.array([0, 0, robot.com_height])
    for time in np.arange(0, 8, PLAN_PERIOD):
        generator.set_velocity(0.05 * (time < 1), 0, 0)
        velocity = np.array([0, sway * robot.speed_scale * math.sin(8 * time), 0])
        state = (time, com, velocity, 0.0, robot.homes, np.ones(2, bool), 0.1, False, True, True)
        plan = generator.update(time, Feedback(*state))
    assert plan.gait == gait
