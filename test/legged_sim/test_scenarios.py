import pickle

import numpy as np
import pytest

from legged_balance import Controller
from legged_bench.trials.terrain import SLIP, playback_faults
from legged_model.terrain import Terrain
from legged_sim.scenario import Command, Push, Scenario, run
from legged_sim.scenes import edge_distance, stairs_ahead
from legged_sim.scenes.edges import STAIR
from support.playback import robot_named


class BareController:
    """All that a controller from elsewhere has to offer."""

    def __init__(self, robot, actuation):
        inner = Controller(robot, actuation)
        self.step, self.set_gait, self.set_velocity = inner.step, inner.set_gait, inner.set_velocity


def test_a_run_repeats_exactly_and_another_seed_differs():
    scenario = Scenario(
        commands=(Command(0.2, (0.4, 0, 0), "trot"),), pushes=(Push(0.5, (0, 0.3, 0)),), seconds=1
    )
    first = run(scenario)
    again = run(pickle.loads(pickle.dumps(scenario)), BareController)
    assert first.position[0] > 0.1 and first.steps > 2 and first.gaits[-1] == "trot"
    assert np.array_equal(first.truth.com, again.truth.com)
    assert not np.array_equal(
        first.position, run(Scenario(**vars(scenario) | {"seed": 1})).position
    )


def test_a_run_stops_at_a_fall():
    result = run(Scenario("biped", pushes=(Push(0.1, (0, 20, 0)),)))
    assert result.fell and result.final.time < 2


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_playback_serves_every_robot_and_balance_follows_it(name):
    robot = robot_named(name)
    speed = 0.15 * robot.speed_scale
    result = run(
        Scenario(
            robot,
            "kinematic",
            velocity=(speed, 0, 0.2),
            terrain="rough",
            seconds=4,
            tick=1 / 60,
            trace_balance=True,
        )
    )
    assert not result.fell and playback_faults(result)[SLIP] / 1e3 < 0.01 * robot.leg_length
    assert result.mean_velocity[[0, 2]] == pytest.approx((speed, 0.2), rel=0.1)
    error = result.balance.com[-1] - result.truth.com[-1]
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(result.position)


@pytest.mark.parametrize("name", ["quadruped", "biped"])
def test_up_and_down_stairs_in_physics(name):
    robot = robot_named(name)
    rise, tread = STAIR[robot.has_soles]
    stairs = stairs_ahead(robot, [rise] * 3 + [0] + [-rise] * 3, tread)
    end = 2 * edge_distance(robot) + 6 * tread * robot.leg_length
    scenario = Scenario(robot, velocity=(0.2 * robot.speed_scale, 0, 0), terrain=stairs, seconds=20)
    result = run(scenario, until=lambda truth: truth.com[0] > end)
    assert not result.fell and result.final.com[0] > end
    assert result.truth.feet[:, :, 2].min(axis=1).max() > 2.9 * rise * robot.leg_length


def test_to_a_goal_behind_a_wall_in_physics():
    wall = Terrain(walls=[[0.9, -0.1, 0.9, 2, 0.04, 0.5]])
    result = run(Scenario(terrain=wall, goal=(1.8, 0.0), seconds=20))
    assert result.reached_goal and not result.final.touched_wall
    assert result.position[:2] == pytest.approx((1.8, 0), abs=0.1)
