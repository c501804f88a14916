"""The built-in `BodyEstimator`: the Kalman filter, its trust in each sensor, and its drifts."""

import numpy as np

from legged_balance.estimation import kalman
from legged_balance.estimation.body import LegOdometry
from legged_balance.estimation.dynamics import BodyState
from legged_balance.estimation.rest import RestDetector, first_impression
from legged_balance.sensing.validator import USUAL_TICK, Reading
from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import apply, cross, norm
from legged_model.robot import Robot

# Standard deviations at the start.
START_TILT = {True: 0.02, False: 0.06}  # rad, after a sample at rest and after a shaken one
START_SPEED = {True: 2.0, False: 0.01}  # m/s, found in mid-stride and standing
START_BIAS = 0.055  # m/s²
# Trust in the IMU. Samples slower than usual miss impacts and the ripple of held commands.
SERVO_RIPPLE = 50.0  # on the velocity's drift: stiff servos jerk in step with the samples
SMOOTH_CHANGE = 0.5 * GRAVITY  # between samples; more is an impact, sampled too coarsely
MISSED_SHARE = 0.3  # of such a change, as the doubt that it adds
# Trust in the legs.
LEG_ODOMETRY_NOISE = 0.04  # in sqrt(g L), for one firm foot and one usual tick
ADRIFT = 1.0  # s with no firm foot, after which the robot is taken to be held or lying still
ADRIFT_TRUST = 0.01
SURE_TRUST = 0.3  # with less, the IMU has a say in where planted feet are
# Drift of the height.
DRIFT_RESPONSE = 2.0  # in sqrt(L / g)
SAME_FLOOR = 0.08  # of L
LEVEL = 0.0633  # a gradient of 3.6°


class KalmanEstimator:
    """The IMU predicts, and the planted feet correct."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def reset(self, start: BodyState, reading: Reading) -> None:
        at_rest, moving = first_impression(reading, self._robot)
        tilt = START_TILT[at_rest]
        spread = [tilt, tilt, 0, *[START_SPEED[moving]] * 3, *[START_BIAS] * 3]
        position = start.position + start.rotation @ reading.imu_position
        self._belief = kalman.Belief(
            start.rotation.copy(), position, np.zeros(3), np.zeros(3), np.diag(np.square(spread))
        )
        self._rest, self._reading = RestDetector(reading), reading
        self._legs: LegOdometry | None = None  # of the last tick
        self._adrift_for, self._floor = 0.0, np.inf
        self._resting_feet: Vector3 | None = None
        self._anchors: Array | None = None

    def predict(self, reading: Reading) -> BodyState:
        legs, seconds, force = self._legs, reading.elapsed, reading.specific_force
        if legs:
            self._rest.update(reading, legs)
        on_servos = legs is not None and legs.contacts.evidence == "schedule"
        aliasing = max(SERVO_RIPPLE if on_servos else 1.0, (seconds / USUAL_TICK) ** 4)
        drift = kalman.VELOCITY_DRIFT * aliasing
        # A landing sole rocks from heel to toe, so the legs know even less than the IMU then.
        if not self._robot.has_soles:
            jolt = max(0.0, norm(force - self._reading.specific_force) - SMOOTH_CHANGE)
            drift += (MISSED_SHARE * jolt) ** 2 * seconds
        self._reading, self._spin = reading, reading.angular_velocity - self._rest.gyro_bias
        kalman.predict(self._belief, self._spin, force, seconds, drift)
        self._predicted = self._body()
        return self._predicted

    def correct(self, legs: LegOdometry) -> BodyState:
        belief, seconds, self._legs = self._belief, self._reading.elapsed, legs
        variance = (LEG_ODOMETRY_NOISE * self._robot.speed_scale) ** 2 * USUAL_TICK / seconds
        self._adrift_for = 0.0 if legs.trust > ADRIFT_TRUST else self._adrift_for + seconds
        if self._adrift_for > ADRIFT:
            kalman.correct(belief, np.zeros(3), variance / ADRIFT_TRUST)
        elif legs.trust > 1e-3:
            from_imu = self._predicted.velocity - belief.velocity - legs.velocity
            kalman.correct(belief, from_imu, variance / legs.trust)
        if self._rest.at_rest:
            self._pin_to_feet(legs)
        else:
            self._resting_feet = None
            self._hold_anchors(legs, seconds)
            self._remove_height_drift(legs.ground, seconds)
        return self._body()

    def _body(self) -> BodyState:
        return BodyState(*_at_origin(*self._belief[:3], self._spin, self._reading.imu_position))

    def _feet(self, legs: LegOdometry) -> Array:
        origin = self._belief.position - self._predicted.rotation @ self._reading.imu_position
        return origin + legs.dynamics.feet.points

    def _pin_to_feet(self, legs: LegOdometry) -> None:
        """At rest the feet fix the position, which integrated noise would walk away."""
        middle, self._anchors = self._feet(legs).mean(axis=0), None
        if self._resting_feet is None:
            self._resting_feet = middle
        self._belief.position[:] += self._resting_feet - middle

    def _hold_anchors(self, legs: LegOdometry, seconds: float) -> None:
        """Keep a watched robot's planted feet where they were put.

        Another controller's joint velocities are often filtered or late, and their integral then
        misses the distance by several percent. The joint angles do not.
        """
        if legs.contacts.evidence != "kinematics":
            self._anchors = None
            return
        points, feet, shift = self._feet(legs), legs.dynamics.feet, np.zeros(3)
        if self._anchors is not None:
            rolling = feet.jacobians[:, :3] @ legs.dynamics.velocity - feet.velocities
            creep = points - self._anchors - rolling * seconds
            shift -= legs.contacts.trust @ creep / max(legs.trust, SURE_TRUST)
        self._belief.position[:] += shift
        self._anchors = points + shift

    def _remove_height_drift(self, ground: Array, seconds: float) -> None:
        """Feet sink into a level floor and skid on it, which leg odometry reads as a climb."""
        robot, (_, _, height, slope_x, slope_y) = self._robot, ground.tolist()
        drift = height - self._floor
        if abs(drift) > SAME_FLOOR * robot.leg_length or slope_x**2 + slope_y**2 > LEVEL**2:
            self._floor = height
        else:
            self._belief.position[2] -= drift * seconds / (DRIFT_RESPONSE * robot.time_scale)


@kernel
def _at_origin(
    rotation: Rotation, position: Vector3, velocity: Vector3, spin: Vector3, imu: Vector3
) -> tuple[Vector3, Rotation, Vector3, Vector3]:
    """The filter follows the IMU, and this moves its state to the body's origin."""
    moving = velocity - apply(rotation, cross(spin, imu))
    return position - apply(rotation, imu), rotation.copy(), moving, apply(rotation, spin)
