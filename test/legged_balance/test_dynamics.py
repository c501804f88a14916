"""The compiled terms against Pinocchio and finite differences."""

import numpy as np
import pinocchio as pin
import pytest

from legged_balance.estimation.dynamics import Dynamics
from legged_balance.swing.tracker import FootGoals
from legged_balance.whole_body import force_qp as whole_body
from legged_bench.trials.robots import named_robot

UP = np.array([0.0, 0.0, 1.0])


@pytest.fixture(params=["quadruped", "biped", "spider"])
def moving(request):
    robot, random = named_robot(request.param), np.random.default_rng(0)
    rotation = np.ascontiguousarray(pin.exp3(0.3 * random.normal(size=3)))
    positions = robot.stance + 0.1 * random.normal(size=len(robot.stance))
    velocity = np.r_[0, 0, 0, random.normal(size=3 + len(positions))]
    dynamics = Dynamics(robot)
    terms = dynamics.evaluate(rotation, velocity[3:6], positions, velocity[6:], UP)
    return robot, dynamics, terms, np.r_[0, 0, 0, pin.Quaternion(rotation).coeffs(), positions]


def test_foot_jacobians_and_drift_match_finite_differences(moving):
    robot, _, terms, configuration = moving
    data = robot.model.createData()

    def centres(seconds):
        moved = pin.integrate(robot.model, configuration, terms.velocity * seconds)
        pin.framesForwardKinematics(robot.model, data, moved)
        return np.array([data.oMf[leg.frame].translation for leg in robot.legs])

    before, now, after = centres(-1e-4), centres(0), centres(1e-4)
    assert terms.feet.jacobians[:, :3] @ terms.velocity == pytest.approx(
        (after - before) / 2e-4, abs=1e-5
    )
    assert terms.feet.drift[:, :3] == pytest.approx((after - 2 * now + before) / 1e-8, abs=1e-4)


def test_the_torques_give_the_accelerations_that_were_asked_for(moving):
    robot, dynamics, terms, configuration = moving
    legs, axes = terms.feet.drift.shape
    standing = np.arange(legs) % 2 == 0
    wanted = np.where(standing[:, None], 0.0, np.ones((legs, axes)))
    goals, level = FootGoals(0 * wanted, 0 * wanted, wanted), np.tile(np.eye(3), (legs, 1, 1))
    effect = whole_body.response(dynamics.layout, terms, standing, goals, level, robot.weight)
    wrench = np.array([0.05, 0, 2 / legs, 0, 0, 0])[:axes]
    base, torque = whole_body.evaluate(effect, np.tile(wrench, legs // 2))
    pushed = (robot.weight * wrench @ terms.feet.contact_jacobians[standing]).sum(axis=0)
    forces = np.r_[np.zeros(6), torque] + pushed
    result = pin.aba(robot.model, robot.model.createData(), configuration, terms.velocity, forces)
    assert result[:6] == pytest.approx(base, abs=1e-6)
    feet = terms.feet.jacobians @ result + terms.feet.drift
    assert feet[:, :3] == pytest.approx(wanted[:, :3], abs=0.05 * np.abs(base).max())
