"""Real Gazebo Sim. Run with `./run pytest -m gazebo`; `legged bench` walks the full distance."""

import gc

import numpy as np
import psutil
import pytest

from legged_bench.trials.graph import gazebo_walk
from legged_bench.trials.robots import named_robot
from legged_model import InputError, load_robot
from legged_sim import Conditions, make_simulator
from legged_sim.gazebo.install import PREFIX_VARIABLE
from legged_sim.scenario import Scenario, run
from legged_sim.scenes import step_ahead
from support.gazebo import PLANE, installed_gazebo, model, write_world
from support.springs import SLACK, limp_knee_settles_at, sprung_knee


@pytest.fixture
def install():
    return installed_gazebo()


def test_a_missing_gazebo_is_named_with_its_fix(monkeypatch, tmp_path):
    monkeypatch.setenv(PREFIX_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=PREFIX_VARIABLE):
        make_simulator("gazebo", load_robot("quadruped"))


@pytest.mark.gazebo
@pytest.mark.parametrize("name", ["quadruped", "biped", "spider", "Go1"])
def test_walks_and_turns_with_the_same_gains(install, name):
    distance = 3 * named_robot(name).leg_length
    walk = gazebo_walk(name, 0, distance)
    assert walk["stays up"] and walk["distance (m)"] > distance and walk["turned (°)"] > 60
    for what in ("speed", "turn rate"):
        assert walk[f"share of the {what} asked for"] == pytest.approx(1, abs=0.2)


@pytest.mark.gazebo
def test_a_push_gives_its_velocity_and_nothing_outlives_the_simulator(install):
    before = set(psutil.Process().children(recursive=True))
    simulator = make_simulator("gazebo", load_robot("biped"), None, Conditions(drop_height=2.0))
    simulator.push((0.5, -0.3, 0.0))
    for _ in range(50):
        simulator.advance(None)
    assert simulator.truth().com_velocity == pytest.approx((0.5, -0.3, -9.81 * 0.204), abs=0.03)
    assert np.linalg.norm(simulator.sense().linear_acceleration) < 1.0  # in free fall
    started, world = set(psutil.Process().children(recursive=True)) - before, simulator.world
    del simulator
    gc.collect()
    assert started and not any(each.is_running() for each in started) and not world.exists()


@pytest.mark.gazebo
def test_a_limp_leg_in_free_fall_goes_where_its_spring_is_slack(install, tmp_path):
    robot = sprung_knee(tmp_path)
    simulator = make_simulator("gazebo", robot, None, Conditions(drop_height=5.0))
    assert limp_knee_settles_at(simulator, robot) == pytest.approx(SLACK, abs=0.03)


@pytest.mark.gazebo
def test_position_servos_climb_a_step(install):
    robot = load_robot("spider")
    terrain = step_ahead(robot, 0.15)
    scenario = Scenario(
        robot, "gazebo", "position", terrain=terrain, velocity=(0.3, 0, 0), seconds=5
    )
    top = terrain.floor + 0.15 * robot.leg_length
    result = run(
        scenario, until=lambda truth: (truth.feet[truth.contacts, 2] > 0.9 * top).sum() > 1
    )
    assert not result.fell and result.final.time < 5


@pytest.mark.gazebo
def test_the_graph_walks_and_resets_in_a_users_world(install, tmp_path):
    from support.graph import Simulation

    world = write_world(tmp_path / "yard.sdf", model("floor", PLANE, "<pose>0 0 2 0 0 0</pose>"))
    with Simulation("sim:=gazebo", f"world:={world}", "nodes:=simulator,gait,balance") as sim:
        sim.run(0.8, (0.4, 0, 0))
        assert sim.run(0.8, (0.4, 0, 0))[0] == pytest.approx(0.4, rel=0.2) and sim.is_up
        sim.reset()
        assert sim.position == pytest.approx((0, 0, 2.3), abs=0.1) and sim.is_up
        started = sim.graph.popen.children(recursive=True)
        assert sim.graph.interrupt() == 0
        assert not psutil.wait_procs(started, timeout=10)[1]
