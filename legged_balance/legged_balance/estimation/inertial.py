"""The built-in `BodyEstimator`: the Kalman filter, its trust in each sensor, and its drifts."""

import numpy as np

from legged_balance.estimation import kalman
from legged_balance.estimation.body import LegOdometry
from legged_balance.estimation.dynamics import BodyState
from legged_balance.estimation.floor import Floor
from legged_balance.estimation.planted import PlantedFeet
from legged_balance.estimation.rest import RestDetector, first_impression
from legged_balance.estimation.standstill import Calibration
from legged_balance.sensing.validator import USUAL_TICK, Reading
from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import from_vector, surface_frame, yaw_of, yaw_rotation
from legged_model.numerics.small_matrices import apply, cross, norm
from legged_model.robot import Robot

# Standard deviations at the start.
START_TILT = {True: 0.02, False: 0.06}  # rad, after a sample at rest and after a shaken one
START_SPEED = {True: 2.0, False: 0.01}  # m/s, found in mid-stride and standing
START_BIAS = 0.055  # m/s²
RAW_GYRO_BIAS = 0.02  # rad/s
# Trust in the IMU. Samples slower than usual miss impacts and the ripple of held commands.
SERVO_RIPPLE = 50.0  # on the velocity's drift: stiff servos jerk in step with the samples
SMOOTH_CHANGE = 0.5 * GRAVITY  # between samples; more is an impact, sampled too coarsely
MISSED_SHARE = 0.3  # of such a change, as the doubt that it adds
SHAKING_MEMORY = 0.3  # s
SHAKING_SHARE = 0.33  # of the mean squared change: twice what white noise has on each axis
# Doubt after a stall, for each sqrt(L / g) that it lasted.
STALL_TILT, MOST_STALL_TILT = 0.08, 0.2  # rad
STALL_SPEED = 0.3  # in sqrt(g L)
# Trust in the legs.
LEG_ODOMETRY_NOISE = 0.04  # in sqrt(g L), for one firm foot and one usual tick
ADRIFT = 1.0  # s with no firm foot, after which the robot is taken to be held or lying still
ADRIFT_TRUST = 0.01
# A fallen robot is taken to be still, and less surely the faster it rolls.
LYING_TRUST = 0.1
LYING_SPIN = 0.03  # rad in sqrt(L / g)
LYING_RESPONSE = 0.1  # in sqrt(L / g): of its height


class KalmanEstimator:
    """The IMU predicts, and the planted feet correct."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._started = False

    @property
    def tilt_covariance(self) -> Array:
        """Of the error about x and y of `odom`, in rad²."""
        if not self._started:
            return START_TILT[False] ** 2 * np.eye(2)
        return self._belief.covariance[:2, :2].copy()

    @property
    def unmeasured_bias(self) -> float:
        """The share of the gyro's bias that no rest has measured yet."""
        return self._rest.unmeasured if self._started else 1.0

    @property
    def knows_bias(self) -> bool:
        """Whether the gyro's bias is known well enough to hold a heading by."""
        return self._started and self._rest.knows_bias

    def calibrate(self, found: Calibration) -> None:
        """Take the gyro's bias, and drop the tilt and the speed that it had been mistaken for."""
        belief = self._belief
        self._rest.adopt(found.gyro_bias, found.seconds)
        belief.rotation[:] = yaw_rotation(yaw_of(belief.rotation)) @ surface_frame(found.up, 0.0).T
        belief.velocity[:] = belief.bias[:] = 0.0

    def reset(self, start: BodyState, reading: Reading) -> None:
        at_rest, moving = first_impression(reading, self._robot)
        tilt = START_TILT[at_rest]
        spread = [tilt, tilt, 0, *[START_SPEED[moving]] * 3, *[START_BIAS] * 3, 0, 0, 0]
        position = start.position + start.rotation @ reading.imu_position
        velocity, bias, gyro_bias = np.zeros((3, 3))
        self._belief = kalman.Belief(
            start.rotation.copy(), position, velocity, bias, gyro_bias, np.diag(np.square(spread))
        )
        self._rest, self._reading = RestDetector(reading), reading
        self._legs: LegOdometry | None = None  # of the last tick
        self._adrift_for, self._floor, self._shaking = 0.0, Floor(self._robot), 0.0
        self._resting_feet: Vector3 | None = None
        self._doubts_gyro = False
        self._planted, self._started = PlantedFeet(self._robot), True

    def predict(self, reading: Reading) -> BodyState:
        legs, seconds, force = self._legs, reading.elapsed, reading.specific_force
        if legs:
            self._rest.update(reading, legs)
            self._doubt_gyro(legs.contacts.evidence == "forces" and not self._rest.at_rest)
        before, self._reading = self._reading, reading
        self._spin = reading.angular_velocity - self._rest.gyro_bias
        if reading.stalled:
            self._coast(before.angular_velocity - self._rest.gyro_bias, seconds)
        else:
            drift = self._velocity_drift(norm(force - before.specific_force), seconds)
            kalman.predict(self._belief, self._spin, force, seconds, drift)
        self._predicted = self._body()
        return self._predicted

    def correct(self, legs: LegOdometry) -> BodyState:
        belief, seconds, self._legs = self._belief, self._reading.elapsed, legs
        variance = (LEG_ODOMETRY_NOISE * self._robot.speed_scale) ** 2 * USUAL_TICK / seconds
        self._adrift_for = 0.0 if legs.trust > ADRIFT_TRUST else self._adrift_for + seconds
        watched, velocity, trust = legs.contacts.evidence == "kinematics", legs.velocity, legs.trust
        if watched:
            velocity, trust = self._planted.weigh(legs, self._predicted.velocity, seconds)
        if self._adrift_for > ADRIFT:
            kalman.correct(belief, np.zeros(3), variance / ADRIFT_TRUST)
        elif trust > 1e-3:
            from_imu = self._predicted.velocity - belief.velocity - velocity
            kalman.correct(belief, from_imu, variance / trust)
        if watched and (error := self._planted.astray(legs, seconds)) is not None:
            belief.velocity[:] -= error
            velocities = slice(kalman.VELOCITY, kalman.BIAS)
            belief.covariance[velocities, velocities] += np.outer(error, error)
        if watched and not self._rest.at_rest:
            belief.position[:] += self._planted.hold(legs, self._feet(legs), seconds)
        else:
            self._planted.release()
        if self._rest.at_rest:
            self._pin_to_feet(legs)
        else:
            self._resting_feet, course = None, belief.velocity if watched else None
            belief.position[2] -= self._floor.excess(legs.ground, course, seconds)
        return self._body()

    def lie(self, legs: LegOdometry, height: float) -> BodyState:
        """In place of `correct`, for a fallen body. On the ground, it would be at z = `height`."""
        belief, robot, seconds = self._belief, self._robot, self._reading.elapsed
        self._legs, self._resting_feet = legs, None
        self._planted.release()
        variance = (LEG_ODOMETRY_NOISE * robot.speed_scale) ** 2 * USUAL_TICK / seconds
        rolling = norm(self._spin) * robot.time_scale / LYING_SPIN
        kalman.correct(belief, np.zeros(3), variance * (1 / LYING_TRUST + rolling**4))
        share = low_pass_share(seconds, LYING_RESPONSE * robot.time_scale)
        belief.position[2] += share * (height - self._predicted.position[2])
        return self._body()

    def _doubt_gyro(self, doubts: bool) -> None:
        """On the move, the filter finds what no rest has measured of the bias in roll and pitch."""
        if doubts != self._doubts_gyro:
            self._doubts_gyro, covariance, first = doubts, self._belief.covariance, kalman.GYRO_BIAS
            self._belief.gyro_bias[:] = covariance[first:] = covariance[:, first:] = 0.0
            spread = doubts * RAW_GYRO_BIAS * self._rest.unmeasured
            covariance[first, first] = covariance[first + 1, first + 1] = spread**2

    def _velocity_drift(self, change: float, seconds: float) -> float:
        """The variance that a second adds. `change` is between the last two accelerations."""
        on_servos = self._legs is not None and self._legs.contacts.evidence == "schedule"
        aliasing = max(SERVO_RIPPLE if on_servos else 1.0, (seconds / USUAL_TICK) ** 4)
        missed = 0.0
        if self._legs and self._legs.contacts.evidence == "forces":
            self._shaking += low_pass_share(seconds, SHAKING_MEMORY) * (change**2 - self._shaking)
            missed = SHAKING_SHARE * self._shaking
        # A watched sole rocks from heel to toe as it lands, and then the legs know even less.
        if missed or not self._robot.has_soles:
            missed += (MISSED_SHARE * max(0.0, change - SMOOTH_CHANGE)) ** 2
        return kalman.VELOCITY_DRIFT * aliasing + missed * seconds

    def _coast(self, spin_before: Vector3, seconds: float) -> None:
        """Over a stall, of which one sample of the accelerometer says nothing."""
        belief, spin = self._belief, (spin_before + self._spin) / 2 - self._belief.gyro_bias
        belief.rotation[:] = belief.rotation @ from_vector(spin * seconds)
        belief.position[:2] += belief.velocity[:2] * seconds
        duration = seconds / self._robot.time_scale
        tilt = min(STALL_TILT * duration, MOST_STALL_TILT)
        speed = STALL_SPEED * duration * self._robot.speed_scale
        belief.covariance[:6, :6] += np.diag(np.square([tilt, tilt, 0, speed, speed, speed]))

    def _body(self) -> BodyState:
        spin = self._spin - self._belief.gyro_bias
        return BodyState(*_at_origin(*self._belief[:3], spin, self._reading.imu_position))

    def _feet(self, legs: LegOdometry) -> Array:
        origin = self._belief.position - self._predicted.rotation @ self._reading.imu_position
        return origin + legs.dynamics.feet.points

    def _pin_to_feet(self, legs: LegOdometry) -> None:
        """At rest the feet fix the position, which integrated noise would walk away."""
        middle = self._feet(legs).mean(axis=0)
        if self._resting_feet is None:
            self._resting_feet = middle
        self._belief.position[:] += self._resting_feet - middle


@kernel
def _at_origin(
    rotation: Rotation, position: Vector3, velocity: Vector3, spin: Vector3, imu: Vector3
) -> tuple[Vector3, Rotation, Vector3, Vector3]:
    """The filter follows the IMU, and this moves its state to the body's origin."""
    moving = velocity - apply(rotation, cross(spin, imu))
    return position - apply(rotation, imu), rotation.copy(), moving, apply(rotation, spin)
