"""One quirk of real files at a time, put into a robot whose right answer is known."""

from xml.etree.ElementTree import SubElement, fromstring

import numpy as np
import pinocchio as pin
import pytest
from model_samples import assert_stands, homes, loaded, posed, tree_of, written

from legged_model import load_robot
from legged_model.random_robots import random_robot


def joint_origins(robot):
    data = posed(robot)
    return [
        [data.oMi[int(j) + 2].translation.copy() for j in leg.joint_indices] for leg in robot.legs
    ]


def attach(tree, name, parent, kind="fixed", xyz="0 0 0", rpy="0 0 0", axis="0 1 0", shape=None):
    link = SubElement(tree, "link", name=name)
    if shape:
        link.append(fromstring(f"<collision><geometry>{shape}</geometry></collision>"))
    tree.append(
        fromstring(
            f'<joint name="to_{name}" type="{kind}"><parent link="{parent}"/><child link="{name}"/>'
            f'<origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>'
            '<limit lower="-3" upper="3" effort="5" velocity="5"/></joint>'
        )
    )


@pytest.mark.parametrize("seed", range(9))
def test_scrambled_robot_stands_as_its_plain_twin(seed, tmp_path):
    plain = load_robot(written(tmp_path, random_robot(seed, scrambled=False)))
    scrambled = load_robot(written(tmp_path, random_robot(seed)))
    assert not set(plain.joint_names) & set(scrambled.joint_names)
    tolerance = 1e-3 * plain.leg_length
    np.testing.assert_allclose(homes(scrambled), homes(plain), atol=tolerance)
    np.testing.assert_allclose(joint_origins(scrambled), joint_origins(plain), atol=tolerance)
    assert 0.2 <= plain.mass <= 100
    assert scrambled.warnings == ()
    assert_stands(scrambled)


def test_random_robots_repeat_by_seed():
    assert random_robot(4) == random_robot(4) != random_robot(7)


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
@pytest.mark.parametrize("rpy", [(0, 0, np.pi / 2), (-np.pi / 2, 0, 0), (0, 0, 0.5)])
def test_root_may_be_turned_and_lie_below_the_feet(name, rpy, tmp_path):
    tree = tree_of(name)
    origin = tree.find("joint/parent[@link='base_link']/../origin")
    origin.attrib.update(xyz="0.1 0 2", rpy=" ".join(map(str, rpy)))
    robot = load_robot(written(tmp_path, tree))
    np.testing.assert_allclose(robot.forward, pin.rpy.rpyToMatrix(*rpy)[:, 0], atol=1e-6)
    np.testing.assert_allclose(homes(robot), homes(loaded(name)), atol=1e-3)


def test_biped_that_faces_backward_is_told_by_its_toes(tmp_path):
    tree = tree_of("biped")
    tree.find("joint[@name='pelvis_mount']/origin").set("rpy", f"0 0 {np.pi}")
    np.testing.assert_allclose(load_robot(written(tmp_path, tree)).forward, (-1, 0, 0), atol=1e-9)


@pytest.mark.parametrize("kind", ["floating", "fixed"])
def test_joint_to_the_world_is_dropped(kind, tmp_path):
    tree = tree_of("quadruped")
    SubElement(tree, "link", name="world")
    tree.append(
        fromstring(
            f'<joint name="free" type="{kind}"><parent link="world"/><child link="base_link"/>'
            "</joint>"
        )
    )
    assert load_robot(written(tmp_path, tree)).base_link == "base_link"


def test_an_arm_that_reaches_below_the_feet_is_no_leg(tmp_path):
    tree, parent = tree_of("quadruped"), "trunk"
    for i in range(3):
        attach(tree, f"arm_{i}", parent, "revolute", "0.4 0 0", shape='<sphere radius="0.02"/>')
        parent = f"arm_{i}"
    robot = load_robot(written(tmp_path, tree))
    assert [leg.foot for leg in robot.legs] == [leg.foot for leg in loaded("quadruped").legs]
    assert robot.stance[robot.joint_names.index("to_arm_1")] == 0


def test_neck_and_tail_as_long_as_legs_are_no_legs(tmp_path):
    tree = tree_of("quadruped")
    for name, step in (("neck", 0.17), ("tail", -0.17)):
        parent = "trunk"
        for i, kind in enumerate(["revolute"] * 3 + ["fixed"]):
            attach(tree, f"{name}_{i}", parent, kind, f"{step} 0 0")
            parent = f"{name}_{i}"
    np.testing.assert_allclose(
        homes(load_robot(written(tmp_path, tree))), homes(loaded("quadruped"))
    )


def test_weak_knees_stand_straighter(tmp_path):
    tree = tree_of("quadruped")
    for limit in tree.iter("limit"):
        limit.set("effort", "10")
    robot = load_robot(written(tmp_path, tree))
    knee_lever = 0.22 * np.sin(-robot.stance[2] / 2)
    assert robot.weight / 2 * knee_lever == pytest.approx(7, rel=0.02)


@pytest.mark.parametrize(
    ("shape", "rpy", "radius"),
    [
        ('<cylinder radius="0.03" length="0.01"/>', f"{np.pi / 2} 0 0", 0.03),
        ('<box size="0.03 0.03 0.03"/>', "0 0 0", None),
    ],
)
def test_feet_of_other_shapes(shape, rpy, radius, tmp_path):
    tree = tree_of("quadruped")
    for link in tree.findall("link"):
        if link.get("name").endswith("_foot"):
            link.find("collision/geometry")[:] = [fromstring(shape)]
            link.find("collision/origin").set("rpy", rpy)
    robot = load_robot(written(tmp_path, tree))
    assert_stands(robot)
    assert radius is None or robot.legs[0].radius == pytest.approx(radius, abs=0.003)


def test_cleats_make_a_sole(tmp_path):
    tree = tree_of("biped")
    for side in ("left", "right"):
        for i, (x, y) in enumerate([(0.1, 0.03), (0.1, -0.03), (-0.06, 0.03), (-0.06, -0.03)]):
            xyz, shape = f"{x} {y} -0.065", '<sphere radius="0.005"/>'
            attach(tree, f"{side}_cleat_{i}", f"{side}_foot", xyz=xyz, shape=shape)
    robot = load_robot(written(tmp_path, tree))
    assert robot.legs[0].foot == "left_foot"
    np.testing.assert_allclose(robot.legs[0].sole, (0.08, 0.03), atol=1e-4)
    assert_stands(robot)


def test_continuous_joints_get_finite_limits_and_knees_toward_the_middle(tmp_path):
    tree = tree_of("quadruped")
    for joint in tree.findall("joint[@type='revolute']"):
        joint.set("type", "continuous")
        joint.remove(joint.find("limit"))
    robot = load_robot(written(tmp_path, tree))
    assert robot.model.nq == 7 + 12
    assert_stands(robot)
    for leg, origins in zip(robot.legs, joint_origins(robot)):
        assert abs(origins[2][0]) < abs(leg.hip[0]) - 0.1
    assert np.all(np.isfinite(robot.limits.effort) & (robot.limits.effort > 10))
    for fault in ("position", "effort", "velocity"):
        assert any(fault in line and "front_left_shin" in line for line in robot.warnings)


@pytest.mark.parametrize(
    ("moments", "fault"),
    [
        ((0, 0, 0), "zero inertia"),
        ((1e-4, 1e-4, 1e-2), "impossible"),
        ((-1e-3, 1e-3, 1e-3), "impossible"),
        (("nan", "nan", "nan"), "zero inertia"),
        ((5, 5, 5), "too large"),
    ],
)
def test_bad_inertia_is_estimated_and_named(moments, fault, tmp_path):
    tree = tree_of("quadruped")
    inertia = tree.find("link[@name='rear_left_thigh']/inertial/inertia")
    inertia.attrib.update(zip(("ixx", "iyy", "izz"), map(str, moments)))
    robot, true = load_robot(written(tmp_path, tree)), loaded("quadruped").model
    (warning,) = robot.warnings
    assert "rear_left_thigh" in warning and fault in warning
    joint = true.getJointId("rear_left_hip_pitch")
    np.testing.assert_allclose(robot.model.inertias[joint].inertia, true.inertias[joint].inertia)


def test_robot_with_no_mass_is_weighed_by_its_shapes(tmp_path):
    tree = tree_of("quadruped")
    for link in tree.findall("link/inertial/.."):
        link.remove(link.find("inertial"))
    robot = load_robot(written(tmp_path, tree))
    assert 2 < robot.mass < 20
    assert "trunk" in robot.warnings[0] and "no mass" in robot.warnings[0]


def test_absent_meshes_get_stand_ins(tmp_path):
    tree = tree_of("quadruped")
    for geometry in tree.iter("geometry"):
        geometry[:] = [fromstring('<mesh filename="package://nowhere/part.stl"/>')]
    robot = load_robot(written(tmp_path, tree))
    assert {shape.link for shape in robot.shapes} == {"trunk", *(leg.foot for leg in robot.legs)}
    assert any("nowhere/part.stl" in warning for warning in robot.warnings)
    assert_stands(robot)
