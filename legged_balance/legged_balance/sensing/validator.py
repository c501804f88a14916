"""Turns whatever the sensors say into a reading that is complete and finite."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from legged_balance.signals import Sensors
from legged_model.arrays import GRAVITY, Array, Flags, Vector3
from legged_model.numerics.small_matrices import all_within
from legged_model.robot import Robot

USUAL_TICK = 0.004  # s, until one has been measured
LONGEST_TICK = 0.5  # s; a longer gap, or a step back of over `REORDERING`, is a jump of the clock
LATEST_TIME = 1e11  # s: far beyond any clock's
REORDERING = 0.05  # s
LONGEST_EXTRAPOLATION = 0.03  # s that joints are taken to keep moving with no news
DIFFERENCE_LAG = 0.004  # s of smoothing for velocities that come from positions
# Beyond these a value is a fault, whatever the robot: rad, rad/s, rad/s and m/s².
SANE = {
    "joint_positions": 50.0,
    "joint_velocities": 500.0,
    "angular_velocity": 70.0,
    "linear_acceleration": 100 * GRAVITY,
}


@dataclass(frozen=True, eq=False)
class Reading:
    time: float
    elapsed: float  # since the last reading
    clock_jump: float  # how far the clock jumped on top of that
    joint_positions: Array
    joint_velocities: Array
    angular_velocity: Vector3  # body axes
    specific_force: Vector3  # body axes, at the IMU
    foot_contacts: Flags | None


class Intake:
    """Drops unsound values, and fills each gap with the last sound one."""

    def __init__(self, robot: Robot) -> None:
        self._legs = len(robot.legs)
        self.R_body_imu = np.array(robot.T_body_imu.rotation)
        self._time: float | None = None
        self.tick = USUAL_TICK
        self._positions, self._velocities = robot.stance.copy(), np.zeros(len(robot.stance))
        self._measured_positions = self._positions
        self._gyro, self._force = np.zeros(3), np.array([0.0, 0.0, GRAVITY])
        self.silence = dict.fromkeys(SANE, math.inf)  # seconds; infinite if never heard
        self._joint_age = 0.0  # of the oldest joint in the last sound positions
        self.dropped: dict[str, float] = {}  # when each field was last unsound

    @property
    def has_joints(self) -> bool:
        return self.silence["joint_positions"] < math.inf

    @property
    def has_imu(self) -> bool:
        return max(self.silence["angular_velocity"], self.silence["linear_acceleration"]) < math.inf

    def stale(self, timeout: float) -> str | None:
        """The first needed field that was heard once and is now silent."""
        timeout = max(timeout, 2.5 * self.tick)
        needed = ("joint_positions", "angular_velocity", "linear_acceleration")
        ages = {name: self.silence[name] for name in needed}
        ages["joint_positions"] += self._joint_age
        return next((name for name in needed if timeout < ages[name] < math.inf), None)

    def imagined(self) -> Reading:
        """A level robot at rest in its stance, to start from before any sensor is heard."""
        return Reading(
            0.0, self.tick, 0.0, self._positions, self._velocities, self._gyro, self._force, None
        )

    def read(self, sensors: Sensors, expected_positions: Array) -> Reading | None:
        """None for a reading that is repeated or out of order.

        A robot with no joint feedback is taken to be at `expected_positions`.
        """
        timing = self._timing(sensors.time)
        if timing is None:
            return None
        time, elapsed, jump = timing
        for name in self.silence:
            self.silence[name] += elapsed
        gap = self.silence["joint_positions"]
        joints = len(self._positions)
        positions = self._sound(sensors, "joint_positions", joints, time)
        velocities = self._sound(sensors, "joint_velocities", joints, time)
        if not self.has_joints:
            positions, gap = expected_positions, elapsed
        if positions is None:
            self._positions = self._positions + self._velocities * elapsed * (
                gap < LONGEST_EXTRAPOLATION
            )
        else:
            if velocities is None:
                difference = (positions - self._measured_positions) / gap
                share = gap / (gap + DIFFERENCE_LAG) if gap < math.inf else 0.0
                velocities = self._velocities + share * (difference - self._velocities)
            self._positions = self._measured_positions = positions
            self._joint_age = sensors.joint_age if isinstance(sensors.joint_age, float) else 0.0
        if velocities is not None:
            self._velocities = velocities
        if (gyro := self._sound(sensors, "angular_velocity", 3, time)) is not None:
            self._gyro = self.R_body_imu @ gyro
        if (force := self._sound(sensors, "linear_acceleration", 3, time)) is not None:
            self._force = self.R_body_imu @ force
        contacts = _checked(sensors.foot_contacts, self._legs, 1.0)
        return Reading(
            time,
            elapsed,
            jump,
            self._positions,
            self._velocities,
            self._gyro,
            self._force,
            None if contacts is None else contacts > 0.5,
        )

    def _timing(self, stamp: float) -> tuple[float, float, float] | None:
        last = self._time
        sound = isinstance(stamp, (float, int, np.number)) and abs(stamp) < LATEST_TIME
        now = float(stamp) if sound else (last or 0.0) + self.tick
        elapsed = self.tick if last is None else now - last
        if -REORDERING <= elapsed <= 1e-6:
            return None
        self._time = now
        if not 0 < elapsed <= LONGEST_TICK:
            return now, self.tick, elapsed - self.tick
        self.tick += 0.1 * (min(elapsed, 3 * self.tick) - self.tick)
        return now, elapsed, 0.0

    def _sound(self, sensors: Sensors, name: str, size: int, time: float) -> Array | None:
        given = getattr(sensors, name)
        values = _checked(given, size, SANE[name])
        if values is not None:
            self.silence[name] = 0.0
        elif given is not None:
            self.dropped[name] = time
        return values


def _checked(given: ArrayLike | None, size: int, largest: float) -> Array | None:
    if given is None:
        return None
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    return values if values.shape == (size,) and all_within(values, largest) else None
