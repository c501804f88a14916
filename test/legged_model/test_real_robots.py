"""Descriptions that other people wrote. Expected values are from their own documentation."""

import re

import numpy as np
import pytest
from model_samples import assert_stands, example, loaded, shared

from legged_model import InputError, load_robot

X = (1, 0, 0)


@pytest.mark.parametrize(
    ("path", "feet"),
    [
        ("go1_description/urdf/go1.urdf", "FL_foot FR_foot RL_foot RR_foot"),
        ("a1_description/urdf/a1.urdf", "FL_foot FR_foot RL_foot RR_foot"),
        ("solo_description/robots/solo12.urdf", "FL_FOOT FR_FOOT HL_FOOT HR_FOOT"),
        ("anymal_c_simple_description/urdf/anymal.urdf", "LF_FOOT RF_FOOT LH_FOOT RH_FOOT"),
        ("hyq_description/robots/hyq_no_sensors.urdf", "lf_foot rf_foot lh_foot rh_foot"),
        ("talos_data/robots/talos_reduced.urdf", "leg_left_6_link leg_right_6_link"),
        ("b1_description/urdf/b1-z1.urdf", "FL_foot FR_foot RL_foot RR_foot"),  # has an arm
        ("bolt_description/robots/bolt.urdf", "FL_FOOT FR_FOOT"),
    ],
)
def test_example_robots(path, feet):
    robot = load_robot(example(path))
    assert [leg.foot for leg in robot.legs] == feet.split()
    np.testing.assert_array_equal(robot.forward, X)
    assert robot.has_soles == ("talos" in path)
    assert_stands(robot)


@pytest.mark.parametrize(
    ("name", "legs", "joints", "feet", "forward"),
    [
        ("hexapod_ws", 6, 3, r"leg_\d_foot_link", X),
        ("kraby", 6, 3, r"endcap_\d", (0, 1, 0)),
        ("phantomx", 6, 3, "tibia_[lr][fmr]", X),
        ("spiderbot", 8, 4, r"link_L\d_J4", X),
        ("bittle", 4, 2, "shank_[lr][fr]_1", X),
        ("placo_quadruped", 4, 3, r"leg(_\d)?", (0.5**0.5, 0.5**0.5, 0)),
        ("spot_mini_mini", 4, 3, "(front|back)_(left|right)_foot", X),
        ("champ", 4, 3, "[lr][fh]_foot_link", X),
        ("mini_pupper_2", 4, 3, "[lr][fb]foot", X),
        ("sigmaban", 2, 6, "(left|right)_foot.*", X),
        ("wolfgang", 2, 6, "[lr]_foot", X),
        ("op3", 2, 6, "[lr]_ank_roll_link", X),
    ],
)
def test_hobby_robots(name, legs, joints, feet, forward):
    robot = loaded(shared(f"robots/{name}/{name}.urdf"))
    assert [len(leg.joints) for leg in robot.legs] == [joints] * legs
    assert all(re.fullmatch(feet, leg.foot) for leg in robot.legs)
    np.testing.assert_allclose(robot.forward, forward, atol=1e-3)
    assert_stands(robot)


@pytest.mark.parametrize(("name", "sole"), [("op3", (0.127, 0.08)), ("sigmaban", (0.158, 0.092))])
def test_sole_size(name, sole):
    robot = loaded(shared(f"robots/{name}/{name}.urdf"))
    np.testing.assert_allclose(2 * robot.legs[0].sole, sole, atol=0.02)


def test_imu_is_the_one_on_the_trunk():
    assert loaded(shared("robots/wolfgang/wolfgang.urdf")).imu_link == "imu_frame"


def test_icub_faces_backward_and_stands_on_its_sole_frames():
    robot = load_robot(shared("logs/icub/iCubGenova04.urdf"))
    assert [leg.foot for leg in robot.legs] == ["l_sole", "r_sole"]
    assert (robot.imu_link, robot.forward.tolist()) == ("root_link_imu_frame", [-1, 0, 0])
    assert_stands(robot)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("ur_description/urdf/ur5_robot.urdf", "an arm cannot walk"),
        ("baxter_description/urdf/baxter.urdf", "has no legs"),
        ("allegro_hand_description/urdf/allegro_left_hand.urdf", "has no legs"),
        ("tiago_description/robots/tiago_no_hand.urdf", "wheeled"),
        ("centauro_description/urdf/centauro.urdf", "wheeled"),
    ],
)
def test_machines_that_cannot_walk_are_refused(path, cause):
    with pytest.raises(InputError, match=cause):
        load_robot(example(path))


def test_srdf_pose_is_the_stance():
    path = example("solo_description/robots/solo12.urdf")
    robot = load_robot(path, srdf=example("solo_description/srdf/solo.srdf"))
    stance = dict(zip(robot.joint_names, robot.stance))
    assert (stance["FL_HAA"], stance["FL_HFE"], stance["HR_KFE"]) == (0.1, 0.8, 1.6)


@pytest.mark.parametrize(
    ("name", "height", "lift"), [("champ", 0.2, 0.04), ("mini_pupper_2", 0.06, 0.017)]
)
def test_champs_own_configurations(name, height, lift):
    robot = load_robot(shared(f"robots/{name}/champ_config"))
    assert robot.leg_length - robot.legs[0].radius == pytest.approx(height, abs=1e-3)
    assert robot.preferences.step_height == lift
