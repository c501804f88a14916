"""How far the pose in `odom` may be from the truth.

Gravity bounds the tilt. Nothing bounds the place or the heading, whose errors are mostly systematic
and so grow in step with the way and the time walked. Figures are standard deviations.
"""

import math

import numpy as np

from legged_balance.estimation.body import BodyEstimator, TrueState
from legged_balance.estimation.inertial import KalmanEstimator
from legged_balance.sensing.validator import Reading
from legged_balance.state import BalanceState
from legged_model.arrays import Array
from legged_model.robot import Robot

START_PLACE = 0.01  # L: the encoders' zeros are a little off
START_HEADING = 0.005  # rad: what the gyro drifts while its bias is being measured
MOUNTING = 0.01  # rad: the IMU sits askew, which no filter can see
OTHER_TILT = 0.02  # rad, for an estimator that does not tell
UNKNOWN_TILT = 0.1  # rad, with no IMU
WAY = 0.02  # of the way: feet slip, roll and give
BLIND_WAY = 0.1  # with no joint feedback or no IMU: the legs may not do as they are told
LEVEL_SHARE = 0.5  # of that error, in height: a level floor holds it, but a gentle slope is missed
CLIMB = 0.1  # of the height between the lowest place and the highest: feet slip on edges
CREEP = 0.002  # sqrt(g L): feet that step on the spot slip too
UNMEASURED_BIAS = 0.005  # rad/s, of the gyro
WANDERING_BIAS = 0.001  # rad/s: what is left of it after a long rest
MISLED = 4.0  # s of that bias, which the tilt takes in: the filter has no state for it
UNKNOWN_TURN = 0.3  # rad/s: with no IMU, no turn is seen
ANY_HEADING = math.pi / math.sqrt(3)  # rad: of a heading that is not known at all
MOVED = 0.02  # L, by the body or a foot: above what noise moves a robot at rest
LONGEST_MOVE = 2.0  # sqrt(L / g) for that much: a longer time was mostly a rest


class PoseUncertainty:
    """Follows the states of one `odom`, which `estimator` gives."""

    def __init__(self, robot: Robot, estimator: BodyEstimator) -> None:
        self._robot, self._drifts = robot, not isinstance(estimator, TrueState)
        self._filter = estimator if isinstance(estimator, KalmanEstimator) else None
        self._mark: BalanceState | None = None  # the state in which it last moved
        self._along = self._across = 0.0  # m: from the legs, and from the heading's error
        self._heading = self._lean = 0.0  # rad: from the gyro's bias
        self._lowest, self._highest = math.inf, -math.inf  # m

    def update(self, state: BalanceState, reading: Reading) -> Array:
        """The covariance of x, y and z in m², then of turns about those axes of `odom` in rad²."""
        if self._drifts:
            self._grow(state, reading)
        start, climbed = START_PLACE * self._robot.leg_length, max(self._highest - self._lowest, 0)
        place = math.hypot(start, self._along, self._across)
        height = math.hypot(start, LEVEL_SHARE * self._along, CLIMB * climbed)
        tilt, heading = math.hypot(MOUNTING, self._lean), math.hypot(START_HEADING, self._heading)
        covariance = np.diag(np.square([place, place, height, tilt, tilt, heading]))
        if self._drifts and not reading.has_imu:
            covariance[3:5, 3:5] += UNKNOWN_TILT**2 * np.eye(2)
        elif self._filter:
            covariance[3:5, 3:5] += self._filter.tilt_covariance
        elif self._drifts:
            covariance[3:5, 3:5] += OTHER_TILT**2 * np.eye(2)
        return covariance

    def _grow(self, state: BalanceState, reading: Reading) -> None:
        robot, mark = self._robot, self._mark or state
        way = math.dist(state.body_position, mark.body_position)
        if max(way, np.abs(state.feet - mark.feet).max()) < MOVED * robot.leg_length:
            self._mark = mark
            return
        seconds = min(abs(state.time - mark.time), LONGEST_MOVE * robot.time_scale)
        unmeasured = self._filter.unmeasured_bias if self._filter else 1.0
        bias = max(UNMEASURED_BIAS * unmeasured, WANDERING_BIAS)
        turned = seconds * (bias if reading.has_imu else UNKNOWN_TURN)
        self._mark, self._heading = state, min(self._heading + turned, ANY_HEADING)
        self._lean = max(self._lean, min(self._lean + bias * seconds, bias * MISLED))
        height = state.com_projection.item(2)
        self._lowest, self._highest = min(self._lowest, height), max(self._highest, height)
        share = WAY if reading.has_joints and reading.has_imu else BLIND_WAY
        self._along += max(share * way, CREEP * robot.speed_scale * seconds)
        self._across += min(self._heading, 1.0) * way
