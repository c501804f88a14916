"""An error-state Kalman filter on the IMU's attitude, velocity and biases.

The state is the IMU's rotation R, velocity v (world axes), and the accelerometer's and the
gyro's biases b and β (body axes). The covariance P is of the error (δθ, δv, δb, δβ),
where the true rotation is exp(δθ) R.

    predict   R ← R exp((ω - β) dt)    v ← v + (R (f - b) + g) dt    P ← F P Fᵀ + Q dt
    correct   0 = v + u + noise, where u is a planted foot's velocity relative to the IMU

Position is the integral of v. Nothing measures it, so it is not in P.
"""

from typing import NamedTuple

import numpy as np

from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.rotations import from_vector
from legged_model.numerics.small_matrices import add_scaled, apply, product, put, skew, solve

ATTITUDE, VELOCITY, BIAS, GYRO_BIAS, SIZE = 0, 3, 6, 9, 12  # where each error starts in P
# Q, the variance gained each second: rad², (m/s)² and (m/s²)². It allows for impacts too.
ATTITUDE_DRIFT = 5e-6
VELOCITY_DRIFT = 1e-3
BIAS_DRIFT = 2.5e-7


class Belief(NamedTuple):
    """The filter's state, in SI units. `predict` and `correct` change it in place."""

    rotation: Rotation
    position: Vector3
    velocity: Vector3
    bias: Vector3
    gyro_bias: Vector3
    covariance: Array  # P


@jitable
def transition_matrix(rotation: Rotation, force: Vector3, seconds: float) -> Array:
    """F, for the specific force f - b in body axes: δv gains (δθ × R (f - b) - R δb) dt.

    δθ gains -R δβ dt.
    """
    matrix, tilt_effect = np.eye(SIZE), skew(apply(rotation, force))
    for i in range(3):
        for j in range(3):
            matrix[VELOCITY + i, ATTITUDE + j] = -seconds * tilt_effect[i, j]
            matrix[VELOCITY + i, BIAS + j] = -seconds * rotation[i, j]
            matrix[ATTITUDE + i, GYRO_BIAS + j] = -seconds * rotation[i, j]
    return matrix


@jitable
def observation_matrix(foot_velocity: Vector3) -> Array:
    """H: v + u changes by δv + δθ × u. Legs can't see the heading, so its column is left zero."""
    matrix, lever = np.zeros((3, SIZE)), skew(foot_velocity)
    for i in range(3):
        matrix[i, VELOCITY + i] = 1.0
        for j in range(2):
            matrix[i, ATTITUDE + j] = -lever[i, j]
    return matrix


@kernel
def predict(
    belief: Belief, spin: Vector3, specific_force: Vector3, seconds: float, velocity_drift: float
) -> None:
    """Integrate one IMU reading, in body axes, with the rotation of the middle of the step."""
    half_turn = from_vector((spin - belief.gyro_bias) * (seconds / 2))
    force = specific_force - belief.bias
    midway = product(belief.rotation, half_turn)
    acceleration = apply(midway, force)
    acceleration[2] -= GRAVITY
    add_scaled(belief.position, belief.velocity, seconds)
    add_scaled(belief.position, acceleration, seconds**2 / 2)
    add_scaled(belief.velocity, acceleration, seconds)
    put(belief.rotation.ravel(), product(midway, half_turn).ravel())
    transition = transition_matrix(midway, force, seconds)
    covariance = product(transition, product(transition, belief.covariance).T.copy())
    for i in range(3):
        covariance[ATTITUDE + i, ATTITUDE + i] += ATTITUDE_DRIFT * seconds
        covariance[VELOCITY + i, VELOCITY + i] += velocity_drift * seconds
        covariance[BIAS + i, BIAS + i] += BIAS_DRIFT * seconds
    put(belief.covariance.ravel(), covariance.ravel())


@kernel
def correct(belief: Belief, foot_velocity: Vector3, variance: float) -> None:
    """Take a foot that moves at u = `foot_velocity` to be still, give or take `variance`.

    K = P Hᵀ (H P Hᵀ + variance I)⁻¹, the error is K (0 - v - u), and P ← P - K H P.
    """
    observation, covariance = observation_matrix(foot_velocity), belief.covariance
    observed = product(observation, covariance)
    innovation = product(observation, observed.T.copy())
    for i in range(3):
        innovation[i, i] += variance
    gain = solve(innovation, observed).T.copy()
    error = apply(gain, -(belief.velocity + foot_velocity))
    explained = product(gain, observed)
    for i in range(SIZE):
        for j in range(i + 1):
            covariance[i, j] = covariance[j, i] = covariance[i, j] - explained[i, j]
    add_scaled(belief.velocity, error[VELOCITY:BIAS], 1.0)
    add_scaled(belief.bias, error[BIAS:GYRO_BIAS], 1.0)
    add_scaled(belief.gyro_bias, error[GYRO_BIAS:], 1.0)
    error[ATTITUDE + 2] = 0.0
    put(belief.rotation.ravel(), product(from_vector(error[:VELOCITY]), belief.rotation).ravel())
