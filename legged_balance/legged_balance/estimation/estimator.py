"""The one state estimator. It works with no plan and no torques, and does better with them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.body import BodyEstimator, LegOdometry
from legged_balance.estimation.contacts import ContactDetector, Contacts, odometry_velocity
from legged_balance.estimation.dynamics import BodyState, Dynamics, RigidBodyModel
from legged_balance.estimation.forces import FootForces, ForceObserver, Intent
from legged_balance.estimation.ground import GroundEstimator
from legged_balance.estimation.inertial import KalmanEstimator
from legged_balance.estimation.lying import Lying
from legged_balance.estimation.rest import SECOND_LOOK, first_impression
from legged_balance.estimation.velocity_lag import VelocityLag
from legged_balance.sensing.validator import USUAL_TICK, Reading
from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.planes import height_at
from legged_model.numerics.rotations import surface_frame, yaw_of, yaw_rotation
from legged_model.numerics.small_matrices import all_within, norm
from legged_model.robot import Robot

FARTHEST = 1e9  # m, and m/s: an estimate beyond it has failed
WRENCH_SMOOTHING = 0.006  # s, twice over: momentum is differentiated, and encoders are noisy
WRENCH_TICKS = 2.5  # more of it, for each second by which a tick is longer than usual
WRENCH_LAG = 2 * WRENCH_SMOOTHING + USUAL_TICK / 2

Motion = tuple[Vector3, Vector3]  # the centre of mass's velocity, and the angular momentum


class RobotState(NamedTuple):
    """Where the robot is and how it moves: in `odom`, with world axes and SI units."""

    position: Vector3  # of the body frame
    rotation: Rotation  # from body axes to world axes
    velocity: Vector3  # of the body frame
    angular_velocity: Vector3  # of the body
    com: Vector3  # the centre of mass
    com_velocity: Vector3  # of the centre of mass
    angular_momentum: Vector3  # about the centre of mass
    feet: Array  # (legs, 3): each foot's lowest point, or its sole's centre
    ground: Array  # the plane of the last footholds: a point, then dz/dx and dz/dy


class Estimate(NamedTuple):
    """All that one tick knows of the robot."""

    time: float  # s
    state: RobotState
    dynamics: Dynamics
    contacts: Contacts
    forces: FootForces
    wrench: Array  # the world's force besides gravity, and its torque about the centre of mass
    up: Vector3  # the ground's normal at the feet; on stairs, not that of their plane
    failed: bool = False  # the body's state was not finite, so the rest is of an earlier tick


class StateEstimator:
    """Joins a `BodyEstimator` to the estimates of contacts, foot forces and the ground."""

    estimate: Estimate  # the last one

    def __init__(
        self, robot: Robot, body: BodyEstimator | None, servos: bool, first: Reading
    ) -> None:
        self._robot, self._body, self._servos = robot, body or KalmanEstimator(robot), servos
        self._adopt = _copied if body else BodyState._make
        self.model, self._lying = RigidBodyModel(robot), Lying(robot)
        self._sensors: tuple[bool, bool] | None = None  # whether it has joints, and an IMU
        self._second_look = np.inf  # when to ask again whether it was found in motion
        self._start(first, np.zeros(3), 0.0, None)

    @property
    def body(self) -> BodyEstimator:
        """The one in use, built in or not."""
        return self._body

    def update(self, reading: Reading, intent: Intent | None, is_down: bool = False) -> Estimate:
        """`intent` is None while we do not drive the legs. One that `is_down` is off its feet."""
        if not reading.elapsed:
            return self.estimate
        if (reading.has_joints, reading.has_imu) != self._sensors:
            self.restart(reading)
            self._second_look = reading.time + SECOND_LOOK
        elif reading.time >= self._second_look:
            self._second_look = np.inf
            if intent is None and first_impression(reading, self._robot)[1]:
                self.restart(reading)
        last = self.estimate
        up = self._ground.normal if intent is None or intent.up is None else intent.up
        body = self._adopt(self._body.predict(reading))
        rates = self._lag.velocities(reading) if intent else reading.joint_velocities
        dynamics = self.model.evaluate(body, reading.joint_positions, rates, up)
        trunk = (body.rotation, body.velocity, last.state.velocity)
        forces = self.observer.update(reading, dynamics, trunk, up, intent)
        self.model.set_rotors(self.observer.rotors.inertias)
        support = (forces, last.wrench[:3], up)
        contacts = self.detector.update(reading, body, dynamics.feet, support, intent)
        velocity, trust = odometry_velocity(contacts.trust, dynamics.feet.velocities)
        legs = LegOdometry(velocity, trust, contacts, dynamics, self._ground.plane)
        lies = is_down or contacts.toppled
        if lies and isinstance(self._body, KalmanEstimator):
            height = self._lying.height(body.position, self.model.placements)
            corrected = self._body.lie(legs, height)
            self._ground.lay(self._lying.ground)
        else:
            corrected, lies = self._adopt(self._body.correct(legs)), False
        state = self._state(corrected, body.rotation, dynamics)
        if not (all_within(state.com, FARTHEST) and all_within(state.com_velocity, FARTHEST)):
            self._sensors, self.estimate = None, last._replace(failed=True)
            return self.estimate
        if not lies:
            rise = corrected.position.item(2) - body.position.item(2)
            self._follow_ground(reading, state, dynamics, contacts, intent, rise)
        wrench = self._wrench(state, reading)
        self.estimate = Estimate(reading.time, state, dynamics, contacts, forces, wrench, up)
        return self.estimate

    def restart(self, reading: Reading, up: Vector3 | None = None) -> None:
        """For a sensor that has joined, or a robot that is back on its feet, and knows `up`.

        The place, the heading and the ground's height carry over.
        """
        state = self.estimate.state
        x, y, _ = state.position.tolist()
        place = np.array([x, y, height_at(state.ground, x, y)])
        self._body.reset(self._start(reading, place, yaw_of(state.rotation), up), reading)
        self._sensors = (reading.has_joints, reading.has_imu)

    def _follow_ground(
        self,
        reading: Reading,
        state: RobotState,
        dynamics: Dynamics,
        contacts: Contacts,
        intent: Intent | None,
        rise: float,
    ) -> None:
        """The correction has just raised the body by `rise` metres."""
        last = self.estimate
        if reading.stalled and last.contacts.touching.any():  # the feet that stood have not sunk
            self._ground.rise((state.feet - last.state.feet)[last.contacts.touching, 2].mean())
        elif intent:  # or the ground under a swinging foot would seem higher than it is
            self._ground.rise(rise)
        planted = contacts.firmness * contacts.touching
        bearing = (
            (planted * intent.flat, planted * intent.settled) if intent else (planted, planted)
        )
        self._ground.update(state.feet, dynamics.feet, bearing, reading.elapsed)
        self._lying.remember(reading.time, self._ground.plane)

    def _start(
        self, reading: Reading, place: Vector3, heading: float, up: Vector3 | None
    ) -> BodyState:
        """Stand still with the feet at the height of `place`, tilted as the IMU says."""
        robot, force, vertical = self._robot, reading.specific_force, np.array([0.0, 0.0, 1.0])
        if up is None:
            up = force / norm(force) if first_impression(reading, robot)[0] else vertical
        rotation = yaw_rotation(heading) @ surface_frame(up, 0.0).T
        body = BodyState(place, rotation, np.zeros(3), np.zeros(3))
        dynamics = self.model.evaluate(body, reading.joint_positions, 0 * robot.stance, vertical)
        body.position[2] -= dynamics.feet.points[:, 2].mean()
        self._ground = GroundEstimator(robot, body.position + dynamics.feet.points)
        self._lying.begin(self._ground.plane)
        self.observer, self.detector = ForceObserver(robot, self._servos), ContactDetector(robot)
        self._smoothed = np.tile([0, 0, robot.weight, 0, 0, 0.0], (2, 1))
        self._has_momentum, self._lag = False, VelocityLag(robot, reading)
        state = self._state(body, rotation, dynamics)
        contacts, forces = self.detector.contacts, self.observer.unknown
        wrench = self._smoothed[1]
        self.estimate = Estimate(reading.time, state, dynamics, contacts, forces, wrench, vertical)
        return body

    def _state(self, body: BodyState, rotation: Rotation, dynamics: Dynamics) -> RobotState:
        """`rotation` is the one that `dynamics` was worked out for."""
        position, _, velocity, spin = body
        com_velocity = velocity + dynamics.momentum[:3] / self._robot.mass
        centroidal = (position + dynamics.com, com_velocity, dynamics.momentum[3:])
        feet, ground = position + dynamics.feet.points, self._ground.plane
        return RobotState(position, rotation, velocity, spin, *centroidal, feet, ground)

    def _wrench(self, state: RobotState, reading: Reading) -> Array:
        if self._has_momentum:
            lag = WRENCH_SMOOTHING + WRENCH_TICKS * max(reading.tick - USUAL_TICK, 0.0)
            last, mass = self.estimate.state, self._robot.mass
            before = (last.com_velocity, last.angular_momentum)
            now = (state.com_velocity, state.angular_momentum)
            _smooth_momentum_rate(self._smoothed, before, now, mass, reading.elapsed, lag)
        self._has_momentum = True
        return np.array(self._smoothed[1])


def _copied(body: Iterable[Array]) -> BodyState:
    """Another's state, in the one layout that kernels take."""
    return BodyState._make(np.array(each, float, order="C") for each in body)


@kernel
def _smooth_momentum_rate(
    stages: Array, before: Motion, now: Motion, mass: float, seconds: float, lag: float
) -> None:
    """Two first-order lags in a row, on the rate of change of momentum plus the weight."""
    linear = mass * (now[0] - before[0]) / seconds
    linear[2] += mass * GRAVITY
    angular = (now[1] - before[1]) / seconds
    share = low_pass_share(seconds, lag)
    for axis in range(6):
        rate = linear[axis] if axis < 3 else angular[axis - 3]
        stages[0, axis] += share * (rate - stages[0, axis])
        stages[1, axis] += share * (stages[0, axis] - stages[1, axis])
