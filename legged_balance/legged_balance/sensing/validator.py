"""Turns whatever the sensors say into a reading that is complete, finite and in order."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from legged_balance.signals import Sensors
from legged_model.arrays import GRAVITY, Array, Flags, Vector3
from legged_model.kinematics.forward import posed
from legged_model.numerics.clock import SteadyClock
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import from_vector, wrap_angle
from legged_model.numerics.small_matrices import all_within
from legged_model.robot import Robot

USUAL_TICK = 0.004  # s, until one has been measured
LONGEST_EXTRAPOLATION = 0.03  # s that joints are taken to keep moving with no news
DIFFERENCE_LAG = 0.004  # s of smoothing for velocities that come from positions
STALL = 8.0  # ticks
LATE_IMU = 0.2  # s after the first reading
GRAVITY_LAG = 0.3  # s of smoothing for the accelerometer's magnitude
GRAVITY_ERROR = 0.3  # share of g by which that may be off, on a robot that is not walking
# Beyond these a value is a fault, whatever the robot: rad, rad/s, rad/s and m/s².
LARGEST = {
    "joint_positions": 50.0,
    "joint_velocities": 500.0,
    "angular_velocity": 70.0,
    "linear_acceleration": 100 * GRAVITY,
}
NEEDED = ("joint_positions", "angular_velocity", "linear_acceleration")


class Reading(NamedTuple):
    """`Sensors` after validation: each gap is filled with the last sound value."""

    time: float  # s, on a clock that never jumps or runs back
    elapsed: float  # s since the last reading; 0 if this one only repeats it
    tick: float  # s: what `elapsed` usually is
    joint_positions: Array  # rad
    joint_velocities: Array  # rad/s
    angular_velocity: Vector3  # rad/s, in body axes
    specific_force: Vector3  # m/s², in body axes: what the accelerometer feels, +g at rest
    imu_position: Vector3  # m, in the body frame
    foot_contacts: Flags | None  # one a leg; None with no foot sensors
    spinning: Flags  # joints outside the legs that something else turns, as a lidar's motor does
    has_joints: bool  # if not, the joints are taken to be where they were told to be
    has_imu: bool  # if not, the body is taken to be level and still
    stale: str  # what has been silent for too long; empty if nothing has
    imu_fault: str  # why the IMU's readings can't be those of a robot at rest, if they can't

    @property
    def stalled(self) -> bool:
        """Whether the computer missed so many ticks before this one that the robot has moved on."""
        return self.elapsed > STALL * self.tick


class SensorValidator:
    """The controller's door. Time is cleaned here, and nowhere after."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self.clock = robot, SteadyClock(USUAL_TICK)
        self.place_imu(robot)
        self._endless = np.setdiff1d(np.flatnonzero(robot.limits.endless), robot.leg_joint_indices)
        self._spinning = np.zeros(len(robot.stance), bool)
        self._positions, self._velocities = robot.stance.copy(), np.zeros(len(robot.stance))
        self._measured_positions = self._positions
        self._gyro, self._force = np.zeros(3), np.array([0.0, 0.0, GRAVITY])
        self._has_imu, self._without_imu = False, 0.0  # and the seconds before it had one
        self._repeats = 0  # calls in a row whose stamp did not advance
        self._joint_age = 0.0  # s: of the oldest joint in the last sound positions
        self.gravity = GRAVITY  # m/s²: the accelerometer's magnitude, smoothed
        self._felt_gravity = False
        self.silence = dict.fromkeys(LARGEST, math.inf)  # s since each field was sound
        self.dropped_at: dict[str, float] = {}  # when each field was last unsound

    def place_imu(self, robot: Robot, waist: int | None = None) -> None:
        """Take the IMU to be where `robot` has it. Call it before the IMU's first reading.

        `waist` is the joint that turns it on the trunk, if one does.
        """
        self._waist, self._R_stance_imu = waist, np.array(robot.T_body_imu.rotation)
        self._waist_axis = np.zeros(3) if waist is None else posed(robot).J[3:, 6 + waist].copy()
        self._imu_position = np.array(robot.T_body_imu.translation)

    def validate(self, sensors: Sensors, commanded: Array | None, timeout: float) -> Reading:
        """A sensor is stale after `timeout` seconds. Joints with no feedback are at `commanded`."""
        elapsed = self.clock.advance(sensors.time)
        self._repeats = 0 if elapsed else self._repeats + 1
        if elapsed:
            for name in self.silence:
                self.silence[name] += elapsed
            self._read_joints(sensors, self._positions if commanded is None else commanded, elapsed)
            self._read_imu(sensors)
            self._admit_imu(elapsed)
        contacts = _numbers(sensors.foot_contacts, len(self._robot.legs))
        touching = contacts > 0.5 if contacts is not None and all_within(contacts, 1.0) else None
        return self.reading(elapsed, touching, timeout)

    def reading(
        self, elapsed: float = 0.0, contacts: Flags | None = None, timeout: float = math.inf
    ) -> Reading:
        """What is known now. Before any sensor is heard, a level robot at rest in its stance."""
        silence = self.silence
        return Reading(
            time=self.clock.time,
            elapsed=elapsed,
            tick=self.clock.tick,
            joint_positions=self._positions,
            joint_velocities=self._velocities,
            angular_velocity=self._gyro,
            specific_force=self._force,
            imu_position=self._imu_position,
            foot_contacts=contacts,
            spinning=self._spinning,
            has_joints=silence["joint_positions"] < math.inf,
            has_imu=self._has_imu,
            stale=self._stale(max(timeout, 2.5 * self.clock.tick)),
            imu_fault=self._imu_fault(),
        )

    def _imu_fault(self) -> str:
        for name in NEEDED[1:]:
            if name in self.dropped_at and self.silence[name] == math.inf:
                return (
                    f"the IMU's {name} is not finite, or is far out of range; give it in SI units"
                )
        if abs(self.gravity / GRAVITY - 1) < GRAVITY_ERROR:
            return ""
        guess = "its unit is g" if abs(self.gravity - 1) < GRAVITY_ERROR else "its unit is wrong"
        guess = "gravity has been removed" if self.gravity < 1 - GRAVITY_ERROR else guess
        if self._felt_gravity and self.gravity > GRAVITY:
            guess = "the robot shakes, or that its unit is wrong"
        found = f"the accelerometer reads {self.gravity:.2f}, so it seems that {guess}"
        return f"{found}; at rest it must read {GRAVITY} m/s²"

    def _stale(self, timeout: float) -> str:
        if self._repeats * self.clock.tick > timeout:  # the calls are the only clock that is left
            return f"the time stamp has not advanced in {self._repeats} calls"
        for name in NEEDED:
            age = self.silence[name] + self._joint_age * (name == "joint_positions")
            if timeout < age < math.inf:
                return f"no sound {name} for {age:.2f} s"
        return ""

    def _read_joints(self, sensors: Sensors, commanded: Array, elapsed: float) -> None:
        gap, joints = self.silence["joint_positions"], len(commanded)
        positions = self._sound(sensors, "joint_positions", joints)
        velocities = self._sound(sensors, "joint_velocities", joints)
        if self.silence["joint_positions"] == math.inf:
            positions, gap = commanded, elapsed
        if positions is None:
            if gap < LONGEST_EXTRAPOLATION:
                self._positions = self._positions + self._velocities * elapsed
        else:
            if velocities is None and gap < math.inf:
                change = positions - self._measured_positions
                change[self._endless] = wrap_angle(change[self._endless])
                share = low_pass_share(gap, DIFFERENCE_LAG)
                velocities = self._velocities + share * (change / gap - self._velocities)
            self._positions = self._measured_positions = positions
            age = sensors.joint_age
            self._joint_age = age if isinstance(age, float) and 0 < age < math.inf else 0.0
        if velocities is not None:
            self._velocities = velocities

    def _read_imu(self, sensors: Sensors) -> None:
        R_body_imu, waist = self._R_stance_imu, self._waist
        if waist is not None:
            turn = self._waist_axis * (self._positions[waist] - self._robot.stance[waist])
            R_body_imu = from_vector(turn) @ R_body_imu
        if (gyro := self._sound(sensors, "angular_velocity", 3)) is not None:
            self._gyro = R_body_imu @ gyro
            if waist is not None:
                self._gyro -= self._waist_axis * self._velocities[waist]
        gap = self.silence["linear_acceleration"]
        if (force := self._sound(sensors, "linear_acceleration", 3)) is not None:
            self._force = R_body_imu @ force
            share = low_pass_share(gap, GRAVITY_LAG) if gap < math.inf else 1.0
            self.gravity += share * (math.hypot(*force.tolist()) - self.gravity)
            self._felt_gravity |= abs(self.gravity / GRAVITY - 1) < GRAVITY_ERROR

    def _admit_imu(self, elapsed: float) -> None:
        """One that comes late must feel gravity first. One from the start may be falling."""
        if not self._has_imu:
            heard = max(self.silence[name] for name in NEEDED[1:]) < math.inf
            self._has_imu = heard and (self._without_imu < LATE_IMU or not self._imu_fault())
            self._without_imu += elapsed

    def _sound(self, sensors: Sensors, name: str, size: int) -> Array | None:
        given = getattr(sensors, name)
        values = _numbers(given, size)
        if name == "joint_positions" and values is not None and len(self._endless):
            self._unwind(values)
        if values is not None and all_within(values, LARGEST[name]):
            self.silence[name] = 0.0
            return values
        if given is not None:
            self.dropped_at[name] = self.clock.time
        return None

    def _unwind(self, positions: Array) -> None:
        """Take whole turns off endless joints. One that has left its assumed travel is spinning."""
        stance, limits = self._robot.stance, self._robot.limits
        for joint in self._endless[np.isfinite(positions[self._endless])]:
            angle = positions[joint] = stance[joint] + wrap_angle(positions[joint] - stance[joint])
            self._spinning[joint] |= not limits.lower[joint] < angle < limits.upper[joint]


def _numbers(given: ArrayLike | None, size: int) -> Array | None:
    if given is None:
        return None
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    return values if values.shape == (size,) else None
