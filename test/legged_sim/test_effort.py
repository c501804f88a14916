"""The motors' work, heat and torques."""

import math

import numpy as np
import pytest

from legged_model import load_robot
from legged_model.effort import sampled_effort
from legged_sim import Conditions
from legged_sim.scenario import Scenario, run


def test_effort_of_known_samples(tmp_path):
    path = tmp_path / "robot.yaml"
    path.write_text(
        "version: 1\ndescription: quadruped\njoints: {front_left_knee: {motor_constant: 2}}"
    )
    robot, torques, speeds = load_robot(path), np.zeros((2, 12)), np.zeros((2, 12))
    torques[:, 0], speeds[:, 0] = (4, -4), (1, 1)  # braking counts too
    torques[:, 2], torques[:, 5] = (2, -6), np.nan
    effort = sampled_effort(robot, np.array([3.0, 1.0]), torques, speeds, distance=2.0)
    assert effort.cost_of_transport == pytest.approx(16 / (robot.weight * 2))
    assert (effort.peak_torques[2], effort.rms_torques[2]) == pytest.approx((6, math.sqrt(12)))
    assert effort.heat == pytest.approx(4**2 * 35 / 40 + 12 / 2**2)  # the first by its limits
    assert effort.summary()["joints"][robot.joint_names[5]]["rms_torque"] is None


def test_a_runs_effort_is_that_of_its_trace_however_sparse():
    dense, sparse = (
        run(Scenario(velocity=(0.6, 0, 0), seconds=4, tick=0.001, trace_every=n)) for n in (1, 100)
    )
    truth, late, effort = dense.truth, dense.truth.time > 2, sparse.effort
    power = np.abs(truth.joint_torques * truth.joint_velocities)[late].sum(axis=1).mean()
    assert effort.power == pytest.approx(power, rel=0.01)
    rms = np.sqrt(np.square(truth.joint_torques[late]).mean(axis=0))
    assert effort.rms_torques == pytest.approx(rms, rel=0.01)
    assert effort.peak_torques == pytest.approx(np.abs(truth.joint_torques).max(axis=0), rel=0.01)


def test_without_physics_there_is_no_effort():
    assert run(Scenario(sim="kinematic", velocity=(0.3, 0, 0), seconds=1)).effort is None


def test_uphill_the_stride_shortens_and_the_motors_do_the_lifting():
    flat, uphill = (
        run(Scenario("biped", velocity=(0.55, 0, 0), seconds=12, conditions=Conditions(slope=s)))
        for s in (0, 15)
    )
    assert not uphill.fell and uphill.mean_velocity[0] == pytest.approx(0.55, rel=0.15)
    assert uphill.controller.plan.period < 0.93 * flat.controller.plan.period
    assert uphill.cost_of_transport - flat.cost_of_transport >= math.sin(math.radians(15))
