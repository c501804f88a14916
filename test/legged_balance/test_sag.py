"""The kinematic mode makes up for servos that are stated to be soft, and for no others."""

import numpy as np
import pytest

from legged_balance import Controller, Sensors
from legged_balance.modes.sag import Sag
from legged_bench.sections.new import WALKS, on_its_servos
from legged_bench.trials.robots import LENGTHS, named_robot
from legged_bringup.new_robot.design import Design, load
from legged_bringup.new_robot.kinds import KINDS
from legged_gait.gaits.softness import softness
from legged_sim.servos import SERVOS
from support.rig import TICK


@pytest.fixture(scope="module")
def dog():
    return load(Design("dog", KINDS["dog"], LENGTHS["dog"] | {"mass": 2.0}, SERVOS["ds3218"]))


def test_a_heavy_dog_walks_on_soft_servos_with_no_feedback():
    assert on_its_servos("dog", 4.8, "sts3215", "hobby", 1)[WALKS]


def test_the_offsets_grow_from_nothing_and_are_not_taken_for_motion(dog):
    controller = Controller(dog, "position")
    sent = np.array([controller.step(Sensors(time)).positions for time in np.arange(0, 1, TICK)])
    assert np.abs(np.diff([dog.stance, *sent], axis=0)).max() < 0.002
    assert np.abs(sent[-1] - dog.stance).max() > 0.02  # rad: the knees carry the weight
    assert controller.balance.joint_positions == pytest.approx(dog.stance, abs=0.002)


def test_joints_that_take_a_torque_get_no_offset(dog):
    assert Sag(dog, servos=False).targets(dog.stance, None, 0.0, TICK) is dog.stance


@pytest.mark.parametrize("name", ["spider", "quadruped"])
def test_an_assumed_stiffness_is_not_made_up_for(name):
    assert not softness(named_robot(name)).any()
