"""Robots and edits that the tests of the model share."""

import functools
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin
import pytest

from legged_model import load_robot
from legged_model.description.outline import outline

SHARED = Path(__file__).resolve().parents[3] / "shared"
EXAMPLES = Path(sysconfig.get_path("purelib"), "cmeel.prefix/share/example-robot-data/robots")

loaded = functools.cache(load_robot)


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent")
    return SHARED / path


def example(path):
    if not (EXAMPLES / path).exists():
        pytest.skip(f"example-robot-data has no {path} here")
    return EXAMPLES / path


def tree_of(name):
    """A built-in robot's URDF, to edit."""
    return ElementTree.fromstring(loaded(name).urdf)


def written(folder, content, name="robot.urdf"):
    text = content if isinstance(content, str) else ElementTree.tostring(content, "unicode")
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def posed(robot, q=None):
    """Pinocchio's data, with the body frame at the origin."""
    data = robot.model.createData()
    configuration = np.r_[0, 0, 0, 0, 0, 0, 1, robot.stance if q is None else q]
    pin.centerOfMass(robot.model, data, configuration)
    pin.framesForwardKinematics(robot.model, data, configuration)
    return data


def homes(robot):
    return np.array([leg.home for leg in robot.legs])


def assert_stands(robot):
    """Judged by the collision shapes, and not by the feet that were fitted to them."""
    model, data, length = robot.model, posed(robot), robot.leg_length
    lowest = {}
    for shape in robot.shapes:
        frame = model.getFrameId(shape.link, pin.FrameType.BODY)
        depth = outline([(shape, data.oMf[frame])]).extents(np.array([0, 0, -1.0])).max()
        joint = model.frames[frame].parentJoint
        lowest[joint] = min(lowest.get(joint, np.inf), robot.com_height - depth)
    for leg in robot.legs:
        assert lowest.pop(leg.joint_indices[-1] + 2) == pytest.approx(0, abs=0.002 * length)
        np.testing.assert_allclose(data.oMf[leg.frame].rotation, np.eye(3), atol=1e-9)
    assert min(lowest.values()) > 0
    assert lowest.get(1, np.inf) > 0.4 * length
    np.testing.assert_allclose(data.com[0], 0, atol=1e-9)
    np.testing.assert_allclose(homes(robot).mean(axis=0)[:2], 0, atol=0.03 * length)
    assert np.all((robot.limits.lower < robot.stance) & (robot.stance < robot.limits.upper))
