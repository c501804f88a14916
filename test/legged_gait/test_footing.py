import math

import numpy as np
import pinocchio as pin
import pytest

from legged_gait.motion.sampling import body_pose, foot_points
from legged_model.terrain import Ground
from legged_sim import load_terrain
from legged_sim.scenes import edge_distance, slope_ahead, step_ahead
from support.playback import Playback, robot_named


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_feet_land_on_treads_clear_of_edges_and_swing_over_them(name):
    robot = robot_named(name)
    stairs = load_terrain("stairs", robot)
    walk = Playback(name, stairs, velocity=(0.2 * robot.speed_scale, 0, 0))
    walk.play(11 if robot.has_soles else 7)
    ground, leg = Ground(stairs, robot.leg_length), robot.legs[0]
    reach = (leg.radius if leg.sole is None else leg.sole[0]) + 0.02 * robot.leg_length
    footholds = np.array([plan.steps.footholds[:, 0] for plan in walk.plans])
    feet = np.array([foot_points(plan, plan.time) for plan in walk.plans])
    for end in np.array([[reach, 0, 0], [-reach, 0, 0]]):
        assert ground.distance(footholds + end) == pytest.approx(0, abs=1e-5)
    toe = 0 if leg.sole is None else leg.sole[0]
    for end in np.array([[toe, 0, leg.radius], [-toe, 0, leg.radius]]):
        assert ground.distance(feet + end).min() > leg.radius - 1e-4
    assert footholds[-1, :, 2].min() > 0.9 * robot.leg_length
    assert walk.largest_jump() < 0.01 * robot.leg_length
    assert "INCLINE" in {plan.grade for plan in walk.plans}


def test_on_a_slope_the_body_tilts_and_stays_over_its_feet():
    robot = robot_named("quadruped")
    walk = Playback("quadruped", slope_ahead(robot, 20), velocity=(0.4, 0, 0))
    walk.play(4)
    walk.generator.set_velocity(0, 0, 0)
    walk.play(2)
    position, rotation = body_pose(walk.plan, walk.plan.time)
    middle = walk.plan.steps.footholds[:, 0].mean(axis=0)
    assert 15 < math.degrees(math.asin(rotation[2, 0])) <= 20
    assert position - middle == pytest.approx([0, 0, robot.com_height], abs=0.02)
    assert walk.plan.steps.normals[:, 0, 0] == pytest.approx(-math.sin(math.radians(20)))


def test_the_terrain_is_placed_by_the_localiser():
    robot = robot_named("quadruped")
    walk = Playback("quadruped", step_ahead(robot, 0.2), velocity=(0, 0.3, 0))
    facing_right = pin.rpy.rpyToMatrix(0, 0, -math.pi / 2)
    walk.generator.localise(pin.SE3(facing_right, np.zeros(3)))
    walk.play(5)
    assert walk.positions[-1, 1] > 2 * edge_distance(robot)
    assert walk.plan.steps.footholds[:, 0, 2] == pytest.approx(0.2 * robot.leg_length)


def test_with_no_terrain_the_robot_walks_blind_again():
    robot = robot_named("quadruped")
    walk = Playback("quadruped", step_ahead(robot, 0.2), velocity=(0.3, 0, 0))
    assert walk.play(1)[-1].mapped
    walk.generator.set_terrain(None)
    plan = walk.play(3)[-1]
    assert not plan.mapped and not plan.steps.footholds[:, :, 2].any()
