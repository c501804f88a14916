"""The covariance of the pose in `odom`, against the true error in physics."""

from dataclasses import replace

import numpy as np
import pinocchio as pin

from legged_balance.estimation.body import TrueState
from legged_balance.estimation.uncertainty import PoseUncertainty
from support.rig import Rig

DRIFTING, TILT = [0, 1, 2, 5], [3, 4]


def follow(rig, uncertainty, seconds, corrupt=lambda sensors: sensors):
    """The error and the standard deviation at the end. All the way, one bounds the other."""
    for _ in range(round(seconds / 0.02)):
        truth, state = rig.run(0.02, corrupt), rig.controller.balance
        covariance = uncertainty.update(state, rig.balancer.reading)
        turn = pin.log3(state.body_rotation @ truth.body_rotation.T)
        error = np.abs([*(state.body_position - truth.body_position), *turn])
        assert np.linalg.eigvalsh(covariance).min() > 0
        assert np.all(error < 3 * np.sqrt(covariance.diagonal()))
    return error, np.sqrt(covariance.diagonal())


def test_it_bounds_the_error_grows_with_a_walk_and_not_at_rest():
    rig = Rig()
    uncertainty = PoseUncertainty(rig.robot, rig.balancer.body_estimator)
    _, start = follow(rig, uncertainty, 0.1)
    rig.controller.set_velocity(0.5, 0.0, 0.2)
    error, walked = follow(rig, uncertainty, 4)
    assert np.all(walked[DRIFTING] > 3 * start[DRIFTING]) and np.all(walked[TILT] < 0.03)
    assert walked[0] < 10 * np.hypot(*error[:2]) and walked[5] < 10 * error[5]
    rig.controller.set_velocity(0.0, 0.0, 0.0)
    _, stopped = follow(rig, uncertainty, 3)
    _, rested = follow(rig, uncertainty, 2)
    assert np.array_equal(rested[DRIFTING], stopped[DRIFTING])


def test_another_estimator_is_taken_to_drift_and_the_true_state_is_not():
    rig = Rig(speed=0.5)
    others = [PoseUncertainty(rig.robot, each) for each in (object(), TrueState(lambda: None))]
    found = []
    for _ in range(75):
        rig.run(0.02)
        found.append([it.update(rig.controller.balance, rig.balancer.reading) for it in others])
    own, true = np.array(found).diagonal(axis1=2, axis2=3).transpose(1, 0, 2)
    assert np.all(own[-1, DRIFTING] > 2 * own[0, DRIFTING]) and np.all(own[:, TILT] > true[:, TILT])
    assert np.all(true == true[0]) and np.all(true > 0)


def test_with_no_imu_the_heading_is_soon_unknown():
    rig = Rig("spider", actuation="position")
    rig.controller.set_velocity(0.1, 0.0, 0.3)
    uncertainty = PoseUncertainty(rig.robot, rig.balancer.body_estimator)
    blind = {"angular_velocity": None, "linear_acceleration": None}
    assert follow(rig, uncertainty, 2, lambda sensors: replace(sensors, **blind))[1][5] > 0.3
