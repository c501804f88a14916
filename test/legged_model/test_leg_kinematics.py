import numpy as np
import pinocchio as pin
import pytest
from model_samples import loaded, posed, tree_of, written

from legged_model import BUILT_IN_ROBOTS, load_robot
from legged_model.kinematics.inverse import two_bone
from legged_model.kinematics.legs import LegKinematics
from legged_model.random_robots import random_robot


@pytest.fixture(scope="module", params=[*BUILT_IN_ROBOTS, 0, 1, 2])
def robot(request, tmp_path_factory):
    if request.param in BUILT_IN_ROBOTS:
        return loaded(request.param)
    return load_robot(written(tmp_path_factory.mktemp("robot"), random_robot(request.param)))


def true_feet(robot, q):
    data = posed(robot, q)
    return [data.oMf[leg.frame].copy() for leg in robot.legs]


def test_reaches_what_pinocchio_says_it_can(robot):
    kinematics, rng = LegKinematics(robot), np.random.default_rng(0)
    for _ in range(50):
        q = robot.stance + rng.uniform(-0.3, 0.3, len(robot.stance))
        frames = true_feet(robot, q)
        feet = np.array([frame.translation for frame in frames])
        soles = np.array([frame.rotation for frame in frames])
        np.testing.assert_allclose(kinematics.feet(q), feet, atol=1e-12)
        for found, frame in zip(
            true_feet(robot, kinematics.solve(feet, robot.stance, soles)), frames
        ):
            np.testing.assert_allclose(found.translation, frame.translation, atol=1e-5)
            if robot.has_soles:
                np.testing.assert_allclose(found.rotation, frame.rotation, atol=1e-4)


def test_closed_form_alone_is_exact():
    axes = np.array([[1.0, 0, 0], [0, 1, 0], [0, -1, 0]])
    points = np.array([[0, 0, 0], [0.1, 0.1, 0], [-0.2, 0.15, -0.4], [0.1, 0.15, -0.8]])
    true, found = np.array([0.4, -0.6, 0.5]), np.zeros(3)
    foot = points[3]
    for axis, origin, angle in reversed(list(zip(axes, points, true))):
        foot = origin + pin.exp3(angle * axis) @ (foot - origin)
    two_bone(axes, points, foot, found)
    np.testing.assert_allclose(found, true, atol=1e-12)


def test_leaves_its_reach_and_returns_without_a_jump(robot):
    kinematics = LegKinematics(robot)
    home, q = kinematics.feet(robot.stance), robot.stance
    for share in np.sin(np.linspace(0, np.pi, 600)):
        before = q
        q = kinematics.solve(home + share * robot.legs[0].reach * np.array([0.5, 0.1, -0.7]), q)
        assert np.abs(q - before).max() < 0.15
    np.testing.assert_allclose(q, robot.stance, atol=1e-3)


def test_out_of_reach_stretches_toward_the_target():
    robot = loaded("quadruped")
    kinematics = LegKinematics(robot)
    q = kinematics.solve(kinematics.feet(robot.stance) - np.array([0, 0, 0.3]), robot.stance)
    for leg, foot in zip(robot.legs, kinematics.feet(q)):
        assert np.linalg.norm(foot - leg.hip) == pytest.approx(leg.reach, rel=0.005)


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300, 0.0])
def test_any_input_gives_joints_within_limits(robot, value):
    legs, kinematics = len(robot.legs), LegKinematics(robot)
    for feet in (np.full((legs, 3), value), np.array([leg.hip for leg in robot.legs])):
        q = kinematics.solve(feet, np.full_like(robot.stance, value), swivel=np.full(legs, value))
        assert np.all((robot.limits.lower <= q) & (q <= robot.limits.upper))


def test_swivel_turns_the_knee_about_the_line_from_hip_to_foot():
    robot = loaded("spider")
    kinematics, seed = LegKinematics(robot), robot.stance.copy()
    seed[robot.joint_names.index("waist")] = 0.3
    before = kinematics.joint_points(robot.stance)
    q = kinematics.solve(before[:, -1], seed, swivel=np.full(8, 0.5))
    for old, new in zip(before, kinematics.joint_points(q)):
        line = (old[-1] - old[0]) / np.linalg.norm(old[-1] - old[0])
        np.testing.assert_allclose(new, old[0] + (old - old[0]) @ pin.exp3(0.5 * line).T, atol=1e-4)
    assert q[robot.joint_names.index("waist")] == 0.3


def test_two_joints_give_height_first(tmp_path):
    tree = tree_of("quadruped")
    for leg in loaded("quadruped").legs:
        tree.find(f"joint[@name='{leg.joints[0]}']").set("type", "fixed")
    robot = load_robot(written(tmp_path, tree))
    kinematics = LegKinematics(robot)
    for ahead, reached in ((0.1, [0, 2]), (0.5, [2])):
        feet = kinematics.feet(robot.stance) + np.array([ahead, 0.05, 0.02])
        found = kinematics.feet(kinematics.solve(feet, robot.stance))
        np.testing.assert_allclose(found[:, reached], feet[:, reached], atol=1e-3)
