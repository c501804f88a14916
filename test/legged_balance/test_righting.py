"""The quasi-static model of a robot on the floor, against SciPy, Pinocchio and MuJoCo."""

import numpy as np
import pinocchio as pin
import pytest
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from legged_balance.modes.getting_up import rehearsal_of
from legged_balance.righting import quasi_static as columns
from legged_balance.righting.bones import with_bones
from legged_balance.righting.clearance import gaps
from legged_balance.righting.hulls import gap_between, settle
from legged_balance.righting.pairs import parted
from legged_balance.righting.quasi_static import follow
from legged_balance.righting.rehearsal import UPRIGHT
from legged_balance.righting.search import Search
from legged_balance.righting.solids import pose_at
from legged_bench.trials.robots import generated_robot, named_robot
from legged_model import load_robot
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_sim import Conditions, make_simulator
from support.edited import Edited

NO_DOUBT = np.zeros((1, 3))


def lying(robot, side, seed):
    simulator = make_simulator("mujoco", robot, conditions=Conditions(dropped=side), seed=seed)
    truth = simulator.truth()
    return simulator, truth.joint_positions, -truth.body_rotation[2]


def clear_by(model, joints):
    return gaps(model.solids, model.pairs, pose_at(model.solids, joints))


@pytest.mark.parametrize("seed", range(20))
def test_a_hull_settles_on_a_face_that_is_under_its_centre_of_mass(seed):
    random = np.random.default_rng(seed)
    points, down = random.normal(size=(30, 3)) * (1, 0.5, 0.2), random.normal(size=3)
    com, face, down = points.mean(axis=0), np.full(3, -1), down / np.linalg.norm(down)
    normal, height = settle(points, tuple(com), tuple(down), face)
    faces = ConvexHull(points - com).equations
    assert np.abs(faces - [*normal, -height]).max(axis=1).min() < 1e-6
    assert nnls((points[face] - com).T, np.array(normal))[1] < 1e-9
    assert height <= ((points - com) @ down).max()


@pytest.mark.parametrize("apart", [0.0, 1.0, 2.0, 3.0, 5.0])
def test_the_gap_between_hulls_is_that_of_their_nearest_points(apart):
    first, second = np.random.default_rng(0).uniform(-1, 1, (2, 12, 3))
    second = second + np.array([apart, 0, 0])
    differences = (second[:, None] - first).reshape(-1, 3)
    sums_to_one = np.vstack((differences.T, np.full(len(differences), 1e4)))
    exact = nnls(sums_to_one, np.array([0, 0, 0, 1e4]))[1]
    found = gap_between(first, second, tuple(second[0] - first[0]), 2.0)
    assert found == pytest.approx(min(exact, 2.0), abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_solids_are_where_pinocchio_has_their_joints(seed):
    robot = generated_robot(seed)
    joints = np.random.default_rng(seed).uniform(robot.limits.lower, robot.limits.upper)
    data, pose = posed(robot, joints), pose_at(rehearsal_of(robot).model.solids, joints)
    from_com = pin.SE3(np.eye(3), -data.com[0])
    expected = [(from_com * placement).homogeneous[:3] for placement in list(data.oMi)[1:]]
    assert pose.frames == pytest.approx(np.array(expected), abs=1e-9)


def test_a_standing_robot_has_the_torques_of_statics():
    robot = named_robot("quadruped")
    (step,) = follow(rehearsal_of(robot).model, robot.stance, robot.stance, UPRIGHT, NO_DOUBT, 0.0)
    data = posed(robot)
    lifts = np.array([foot_jacobian(robot, data, leg)[2] for leg in robot.legs])
    loads = np.linalg.lstsq(lifts[:, :6].T, data.g[:6], rcond=None)[0]
    expected = (data.g - loads @ lifts)[6:]
    assert robot.weight * step[columns.TORQUES :] == pytest.approx(expected, abs=0.3)
    assert step[columns.HEIGHT] * robot.leg_length == pytest.approx(robot.com_height, abs=0.005)


def test_a_biped_that_leans_past_its_toes_falls_too_far():
    robot = named_robot("biped")
    model, leaning = rehearsal_of(robot).model, robot.stance.copy()
    leaning[[n.endswith("ankle_pitch") for n in robot.joint_names]] -= 0.5
    steps = follow(model, robot.stance, leaning, UPRIGHT, NO_DOUBT, 0.0)
    assert 1 <= len(steps) <= 3 and not steps[:, columns.DROP].any()
    reckless = model._replace(most_drop=9.0, lying=9.0, strengths=9 * model.strengths)
    assert (
        follow(reckless, robot.stance, leaning, UPRIGHT, NO_DOUBT, 0.0)[:, columns.DROP].max() > 0.3
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_model_lies_as_mujoco_does(seed):
    robot = named_robot("quadruped")
    _, joints, down = lying(robot, "anyhow", seed)
    (step,) = follow(rehearsal_of(robot).model, joints, joints, down, NO_DOUBT, 1.0)
    assert step[columns.DOWN] @ down > np.cos(0.1)


@pytest.mark.parametrize("seed", range(2))
def test_a_way_up_keeps_within_the_limits_and_clear_of_the_body(seed):
    robot = named_robot("quadruped")
    _, joints, down = lying(robot, "back", seed)
    search = Search(rehearsal_of(robot), joints, down, robot.is_external, seed)
    search.advance(np.inf)
    judge = make_simulator("mujoco", robot, conditions=Conditions(self_collision=True))
    assert search.way[-1].down @ UPRIGHT > 0.99
    for move in search.way + search.rise:
        assert np.all((robot.limits.lower < move.end) & (move.end < robot.limits.upper))
        for pose in np.linspace(move.start, move.end, 50):
            judge.place(np.array([0, 0, 9.0]), np.eye(3), pose)
            assert judge.deepest_intrusion() == 0


def test_a_shin_with_no_shape_is_still_kept_clear(tmp_path):
    whole = named_robot("quadruped")
    bare = load_robot(Edited("quadruped").remove("_shin", "collision", "visual").save(tmp_path))
    assert len(with_bones(whole).shapes) == len(whole.shapes) == len(with_bones(bare).shapes)
    rod = with_bones(bare).shapes[-1]
    assert rod.T_link_shape.translation == pytest.approx([0, 0, -0.11], abs=1e-3)
    assert rod.size[1] == pytest.approx(0.11, abs=1e-3) and rod.link.endswith("_shin")


def test_limbs_that_touch_are_parted_by_a_little():
    robot, random = named_robot("quadruped"), np.random.default_rng(0)
    model, crossed = rehearsal_of(robot).model, robot.stance.copy()
    while clear_by(model, crossed).min() > 0.001:
        crossed[[0, 3]] += (-0.005, 0.005)
    bounds = np.array([robot.limits.lower, robot.limits.upper])
    apart = parted(model.solids, model.pairs, crossed, bounds, model.length, random)
    assert clear_by(model, apart).min() > 0.003 and 0 < np.abs(apart - crossed).max() < 0.15
    assert np.array_equal(apart[6:], crossed[6:])
