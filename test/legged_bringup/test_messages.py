"""The core's dataclasses cross DDS without loss."""

import dataclasses

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

from rclpy.serialization import deserialize_message, serialize_message

from legged_balance.ros.state_message import state_message, state_of
from legged_gait.ros.plan_message import feedback_of, plan_message, plan_of
from legged_model import load_robot
from legged_model.errors import InputError
from legged_ros.conversions import seconds_of, stamp_of
from legged_ros.terrain_message import terrain_message, terrain_of
from legged_sim import load_terrain
from legged_sim.scenario import Scenario, run

ROBOT = load_robot("quadruped")


@pytest.fixture(scope="module")
def controller():
    return run(Scenario(ROBOT, velocity=(0.3, 0.1, 0.4), seconds=0.8)).controller


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def assert_same(got, wanted, path=""):
    if names := getattr(wanted, "__dataclass_fields__", getattr(wanted, "_fields", ())):
        for name in names:
            assert_same(getattr(got, name), getattr(wanted, name), f"{path}.{name}")
    elif isinstance(wanted, str):
        assert got == wanted, path
    else:
        assert np.shape(got) == np.shape(wanted), path
        assert np.allclose(got, wanted, rtol=0, atol=1e-9), path


def test_a_plan(controller):
    plan = dataclasses.replace(controller.plan, static=True, mapped=True, grade="WALL", status="x")
    assert_same(plan_of(sent(plan_message(plan, "odom")), ROBOT), plan)


def test_a_state_and_its_feedback(controller):
    message = sent(state_message(controller.balance, "odom"))
    assert_same(state_of(message), controller.balance)
    assert_same(feedback_of(message, ROBOT), controller.balance.feedback())


@pytest.mark.parametrize("scene", ["flat", "field", "maze", "stairs"])
def test_a_terrain(scene):
    terrain = load_terrain(scene, ROBOT)
    assert_same(terrain_of(sent(terrain_message(terrain, "map"))), terrain)


def test_a_plan_for_another_robot_or_with_nan_is_refused(controller):
    message = plan_message(controller.plan, "odom")
    with pytest.raises(InputError, match="shape"):
        plan_of(message, load_robot("biped"))
    message.steps.liftoff[0] = np.nan
    with pytest.raises(InputError, match="liftoff"):
        plan_of(message, ROBOT)


@pytest.mark.parametrize("seconds", [0.0, 0.9999999999, 1.004, 1.8e9 + 0.25])
def test_stamps(seconds):
    assert stamp_of(seconds).nanosec < 10**9
    assert seconds_of(stamp_of(seconds)) == pytest.approx(seconds, abs=1e-9, rel=0)
