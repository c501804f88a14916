"""The one state estimator. It works with no plan and no torques, and does better with them."""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.anchoring import Anchoring
from legged_balance.estimation.contacts import Contacts, foot_speeds
from legged_balance.estimation.dynamics import Dynamics, Terms
from legged_balance.estimation.forces import ForceObserver
from legged_balance.estimation.ground import Ground
from legged_balance.estimation.inertial import InertialFilter
from legged_balance.estimation.kinematic_contacts import KinematicContacts
from legged_balance.estimation.rest import RestDetector
from legged_balance.sensing.validator import USUAL_TICK, Reading
from legged_model.arrays import GRAVITY, Array, Flags, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, apply, apply_transposed, cross, put
from legged_model.robot import Robot

LEG_ODOMETRY_NOISE = 0.04  # in sqrt(g L), for one firm foot and one usual tick
ADRIFT = 1.0  # s with no firm foot, after which the robot is taken to be held or lying still
ADRIFT_WEIGHT = 0.01
WRENCH_SMOOTHING = 0.006  # s, twice over: momentum is differentiated, and encoders are noisy
WRENCH_TICKS = 2.5  # more of it, for each second by which a tick is longer than usual
MOVING_JOINT = 0.15  # rad in sqrt(L / g): the robot was found in mid-stride
WRENCH_LAG = 2 * WRENCH_SMOOTHING + USUAL_TICK / 2


class Estimate(NamedTuple):
    """In `odom`, with world axes."""

    position: Vector3  # of the body frame
    rotation: Rotation
    velocity: Vector3
    spin: Vector3
    com: Vector3
    com_velocity: Vector3
    angular_momentum: Vector3  # about the centre of mass
    feet: Array
    plane: Array  # of the ground: a point, then the gradient


class Estimator:
    """Make it with the first reading, then `update` it with that reading and each later one."""

    def __init__(self, robot: Robot, first: Reading) -> None:
        self._robot = robot
        self._dynamics = Dynamics(robot)
        self.layout = self._dynamics.layout
        self._imu_arm = np.array(robot.T_body_imu.translation)
        moving = np.abs(first.joint_velocities).max() * robot.time_scale > MOVING_JOINT
        self._filter = InertialFilter(first.specific_force, bool(moving), robot.has_soles)
        self.rest = RestDetector(first.joint_positions)
        self.observer = ForceObserver(robot, self.layout)
        self.contacts, self.watched = Contacts(robot), KinematicContacts(robot)
        self._no_legs = np.zeros(len(robot.legs), bool)
        self._anchoring = Anchoring()
        self._adrift_for, self._tick = 0.0, first.elapsed
        self._resting_feet: Vector3 | None = None
        self._arm_velocity = np.zeros(3)
        self._momentum: Array | None = None
        self._wrench = np.zeros((2, 6))
        self._wrench[:, 2] = robot.weight

        rotation, up = self._filter.rotation, np.array([0.0, 0.0, 1.0])
        still = np.zeros(len(robot.stance))
        self.terms = self._dynamics.evaluate(
            rotation, np.zeros(3), first.joint_positions, still, up
        )
        feet = self.terms.feet.points
        origin = np.array([0.0, 0.0, -feet[:, 2].mean()])
        self._filter.position += origin + rotation @ self._imu_arm
        self.ground = Ground(robot, feet + origin)
        self.estimate = self._assemble(rotation, np.zeros(3))
        self.loads = np.ones(len(robot.legs))  # normal force, in even shares of the weight
        self.foot_speeds = np.zeros(len(robot.legs))  # in sqrt(g L)

    @property
    def wrench(self) -> Array:
        """The force that the world applies besides gravity, and its torque about the CoM."""
        return np.asarray(self._wrench[1])

    def update(
        self, reading: Reading, expected: Flags | None = None, free: Flags | None = None
    ) -> Estimate:
        """`expected` legs should be standing, and `free` ones are in mid-swing."""
        robot, inertial, seconds = self._robot, self._filter, reading.elapsed
        supported = False not in self.contacts.touching.tolist()
        gyro, jacobians = reading.angular_velocity, self.terms.feet.contact_jacobians
        self.rest.update(reading.joint_positions, gyro, jacobians, supported, seconds)
        spin = reading.angular_velocity - self.rest.gyro_bias
        on_servos = expected is not None and not self.observer.sharp
        inertial.predict(spin, reading.specific_force, seconds, on_servos)
        rotation = inertial.rotation
        self.terms = terms = self._dynamics.evaluate(
            rotation, spin, reading.joint_positions, reading.joint_velocities, self.ground.normal
        )
        velocity, acceleration = _at_origin(
            rotation,
            spin,
            self._imu_arm,
            inertial.velocity,
            inertial.acceleration,
            self._arm_velocity,
            seconds,
        )
        free = self._no_legs if free is None else free
        self.observer.update(terms, reading.joint_positions, acceleration, free, seconds)
        self.foot_speeds = foot_speeds(velocity, terms.feet.velocities, robot.speed_scale)
        self._find_contacts(reading, expected, free, velocity)
        self._correct(seconds)
        if expected is None and not self.rest.at_rest:
            origin, weights = (inertial.position - rotation @ self._imu_arm, self.contacts.weights)
            inertial.position += self._anchoring.correction(terms, origin, weights, seconds)
        else:
            self._anchoring.release()
        self.estimate = estimate = self._assemble(rotation, spin)
        firmness = self.contacts.firmness * self.contacts.touching
        self.ground.update(estimate.feet, terms.feet.rotations, firmness, seconds)
        if not self.rest.at_rest:
            self._filter.position[2] -= self.ground.remove_height_drift(seconds)
        self._track_wrench(seconds)
        return estimate

    def _find_contacts(
        self, reading: Reading, expected: Flags | None, free: Flags, velocity: Vector3
    ) -> None:
        robot, contacts, normal = self._robot, self.contacts, self.ground.normal
        if self.observer.informed:
            self.loads = self.observer.forces[:, :3] @ normal * (len(robot.legs) / robot.weight)
        if self.observer.sharp and expected is not None:
            contacts.from_loads(self.loads, self.foot_speeds, expected, free)
        elif expected is not None:
            contacts.from_schedule(expected)
        else:
            feet, rotation, force = (self.terms.feet, self._filter.rotation, self.wrench[:3])
            self.watched.update(contacts, feet, rotation, velocity, normal, force, reading.elapsed)
        contacts.finish(reading.foot_contacts, self.foot_speeds, reading.elapsed)

    def _correct(self, seconds: float) -> None:
        weights, feet = self.contacts.weights, self.terms.feet
        total, planted = _planted_velocity(weights, feet.velocities, self._arm_velocity)
        variance = (LEG_ODOMETRY_NOISE * self._robot.speed_scale) ** 2 * USUAL_TICK / seconds
        self._adrift_for = 0.0 if total > ADRIFT_WEIGHT else self._adrift_for + seconds
        if self._adrift_for > ADRIFT:
            self._filter.correct(np.zeros(3), variance / ADRIFT_WEIGHT)
        elif total > 1e-3:
            self._filter.correct(planted, variance / total)
        if not self.rest.at_rest:
            self._resting_feet = None
            return
        # At rest the feet pin the position, which integrated noise would walk away.
        middle = feet.points.mean(axis=0) - self._filter.rotation @ self._imu_arm
        if self._resting_feet is None:
            self._resting_feet = self._filter.position + middle
        self._filter.position[:] = self._resting_feet - middle

    def _assemble(self, rotation: Rotation, spin: Vector3) -> Estimate:
        inertial, terms = self._filter, self.terms
        return _assemble(
            inertial.position,
            rotation,
            inertial.velocity - self._arm_velocity,
            spin,
            self._imu_arm,
            terms,
            self._robot.mass,
            self.ground.plane,
        )

    def _track_wrench(self, seconds: float) -> None:
        estimate, mass = self.estimate, self._robot.mass
        momentum = np.concatenate((mass * estimate.com_velocity, estimate.angular_momentum))
        if self._momentum is not None:
            self._tick += 0.1 * (seconds - self._tick)
            slowness = max(self._tick - USUAL_TICK, 0.0)
            share = seconds / (seconds + WRENCH_SMOOTHING + WRENCH_TICKS * slowness)
            _smooth_rate(self._wrench, momentum - self._momentum, mass, seconds, share)
        self._momentum = momentum


@kernel
def _at_origin(
    rotation: Rotation,
    spin: Vector3,
    arm: Vector3,
    imu_velocity: Vector3,
    imu_acceleration: Vector3,
    arm_velocity: Vector3,
    seconds: float,
) -> tuple[Vector3, Vector3]:
    """The body origin's velocity in world axes, and its acceleration in body axes."""
    new_arm_velocity = apply(rotation, cross(spin, arm))
    acceleration = imu_acceleration - (new_arm_velocity - arm_velocity) / seconds
    put(arm_velocity, new_arm_velocity)
    return imu_velocity - arm_velocity, apply_transposed(rotation, acceleration)


@kernel
def _planted_velocity(weights: Array, feet: Array, arm_velocity: Vector3) -> tuple[float, Vector3]:
    """The total weight, and the feet's weighted mean velocity relative to the IMU."""
    total, mean = weights.sum(), -arm_velocity
    for leg in range(len(weights)):
        add_scaled(mean, feet[leg], weights[leg] / max(total, 1e-9))
    return total, mean


@kernel
def _assemble(
    imu_position: Vector3,
    rotation: Rotation,
    velocity: Vector3,
    spin: Vector3,
    arm: Vector3,
    terms: Terms,
    mass: float,
    plane: Array,
) -> Estimate:
    position = imu_position - apply(rotation, arm)
    feet = terms.feet.points.copy()
    for leg in range(len(feet)):
        add_scaled(feet[leg], position, 1.0)
    return Estimate(
        position,
        rotation,
        velocity,
        apply(rotation, spin),
        position + terms.com,
        velocity + terms.momentum[:3] / mass,
        terms.momentum[3:].copy(),
        feet,
        plane,
    )


@kernel
def _smooth_rate(stages: Array, change: Array, mass: float, seconds: float, share: float) -> None:
    change[2] += mass * GRAVITY * seconds
    for axis in range(6):
        stages[0, axis] += share * (change[axis] / seconds - stages[0, axis])
        stages[1, axis] += share * (stages[0, axis] - stages[1, axis])
