import shutil
import subprocess

import numpy as np
import pinocchio as pin
import pytest
from model_samples import assert_stands, homes, loaded, posed, written

from legged_model import BUILT_IN_ROBOTS, InputError, load_robot


@pytest.mark.parametrize(
    ("name", "legs", "joints", "mass"),
    [("quadruped", 4, 3, 12), ("biped", 2, 6, 30), ("spider", 8, 4, 6)],
)
def test_stands_with_nothing_repaired(name, legs, joints, mass):
    robot = loaded(name)
    assert [len(leg.joints) for leg in robot.legs] == [joints] * legs
    assert [(leg.row, leg.side) for leg in robot.legs] == [
        (row, side) for row in range(legs // 2) for side in (1, -1)
    ]
    assert all(leg.foot == f"{leg.name}_foot" for leg in robot.legs)
    assert robot.mass == pytest.approx(mass, abs=0.01)
    assert (robot.imu_link, robot.warnings) == ("imu_link", ())
    np.testing.assert_allclose(robot.model.armature[6:], 0.005 * robot.mass * robot.leg_length**2)
    assert_stands(robot)


def test_biped_has_the_reference_walkers_size():
    robot = loaded("biped")
    assert robot.com_height == pytest.approx(0.85, abs=0.002)
    assert np.ptp(homes(robot)[:, 1]) == pytest.approx(0.18, abs=0.001)
    np.testing.assert_allclose(robot.legs[0].sole, (0.11, 0.05), atol=1e-4)


def test_spiders_waist_is_held():
    robot = loaded("spider")
    assert set(robot.joint_names) - {j for leg in robot.legs for j in leg.joints} == {"waist"}


@pytest.mark.parametrize("name", BUILT_IN_ROBOTS)
def test_model_matches_pinocchios_own_reader(name):
    robot = loaded(name)
    reference = pin.buildModelFromXML(robot.urdf, pin.JointModelFreeFlyer())
    order = [robot.joint_names.index(joint) for joint in reference.names[2:]]
    q = np.random.default_rng(0).uniform(robot.limits.lower, robot.limits.upper)
    theirs = np.r_[pin.SE3ToXYZQUAT(robot.T_body_base), q[order]]
    data = posed(robot, q)
    np.testing.assert_allclose(
        data.com[0], pin.centerOfMass(reference, reference.createData(), theirs)
    )
    inertia = pin.crba(robot.model, robot.model.createData(), np.r_[0, 0, 0, 0, 0, 0, 1, q])
    np.testing.assert_allclose(
        (np.diag(inertia) - robot.model.armature)[6:][order],
        np.diag(pin.crba(reference, reference.createData(), theirs))[6:],
    )
    np.testing.assert_allclose(robot.model.damping[6:], 0.01)


@pytest.mark.skipif(not shutil.which("check_urdf"), reason="check_urdf is not installed")
@pytest.mark.parametrize("name", BUILT_IN_ROBOTS)
def test_check_urdf_accepts(name, tmp_path):
    result = subprocess.run(
        ["check_urdf", written(tmp_path, loaded(name).urdf)], capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("name", ["dog", "", "x" * 5000])
def test_unknown_robot_lists_the_valid_ones(name):
    with pytest.raises(InputError, match="quadruped, biped, spider"):
        load_robot(name)
