"""Springs beside the motors: the simulator has them, and the controller allows for them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from legged_balance import Controller
from legged_bench.sections.energy import KEEPS_UP, SAVED, springs_save
from legged_model import InputError, load_robot
from legged_model.robot import Springs
from legged_sim import Conditions, make_simulator
from legged_sim.scenario import Scenario, run
from support.springs import SLACK, limp_knee_settles_at, sprung_knee

HORSE = Path(__file__).parents[2] / "examples/horse/horse.yaml"


@pytest.fixture(scope="module")
def horse():
    return load_robot(HORSE)


def test_a_limp_leg_in_free_fall_goes_where_its_spring_is_slack(tmp_path):
    robot = sprung_knee(tmp_path)
    simulator = make_simulator("mujoco", robot, None, Conditions(drop_height=5.0))
    assert limp_knee_settles_at(simulator, robot) == pytest.approx(SLACK, abs=0.03)


@pytest.mark.parametrize(("stiffness", "cause"), [(-1, "spring_stiffness"), (1e5, "proportion")])
def test_an_absurd_spring_is_refused(tmp_path, stiffness, cause):
    with pytest.raises(InputError, match=cause):
        sprung_knee(tmp_path, stiffness=stiffness)


@pytest.mark.parametrize("actuation", ["impedance", "position"])
def test_the_motors_give_what_the_springs_do_not(actuation):
    bare = load_robot("quadruped")
    sprung = replace(bare, springs=Springs(np.full(12, 15.0), bare.stance + 0.3))
    without, beside = (
        run(Scenario(robot, actuation=actuation, seconds=1.5)) for robot in (bare, sprung)
    )
    assert beside.final.joint_positions == pytest.approx(without.final.joint_positions, abs=0.01)
    spared = (without.truth.joint_torques - beside.truth.joint_torques)[-100:].mean(axis=0)
    assert spared == pytest.approx(15 * 0.3, abs=0.4)


def test_the_horse_has_a_back_and_legs_of_four_joints_with_springs_in_the_lower_two(horse):
    assert "back" in horse.joint_names and not horse.warnings
    for leg in horse.legs:
        assert (horse.springs.stiffness[leg.joint_indices] > 0).tolist() == [0, 0, 1, 1]


def test_the_springs_save_a_fifth_of_a_trots_work():
    figures = springs_save("trot", 0.75, 0, HORSE)
    assert figures[KEEPS_UP] and figures[SAVED] >= 20


@pytest.mark.slow
@pytest.mark.parametrize(("gait", "froude"), [("walk", 0.15), ("gallop", 2.0)])
def test_the_horse_keeps_its_other_gaits_alone_and_ridden(gait, froude):
    assert springs_save(gait, froude, 0, HORSE)[KEEPS_UP]


def test_a_climbing_leg_stretches_at_the_knee_and_not_against_its_spring(horse):
    result = run(Scenario(horse, velocity=(1, 0, 0), conditions=Conditions(slope=20), seconds=7))
    fetlocks = [leg.joint_indices[3] for leg in horse.legs]
    stretch = (result.truth.joint_positions - horse.springs.reference)[:, fetlocks]
    assert not result.fell and stretch.max() < 0.4 and result.cost_of_transport < 1.2


def test_the_horse_lies_down_stays_upright_and_rises(horse):
    simulator, controller = make_simulator("mujoco", horse), Controller(horse)
    for request, mode, heights in (
        ("lie_down", "passive", (0.2, 0.5)),
        ("stand_up", "active", (0.95, 1.05)),
    ):
        assert getattr(controller, request)()[0]
        for _ in range(1500):
            simulator.advance(controller.step(simulator.sense()))
        truth = simulator.truth()
        assert controller.mode == mode and truth.body_rotation[2, 2] > 0.98
        assert heights[0] < truth.com[2] / horse.com_height < heights[1]
