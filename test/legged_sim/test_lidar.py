"""The simulated lidar, against geometry that can be worked out by hand."""

import math

import mujoco
import numpy as np
import pinocchio as pin
import pytest

from legged_model import load_robot
from legged_model.terrain import Terrain
from legged_sim import make_simulator
from legged_sim.common.lidar import NOISE, Lidar, mount


def scan(robot, terrain, seed=0, pitch=0.0, yaw=0.0, parts=1):
    """The ranges, and where the lidar is."""
    body = pin.SE3(pin.rpy.rpyToMatrix(0, pitch, yaw), np.array([0, 0, robot.com_height]))
    ranges = np.concatenate(list(Lidar(robot, terrain, seed).sweep(body, parts)))
    return ranges, (body * mount(robot).T_body_lidar).translation


def wall_across(y):
    return Terrain(walls=np.array([-100, y + 0.1, 100, y + 0.1, 0.1, 2.0]))


def test_a_wall_on_the_left_is_at_its_distance_and_the_rest_has_no_return():
    robot = load_robot("quadruped")
    ranges, place = scan(robot, wall_across(2.0), yaw=0.3)
    sines, most = np.sin(mount(robot).bearings + 0.3), mount(robot).range_max
    exact = np.where(sines > 0, (2.0 - place[1]) / sines, np.inf)
    assert np.all(ranges[exact > most] == np.inf)
    errors = ranges[exact < 0.9 * most] - exact[exact < 0.9 * most]
    assert len(errors) > 150 and abs(errors.mean()) < 0.002
    assert errors.std() == pytest.approx(NOISE * robot.leg_length, rel=0.2)


def test_a_trunk_that_pitches_down_sees_the_floor_ahead():
    robot = load_robot("biped")
    assert np.all(scan(robot, Terrain())[0] == np.inf)
    ranges, place = scan(robot, Terrain(), pitch=0.2)
    assert ranges[len(ranges) // 2] == pytest.approx(place[2] / math.sin(0.2), abs=0.06)
    assert ranges[0] == ranges[-1] == np.inf  # these look back, and so up


def test_what_is_too_near_is_minus_infinity():
    robot = load_robot("quadruped")
    front = mount(robot).T_body_lidar.translation[0]
    ranges, _ = scan(robot, wall_across(front + 0.001), yaw=math.pi / 2)
    assert ranges[len(ranges) // 2] == -np.inf and not np.isnan(ranges).any()


def test_the_noise_follows_the_seed_however_a_scan_is_split():
    robot, wall = load_robot("spider"), wall_across(1.0)
    first, again, other = (scan(robot, wall, s, parts=n)[0] for s, n in ((3, 1), (3, 12), (4, 1)))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_no_ray_meets_the_robot_itself_in_mujoco(name):
    robot = load_robot(name)
    simulator, (T_body_lidar, bearings, *_) = make_simulator("mujoco", robot), mount(robot)
    truth = simulator.truth()
    start = truth.body_position + truth.body_rotation @ T_body_lidar.translation

    def meets(bearing):
        heading = np.array([math.cos(bearing), math.sin(bearing), 0.0])
        return (
            mujoco.mj_ray(simulator.model, simulator.data, start, heading, None, 1, -1, None) >= 0
        )

    assert bearings[-1] > math.pi / 2 and not any(map(meets, bearings))
    assert any(map(meets, np.linspace(bearings[-1], math.pi)))
    assert start[2] == pytest.approx(robot.leg_length, rel=0.05)
