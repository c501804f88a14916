"""The compiled terms against Pinocchio and finite differences."""

import numpy as np
import pinocchio as pin
import pytest

from legged_balance.estimation.dynamics import TIPPED, BodyState, RigidBodyModel, robot_arrays
from legged_balance.mpc.model import mpc_model
from legged_balance.swing.arms import arm_swing
from legged_balance.whole_body.force_qp import inverse_dynamics
from legged_bench.trials.robots import named_robot
from legged_model.kinematics.forward import configuration

UP = np.array([0.0, 0.0, 1.0])
STEP = 1e-4  # s


@pytest.fixture(params=["quadruped", "biped", "spider"])
def robot(request):
    return named_robot(request.param)


@pytest.fixture
def moving(robot):
    """The terms of a robot in some pose and motion, and its configuration."""
    random = np.random.default_rng(0)
    rotation = np.ascontiguousarray(pin.exp3(0.3 * random.normal(size=3)))
    positions = robot.stance + 0.1 * random.normal(size=len(robot.stance))
    body = BodyState(np.zeros(3), rotation, np.zeros(3), random.normal(size=3))
    terms = RigidBodyModel(robot).evaluate(body, positions, random.normal(size=len(positions)), UP)
    return terms, configuration(positions, pin.SE3(rotation, np.zeros(3)))


def foot_poses(robot, start, motion):
    data = robot.model.createData()
    pin.framesForwardKinematics(robot.model, data, pin.integrate(robot.model, start, motion))
    return [data.oMf[leg.frame].copy() for leg in robot.legs]


def test_each_column_of_the_foot_jacobians_matches_finite_differences(robot, moving):
    terms, start = moving
    feet, axes = terms.feet, terms.feet.drift.shape[1]
    for column, motion in enumerate(STEP * np.eye(robot.model.nv)):
        poses = (foot_poses(robot, start, sign * motion) for sign in (-1, 0, 1))
        for leg, (before, now, after) in enumerate(zip(*poses)):
            turn = pin.log3(after.rotation @ before.rotation.T)
            material = now.actInv(feet.points[leg])  # of the foot, at its point of contact
            centre = np.r_[after.translation - before.translation, turn] / (2 * STEP)
            contact = np.r_[after.act(material) - before.act(material), turn] / (2 * STEP)
            assert feet.jacobians[leg, :, column] == pytest.approx(centre[:axes], abs=1e-7)
            assert feet.contact_jacobians[leg, :, column] == pytest.approx(contact[:axes], abs=1e-7)
    expected = feet.contact_jacobians[:, :3] @ terms.velocity
    if robot.has_soles:  # these are tipped, and so stand on the toe or the heel
        ahead = feet.rotations[:, :, 0]
        edge = robot.legs[0].sole[0] * np.clip(-ahead[:, 2:] / TIPPED, -1, 1) * ahead
        expected += np.cross(feet.jacobians[:, 3:] @ terms.velocity, edge)
    assert feet.velocities == pytest.approx(expected)


def test_the_feet_s_drift_matches_finite_differences(robot, moving):
    terms, start = moving
    before, now, after = (
        np.array([pose.translation for pose in foot_poses(robot, start, terms.velocity * seconds)])
        for seconds in (-STEP, 0, STEP)
    )
    drift = (after - 2 * now + before) / STEP**2
    assert terms.feet.drift[:, :3] == pytest.approx(drift, abs=1e-4)


def test_the_torques_give_the_accelerations_that_were_asked_for(robot, moving):
    terms, start = moving
    legs, axes = terms.feet.drift.shape
    standing = np.arange(legs) % 2 == 0
    wanted = np.where(standing[:, None], 0.0, np.ones((legs, axes)))
    level = np.tile(np.eye(3), (legs, 1, 1))
    effect = inverse_dynamics(robot_arrays(robot), terms, standing, wanted, level, 0 * robot.stance)
    wrench = np.array([0.05, 0, 2 / legs, 0, 0, 0])[:axes]
    base, torque = (each @ np.r_[np.tile(wrench, legs // 2), 1] for each in effect)
    pushed = (robot.weight * wrench @ terms.feet.contact_jacobians[standing]).sum(axis=0)
    forces = np.r_[np.zeros(6), torque] + pushed
    result = pin.aba(robot.model, robot.model.createData(), start, terms.velocity, forces)
    assert result[:6] == pytest.approx(base, abs=1e-6)
    feet = terms.feet.jacobians @ result + terms.feet.drift
    assert feet[:, :3] == pytest.approx(wanted[:, :3], abs=0.05 * np.abs(base).max())


def test_the_mpc_s_model_gives_the_trunk_s_spin_from_the_momentum_and_the_feet(robot):
    """The body and the feet are moved a little, and the joints follow by the shortest way."""
    random, start = np.random.default_rng(1), configuration(robot.stance)
    velocity, spin, feet = (random.normal(size=size) for size in (3, 3, (len(robot.legs), 3)))
    axes, home = robot_arrays(robot).axes, foot_poses(robot, start, np.zeros(robot.model.nv))

    def foot_motion(motion):
        return (
            np.ravel(
                [
                    np.r_[
                        moved.translation - pose.translation,
                        pin.log3(moved.rotation @ pose.rotation.T),
                    ][:axes]
                    for pose, moved in zip(home, foot_poses(robot, start, STEP * motion))
                ]
            )
            / STEP
        )

    jacobian = np.array([foot_motion(each) for each in np.eye(robot.model.nv)]).T
    wanted = np.c_[feet, 0 * feet][:, :axes].ravel() - jacobian[:, :6] @ np.r_[velocity, spin]
    joints = np.linalg.pinv(jacobian[:, 6:], rcond=1e-3) @ wanted + arm_swing(robot) @ feet[:, 0]
    motion = np.r_[velocity, spin, joints]
    data, model = robot.model.createData(), mpc_model(robot)
    momentum = pin.computeCentroidalMomentum(robot.model, data, start, motion)
    unit = robot.mass * robot.speed_scale
    predicted = model.per_angular @ momentum.angular / (unit * robot.leg_length)
    predicted += model.per_linear @ momentum.linear / unit
    predicted += np.einsum("lij,lj->i", model.per_foot, feet) / robot.speed_scale
    assert predicted / robot.time_scale == pytest.approx(spin, abs=0.01)
