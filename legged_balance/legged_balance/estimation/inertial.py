"""An error-state Kalman filter on the IMU's attitude, velocity and accelerometer bias.

The IMU predicts. A planted foot does not move, so its velocity, as the legs measure it, corrects.
The error state is a world-frame turn, a velocity and a bias in body axes.
"""

import numpy as np

from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import from_vector, surface_frame
from legged_model.numerics.small_matrices import add_scaled, apply, norm, product, put, skew, solve

# Variance gained each second: rad², (m/s)² and (m/s²)². They allow for impacts, not only noise.
ATTITUDE_DRIFT = 5e-6
VELOCITY_DRIFT = 1e-3
BIAS_DRIFT = 2.5e-7
FINE_TICK = 0.004  # s; slower samples miss impacts and the ripple of held commands
SERVO_RIPPLE = 50.0  # on the velocity's: stiff servos jerk in step with the samples, a false bias
SMOOTH_CHANGE = 0.5 * GRAVITY  # between samples; more is an impact, sampled too coarsely
MISSED_SHARE = 0.3  # of such a change, as the doubt that it adds
START_TILT = (0.02, 0.06)  # rad, after a sample at rest and after a shaken one
START_SPEED = (0.01, 2.0)  # m/s, standing and found in mid-stride
START_BIAS = 0.055  # m/s²
AT_REST = 0.06  # share by which a sample at rest may differ from g


class InertialFilter:
    def __init__(
        self, specific_force: Vector3, moving: bool = False, on_soles: bool = False
    ) -> None:
        strength = float(np.linalg.norm(specific_force))
        at_rest = abs(strength / GRAVITY - 1) < AT_REST and not moving
        up = specific_force / strength if at_rest else np.array([0.0, 0.0, 1.0])
        self.rotation: Rotation = np.ascontiguousarray(surface_frame(up, 0.0).T)
        if up[2] < -0.999:  # upside down, where the short way round has no axis
            self.rotation = np.diag([1.0, -1.0, -1.0])
        self.position, self.velocity = np.zeros(3), np.zeros(3)
        self.acceleration = np.zeros(3)
        # A landing sole rocks from heel to toe, so the legs know even less than the IMU then.
        self._missed_share = 0.0 if on_soles else MISSED_SHARE
        self._last_force = specific_force
        self._bias = np.zeros(3)
        tilt = START_TILT[0 if at_rest else 1]
        self._covariance = np.diag(
            np.square([tilt, tilt, 0, *[START_SPEED[moving]] * 3, *[START_BIAS] * 3])
        )

    def predict(self, spin: Vector3, specific_force: Vector3, seconds: float, servos: bool) -> None:
        aliasing = max(SERVO_RIPPLE if servos else 1.0, (seconds / FINE_TICK) ** 4)
        jolt = max(0.0, norm(specific_force - self._last_force) - SMOOTH_CHANGE)
        self._last_force = specific_force
        self.rotation, self.acceleration, self._covariance = _predict(
            self.rotation,
            self.position,
            self.velocity,
            self._covariance,
            spin,
            specific_force - self._bias,
            seconds,
            VELOCITY_DRIFT * aliasing + (self._missed_share * jolt) ** 2 * seconds,
        )

    def correct(self, foot_velocity: Vector3, variance: float) -> None:
        """`foot_velocity` is a planted foot's, relative to the IMU, in world axes."""
        self.rotation = _correct(
            self.rotation, self.velocity, self._bias, self._covariance, foot_velocity, variance
        )


@kernel
def _predict(
    rotation: Rotation,
    position: Vector3,
    velocity: Vector3,
    covariance: Array,
    spin: Vector3,
    specific_force: Vector3,
    seconds: float,
    velocity_drift: float,
) -> tuple[Rotation, Vector3, Array]:
    half_turn = from_vector(spin * (seconds / 2))
    midway = product(rotation, half_turn)
    acceleration = apply(midway, specific_force)
    tilt_effect = skew(acceleration)
    acceleration[2] -= GRAVITY
    add_scaled(position, velocity, seconds)
    add_scaled(position, acceleration, seconds**2 / 2)
    add_scaled(velocity, acceleration, seconds)
    transition = np.eye(9)
    for i in range(3):
        for j in range(3):
            transition[3 + i, j] = -seconds * tilt_effect[i, j]
            transition[3 + i, 6 + j] = -seconds * midway[i, j]
    covariance = product(transition, product(transition, covariance).T.copy())
    for i in range(3):
        covariance[i, i] += ATTITUDE_DRIFT * seconds
        covariance[3 + i, 3 + i] += velocity_drift * seconds
        covariance[6 + i, 6 + i] += BIAS_DRIFT * seconds
    return product(midway, half_turn), acceleration, covariance


@kernel
def _correct(
    rotation: Rotation,
    velocity: Vector3,
    bias: Vector3,
    covariance: Array,
    foot_velocity: Vector3,
    variance: float,
) -> Rotation:
    observation, lever = np.zeros((3, 9)), skew(foot_velocity)
    for i in range(3):
        observation[i, 3 + i] = 1.0
        for j in range(2):  # legs can't see the heading, so they must not seem to
            observation[i, j] = -lever[i, j]
    seen = product(observation, covariance)
    innovation = product(observation, seen.T.copy())
    for i in range(3):
        innovation[i, i] += variance
    gain = solve(innovation, seen).T.copy()
    change = apply(gain, -(velocity + foot_velocity))
    explained = product(gain, seen)
    for i in range(9):
        for j in range(i + 1):
            covariance[i, j] = covariance[j, i] = covariance[i, j] - explained[i, j]
    add_scaled(velocity, change[3:6], 1.0)
    add_scaled(bias, change[6:], 1.0)
    turn = np.zeros(3)
    put(turn, change[:2])
    return product(from_vector(turn), rotation)
