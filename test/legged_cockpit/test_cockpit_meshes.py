"""A robot's own visuals, and what stands in for them."""

import dataclasses

import numpy as np
import pinocchio as pin
import pytest
import trimesh

from legged_cockpit.scene.meshes import robot_meshes
from legged_model import load_robot
from legged_model.robot import Visual


@pytest.fixture(scope="module")
def robot():
    return load_robot("quadruped")


def with_trunk(robot, file):
    visual = Visual(robot.base_link, "mesh", pin.SE3.Identity(), (2, 2, 2), file, (1, 0, 0, 1))
    return dataclasses.replace(robot, visuals=(visual,))


def test_the_standing_robot_is_drawn_on_the_floor(robot):
    data, configuration = robot.model.createData(), pin.neutral(robot.model)
    configuration[2], configuration[7:] = robot.com_height, robot.stance
    pin.forwardKinematics(robot.model, data, configuration)
    meshes, _ = robot_meshes(robot)
    lows = [m.apply_transform(data.oMi[j].homogeneous).bounds[0, 2] for (j, _), m in meshes.items()]
    assert min(lows) == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize("suffix", ["stl", "obj", "dae"])
def test_a_mesh_file_is_scaled_and_bare_limbs_still_show(robot, tmp_path, suffix):
    trimesh.creation.box((0.1, 0.2, 0.3)).export(file := tmp_path / f"trunk.{suffix}")
    meshes, unread = robot_meshes(with_trunk(robot, file))
    (trunk,) = [mesh for (joint, _), mesh in meshes.items() if joint == 1]
    assert unread == []
    assert np.sort(trunk.extents) == pytest.approx([0.2, 0.4, 0.6], abs=0.02)
    assert {joint for joint, _ in meshes} == set(range(1, robot.model.njoints))


def test_a_broken_mesh_is_named_and_the_collision_shape_stands_in(robot, tmp_path):
    (file := tmp_path / "trunk.dae").write_text("<COLLADA")
    meshes, unread = robot_meshes(with_trunk(robot, file))
    assert unread == [str(file)]
    assert any(joint == 1 for joint, _ in meshes)
