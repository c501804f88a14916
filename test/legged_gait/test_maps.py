"""What the robot takes for a wall, and how it walks by an elevation map."""

import math

import numpy as np
import pinocchio as pin
import pytest

from legged_gait.generator import GaitGenerator
from legged_gait.limits.outline import outline
from legged_gait.motion.ledges import stagger
from legged_gait.motion.sampling import body_pose
from legged_gait.navigation.route import find_route
from legged_gait.plan import Feedback
from legged_model import load_robot
from legged_model.errors import InputError
from legged_model.numerics.rotations import yaw_of
from legged_model.terrain import ElevationMap, Ground, Terrain
from legged_sim.scenes import edge_distance, slope_ahead, step_ahead
from legged_sim.scenes.edges import building_stairs
from support.playback import Playback, robot_named

QUADRUPED = robot_named("quadruped")
X, Y = np.meshgrid(*2 * [0.04 * np.arange(-100, 100)])


def elevation(heights):
    return ElevationMap(heights + 0 * X, (X[0, 0], Y[0, 0]), 0.04)


def driven_at(terrain, robot="quadruped", seconds=4):
    walk = Playback(robot, terrain, velocity=(0.4, 0, 0))
    walk.play(seconds)
    return walk


def test_the_highest_step_is_less_for_a_knee_that_folds_less(tmp_path):
    assert QUADRUPED.urdf.count('lower="-2.75"') == 4
    (tmp_path / "stiff.urdf").write_text(QUADRUPED.urdf.replace('lower="-2.75"', 'lower="-2.0"'))
    # A leg of two 0.22 m links is 0.44 cos(bend / 2) long, and no knee folds beyond 2.55 rad.
    lost = 0.44 * (math.cos(2.0 / 2) - math.cos(2.55 / 2))
    stiff = outline(load_robot(tmp_path / "stiff.urdf"))
    assert outline(QUADRUPED).step - stiff.step == pytest.approx(lost, abs=0.01)


@pytest.mark.parametrize(("way", "cause"), [(1, "a rise of"), (-1, "a drop of 0.28 m")])
def test_a_step_just_beyond_reach_is_refused_with_its_cause_and_a_lower_one_is_taken(way, cause):
    highest = way * outline(QUADRUPED).step / QUADRUPED.leg_length
    refused, taken = (driven_at(step_ahead(QUADRUPED, share * highest)) for share in (1.1, 0.95))
    assert refused.plan.status.startswith(f"blocked: {cause}") and "0.25 m" in refused.plan.status
    assert refused.positions[-1, 0] < edge_distance(QUADRUPED) - outline(QUADRUPED).radius
    assert taken.positions[-1, 0] > edge_distance(QUADRUPED)
    assert not any(plan.status for plan in taken.plans)
    refused.generator.set_velocity(0, 0, 0)
    assert refused.play(0.02)[-1].status == ""


@pytest.mark.parametrize(
    ("terrain", "is_refused"),
    [
        (slope_ahead(QUADRUPED, 30), False),
        (slope_ahead(QUADRUPED, 42), True),
        (slope_ahead(QUADRUPED, -42), True),
        (building_stairs(QUADRUPED, 0.17, 0.28, 0.26), False),
        (building_stairs(QUADRUPED, 0.2, 0.15), True),
    ],
)
def test_steering_and_routes_agree_on_what_is_too_steep(terrain, is_refused):
    walk = driven_at(terrain)
    assert ("more steeply" in walk.plan.status) == is_refused
    assert (walk.positions[-1, 0] < edge_distance(QUADRUPED)) == is_refused
    ground = Ground(terrain, QUADRUPED.leg_length)
    route = find_route(ground, outline(QUADRUPED), np.zeros(2), np.array([1.6, 0.0]))
    assert (route.kind == "direct" and len(route.points) < 30) != is_refused


def test_unknown_ground_is_no_wall_and_is_walked_blind():
    walk = Playback("quadruped", velocity=(0.4, 0, 0))
    walk.generator.set_elevation_map(elevation(np.where((X > 0.5) & (X < 1.8), np.nan, 0.0)))
    plans = walk.play(6)
    blind = [plan for plan in plans if not plan.mapped]
    assert blind and all(plan.status.startswith("blind") for plan in blind)
    assert plans[0].mapped and plans[-1].mapped and walk.positions[-1, 0] > 2.2
    assert walk.largest_jump() < 0.01


def test_a_cliff_is_found_across_its_shadow():
    walk = Playback("quadruped", velocity=(0.4, 0, 0))
    walk.generator.set_elevation_map(elevation(np.where(X < 1.2, 0, np.where(X < 1.7, np.nan, -1))))
    assert walk.play(5)[-1].status.startswith("blocked")
    assert walk.positions[-1, 0] < 1.2 - outline(QUADRUPED).radius


def test_a_goal_in_the_map_is_reached_round_a_wall_that_is_mapped_in_odom():
    walk = Playback("quadruped")
    T_map_odom = pin.SE3(pin.rpy.rpyToMatrix(0, 0, 2.0), np.array([5.0, -3.0, 0.4]))
    walk.generator.localise(T_map_odom)
    walk.generator.set_goal(*T_map_odom.act(np.array([2.6, 0, 0]))[:2])
    for second in range(20):  # the wall comes into view after the route has been found
        wall = (np.abs(X - 1.6) < 0.1) & (np.abs(Y) < 0.4) & (second > 0)
        walk.generator.set_elevation_map(elevation(1.0 * wall), "odom")
        if walk.play(1)[-1].status.startswith("reached"):
            break
    assert walk.positions[-1, :2] == pytest.approx((2.6, 0), abs=0.1)
    assert np.abs(walk.positions[:, 1]).max() > 0.4 + outline(QUADRUPED).half_width


def standing_on(heights):
    """The plan of a robot whose feet have found level ground at z = 0."""
    generator, feet = GaitGenerator(QUADRUPED), QUADRUPED.homes * (1, 1, 0)
    generator.set_elevation_map(elevation(heights))
    com = np.array([0, 0, QUADRUPED.com_height])
    for time in (0.0, 0.02, 0.04):
        felt = Feedback(time, com, np.zeros(3), 0.0, feet, np.ones(4, bool), 0.1, False, True, True)
        plan = generator.update(time, felt)
    return plan


@pytest.mark.parametrize("error", [0.03, -1.2, 40.0])
def test_a_map_at_the_wrong_height_is_moved_to_the_feet(error):
    plan = standing_on(error)
    assert plan.mapped and plan.steps.footholds[:, :, 2] == pytest.approx(0, abs=1e-6)
    assert plan.path.positions[:, 2] == pytest.approx(QUADRUPED.com_height, abs=1e-3)


def test_a_step_that_the_feet_do_not_find_is_not_believed():
    plan = standing_on(0.12 * (X > 0))
    assert not plan.mapped and plan.status == "blind: the feet and the map disagree by 0.12 m"


def test_a_terrain_with_noise_is_cleaned_as_a_map_is():
    heights = 0.05 + 0.12 * (X > 0.6) + np.random.default_rng(0).normal(0, 0.005, X.shape)
    walk = driven_at(Terrain(floor=-0.05, heights=heights, origin=(-4, -4), cell=0.04))
    steps = [plan.steps for plan in walk.plans]
    assert np.mean([each.normals[:, 1, 2] == 1 for each in steps]) > 0.9
    assert steps[-1].footholds[:, 0, 2] == pytest.approx(0.12, abs=0.005)


def test_heights_that_are_no_elevation_map_are_refused():
    with pytest.raises(InputError, match="ElevationMap, not in ndarray"):
        GaitGenerator(QUADRUPED).set_elevation_map(X)


def test_a_flight_that_is_only_just_too_steep_is_refused_without_a_break():
    walk = driven_at(building_stairs(QUADRUPED, 0.2, 0.22), seconds=8)
    assert all("more steeply" in plan.status for plan in walk.plans[-200:])
    assert walk.positions[-1, 0] < edge_distance(QUADRUPED) - outline(QUADRUPED).radius


def test_a_slope_is_no_stagger_and_a_flight_is():
    def most(terrain):
        return max(stagger(plan.steps) for plan in driven_at(terrain, seconds=6).plans[-50:])

    assert most(slope_ahead(QUADRUPED, 20)) < 1e-3
    assert most(building_stairs(QUADRUPED, 0.17, 0.28)) > 0.3


@pytest.mark.parametrize("skew", [-0.26, 0.26])
def test_it_squares_up_to_a_flight_but_not_to_one_step_or_against_a_turn(skew):
    def heading(terrain, turn=0.0):
        walk = Playback("quadruped", terrain, velocity=(0.4, 0, turn))
        return yaw_of(body_pose(walk.play(9)[-1], walk.plan.time)[1])

    flight = building_stairs(QUADRUPED, 0.17, 0.28, skew)
    assert heading(flight) == pytest.approx(skew, abs=0.08)
    assert heading(flight, turn=1e-4) == pytest.approx(0, abs=0.08)  # tilt shows as some yaw
    step = Terrain(boxes=[[6, 0, 0, 10, 10, 0.34, 0, 0, skew]])
    assert heading(step) == pytest.approx(0, abs=0.01)
