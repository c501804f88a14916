"""What goes on `robot_description`, judged by urdfdom's own `check_urdf`."""

import shutil
import subprocess
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from model_samples import SHARED, loaded, tree_of, written

from legged_model import load_robot

pytestmark = pytest.mark.skipif(not shutil.which("check_urdf"), reason="check_urdf is absent")
HIP, TRUNK = "joint[@type='revolute']", "link[inertial]"


def removed(path, tag):
    return lambda robot: robot.find(path).remove(robot.find(f"{path}/{tag}"))


def changed(path, **attributes):
    def change(robot):
        found = robot.find(path)
        found.attrib = {k: v for k, v in {**found.attrib, **attributes}.items() if v is not None}

    return change


def added(path, text):
    return lambda robot: robot.find(path).extend(fromstring(f"<all>{text}</all>"))


def visual(inside):
    return added(TRUNK, f"<visual>{inside}</visual>")


BALL = '<geometry><sphere radius="0.01"/></geometry>'
FAULTS = {
    "no name": changed(".", name=None),
    "a version": changed(".", version="2.0"),
    "no limit": removed(HIP, "limit"),
    "no effort": changed(f"{HIP}/limit", effort=None),
    "an empty velocity": changed(f"{HIP}/limit", velocity=""),
    "infinite limits": changed(f"{HIP}/limit", lower="-inf", upper="inf", effort="inf"),
    "a padded number": changed(f"{HIP}/limit", effort="20 "),
    "half a limit on a fixed joint": added("joint[@type='fixed']", '<limit lower="0"/>'),
    "empty dynamics": changed(f"{HIP}/dynamics", damping=None, friction=None),
    "half a safety controller": added(HIP, '<safety_controller k_position="1"/>'),
    "a calibration of words": added(HIP, '<calibration rising="none"/>'),
    "a mimic of nothing": added(HIP, "<mimic/>"),
    "an empty rpy": changed(f"{HIP}/origin", rpy=""),
    "an axis with tabs": changed(f"{HIP}/axis", xyz="1\t0\t0"),
    "no mass": removed(f"{TRUNK}/inertial", "mass"),
    "no inertia": removed(f"{TRUNK}/inertial", "inertia"),
    "half an inertia": changed(f"{TRUNK}/inertial/inertia", ixy=None),
    "an inertia of nan": changed(f"{TRUNK}/inertial/inertia", ixx="nan"),
    "a material twice": added(".", '<material name="m"><color rgba="1 0 0 1"/></material>' * 2),
    "a material with no name": visual(BALL + '<material><color rgba="1 0 0 1"/></material>'),
    "a colour of bytes": visual(BALL + '<material name="m"><color rgba="255 0 0 1"/></material>'),
    "a capsule": visual('<geometry><capsule radius="0.01" length="0.1"/></geometry>'),
    "no geometry": visual("<geometry/>"),
    "a box with no size": visual("<geometry><box/></geometry>"),
}


def complaints(text, folder):
    result = subprocess.run(["check_urdf", written(folder, text, "out.urdf")], capture_output=True)
    return result.stderr.decode() + "refused" * bool(result.returncode)


@pytest.mark.parametrize("fault", FAULTS)
def test_what_we_repair_is_published_repaired(fault, tmp_path):
    tree = tree_of("quadruped")
    FAULTS[fault](tree)
    robot = load_robot(written(tmp_path, tree))
    assert complaints(robot.published_urdf, tmp_path) == ""
    again = load_robot(tmp_path / "out.urdf")
    assert again.warnings == () and again.mass == pytest.approx(robot.mass)
    np.testing.assert_allclose(again.limits.upper, robot.limits.upper)
    np.testing.assert_allclose(again.limits.effort, robot.limits.effort)


def test_a_sound_file_is_published_as_written():
    assert loaded("spider").published_urdf == loaded("spider").urdf


def test_the_world_is_cut_off_and_extensions_are_kept(tmp_path):
    tree, base = tree_of("quadruped"), loaded("quadruped").base_link
    bolt = f'<joint name="bolt" type="fixed"><parent link="world"/><child link="{base}"/></joint>'
    added(".", f'<link name="world"/>{bolt}<gazebo><plugin name="mine">1</plugin></gazebo>')(tree)
    published = fromstring(load_robot(written(tmp_path, tree)).published_urdf)
    assert published.find("link[@name='world']") is published.find("joint[@name='bolt']") is None
    assert published.findtext("gazebo/plugin") == "1"


@pytest.mark.parametrize("file", sorted(SHARED.glob("robots/*/*.urdf")), ids=lambda file: file.stem)
def test_published_robots_pass(file, tmp_path):
    assert complaints(loaded(file).published_urdf, tmp_path) == ""
