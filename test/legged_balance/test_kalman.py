"""The filter's Jacobians against finite differences, and its covariance against its errors."""

import numpy as np
import pinocchio as pin
import pytest
from scipy.stats import chi2

from legged_balance.estimation import kalman
from legged_balance.estimation.kalman import Belief
from legged_model.arrays import GRAVITY

TICK = 0.004
FOOT_NOISE = 0.05  # m/s
SEEN = [0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11]  # of the twelve errors: legs can't see the heading


def some_belief(random):
    rotation = np.ascontiguousarray(pin.exp3(0.3 * random.normal(size=3)))
    spread = np.array([0.02, 0.02, 0.0, 0.1, 0.1, 0.1, 0.05, 0.05, 0.05, 0.02, 0.02, 0.002])
    return Belief(
        rotation, np.zeros(3), random.normal(size=3), *np.zeros((2, 3)), np.diag(spread**2)
    )


def with_error(belief, error):
    rotation = np.ascontiguousarray(pin.exp3(error[:3]) @ belief.rotation)
    velocity, bias = belief.velocity + error[3:6], belief.bias + error[6:9]
    return Belief(
        rotation,
        belief.position.copy(),
        velocity,
        bias,
        belief.gyro_bias + error[9:],
        belief.covariance.copy(),
    )


def error_of(belief, true):
    turn = pin.log3(true.rotation @ belief.rotation.T)
    return np.r_[
        turn,
        true.velocity - belief.velocity,
        true.bias - belief.bias,
        true.gyro_bias - belief.gyro_bias,
    ]


def differences(function):
    return np.array([function(step) - function(-step) for step in 1e-6 * np.eye(12)]).T / 2e-6


def test_the_transition_matrix_matches_finite_differences():
    belief, spin, force = some_belief(np.random.default_rng(0)), np.ones(3), np.array([1, -2, 9.0])

    def after_a_tick(error):
        nominal, disturbed = with_error(belief, np.zeros(12)), with_error(belief, error)
        for each in (nominal, disturbed):
            kalman.predict(each, spin, force, TICK, 0.0)
        return error_of(nominal, disturbed)

    midway = np.ascontiguousarray(belief.rotation @ pin.exp3(spin * TICK / 2))
    matrix = kalman.transition_matrix(midway, force, TICK)
    errors = np.abs(matrix - differences(after_a_tick))
    assert errors[:, :9].max() < 1e-8
    assert errors[:, 9:].max() < 10 * TICK**2  # the gyro's bias acts to first order in the tick


def test_the_observation_matrix_matches_finite_differences():
    belief, in_body_axes = some_belief(np.random.default_rng(0)), np.array([-0.7, 0.2, 0.1])

    def foot_velocity(error):
        true = with_error(belief, error)
        return true.velocity + true.rotation @ in_body_axes

    matrix = kalman.observation_matrix(belief.rotation @ in_body_axes)
    assert matrix[:, SEEN] == pytest.approx(differences(foot_velocity)[:, SEEN], abs=1e-8)
    assert not matrix[:, 2].any()


def test_a_correction_is_the_textbook_s():
    random, foot = np.random.default_rng(0), np.array([-0.7, 0.2, 0.1])
    before, root = some_belief(random), 0.03 * random.normal(size=(12, 12))
    before.covariance[:] = P = root @ root.T
    kalman.correct(after := with_error(before, np.zeros(12)), foot, FOOT_NOISE**2)
    H = kalman.observation_matrix(foot)
    K = P @ H.T @ np.linalg.inv(H @ P @ H.T + FOOT_NOISE**2 * np.eye(3))
    assert error_of(before, after)[SEEN] == pytest.approx((K @ -(before.velocity + foot))[SEEN])
    assert after.covariance == pytest.approx((np.eye(12) - K @ H) @ P)


def squared_errors(seed, foot_noise):
    """NEES at the end, and the mean NIS, of a swaying body with the noise that Q stands for."""
    random, innovations = np.random.default_rng(seed), []
    belief = some_belief(random)
    true = with_error(belief, np.sqrt(np.diag(belief.covariance)) * random.normal(size=12))
    drifts = np.repeat([kalman.ATTITUDE_DRIFT, kalman.VELOCITY_DRIFT, kalman.BIAS_DRIFT, 0], 3)
    for time in np.arange(200) * TICK:
        spin, acceleration = np.sin(time * np.array([9, 7, 5])), 2 * np.cos(time * np.r_[6, 8, 11])
        force = true.rotation.T @ (acceleration + np.array([0, 0, GRAVITY])) + true.bias
        for each in (true, belief):
            kalman.predict(each, spin, force, TICK, kalman.VELOCITY_DRIFT)
        true = with_error(true, np.sqrt(drifts * TICK) * random.normal(size=12))
        foot = belief.rotation @ (
            foot_noise * random.normal(size=3) - true.velocity @ true.rotation
        )
        H, innovation = kalman.observation_matrix(foot), belief.velocity + foot
        S = H @ belief.covariance @ H.T + FOOT_NOISE**2 * np.eye(3)
        innovations.append(innovation @ np.linalg.solve(S, innovation))
        kalman.correct(belief, foot, FOOT_NOISE**2)
    error = error_of(belief, true)[SEEN]
    covariance = belief.covariance[np.ix_(SEEN, SEEN)]
    return error @ np.linalg.solve(covariance, error), np.mean(innovations)


@pytest.mark.parametrize(("factor", "consistent"), [(1.0, True), (2.0, False)])
def test_the_filter_is_consistent_when_the_noise_is_what_it_assumes(factor, consistent):
    """Each sum of squared errors must lie within 99% of its chi-squared distribution."""
    runs = 40
    nees, nis = np.mean([squared_errors(seed, factor * FOOT_NOISE) for seed in range(runs)], axis=0)
    for mean, size, samples in ((nees, len(SEEN), runs), (nis, 3, runs * 200)):
        low, high = np.array(chi2.interval(0.99, size * samples)) / samples
        assert (low < mean < high) == consistent, (low, mean, high)
