"""Turns separate sensor messages into ticks of the control loop.

Joint states set the pace, and the IMU does when they are slow or silent. Messages may be split,
late, repeated or missing, and the two sensors need not share a rate or a clock.
"""

import math
from collections.abc import Sequence

import numpy as np

from legged_balance.signals import Sensors
from legged_model.arrays import Array, Flags, Indices, Vector3
from legged_model.robot import Robot

PATIENCE = 0.03  # s for which a joint's reading stands in for the next
LATEST = 0.25  # s: a message older than this is not late, its clock has jumped back
MOST_LAYOUTS = 64  # lists of joint names remembered


class _Order:
    """Tells the new stamps of one stream from those that came out of order."""

    def __init__(self) -> None:
        self.time = -math.inf
        self._doubted = False

    def accepts(self, time: float) -> bool:
        far_back = time < self.time - LATEST
        accepted = time > self.time or (far_back and self._doubted)  # one may be a straggler
        self._doubted = far_back and not accepted
        if accepted:
            self.time = time
        return accepted


class SensorMerger:
    """Give it each message, and after each `take` the reading, if one is due.

    On average, ticks are at least `shortest_tick` seconds apart. Times are the messages' stamps.
    """

    def __init__(self, robot: Robot, shortest_tick: float) -> None:
        self._robot, self._shortest_tick = robot, shortest_tick
        joints = len(robot.joint_names)
        self._index = {name: i for i, name in enumerate(robot.joint_names)}
        self._layouts: dict[tuple[str, ...], tuple[Indices, Indices, _Order]] = {}
        self._in_leg = np.zeros(joints, dtype=bool)
        self._in_leg[robot.leg_joint_indices] = True
        # A joint outside the legs that never reports is taken to rest at its stance.
        self._positions, self._velocities = robot.stance.copy(), np.zeros(joints)
        self._read_at = np.full(joints, -math.inf)
        self._awaited = self._in_leg.copy()
        self._joint_time = -math.inf  # of the last whole set
        self._has_joints = self._awaits_imu = False
        self._imu = _Order()
        self._imu_sum, self._imu_count = np.zeros(6), 0
        self._imu_alone_since: float | None = None  # its first stamp after the last whole set
        self._skew = 0.0  # of the joints' clock from the IMU's
        self._contacts: Flags | None = None
        self._due: float | None = None
        self.time = -math.inf  # of the last tick
        self._turn = -math.inf  # the earliest time for the next
        self.problem = ""  # what was wrong with the last message

    @property
    def hears_joints(self) -> bool:
        """Whether any joint state has come."""
        return bool(self._layouts)

    @property
    def hears_imu(self) -> bool:
        """Whether any IMU reading has come."""
        return self._imu.time > -math.inf

    def add_imu(self, time: float, gyro: Vector3, acceleration: Vector3) -> None:
        """In rad/s and m/s², in the IMU's frame. Readings between two ticks are averaged."""
        self.problem = ""
        if not self._imu.accepts(time):
            return
        values = np.concatenate((gyro, acceleration))
        if np.isfinite(values).all():
            self._imu_sum += values
            self._imu_count += 1
        else:
            self.problem = "dropped an IMU reading that is not finite"
        self._awaits_imu = False
        if self._imu_alone_since is None:
            self._imu_alone_since = time
        elif abs(time - self._imu_alone_since) > PATIENCE and self._due is None:
            self._due = time + self._skew

    def add_joints(
        self,
        time: float,
        names: Sequence[str],
        positions: Sequence[float],
        velocities: Sequence[float],
    ) -> None:
        """Any of the robot's joints, in any order. `velocities` may be empty."""
        self.problem = ""
        if len(positions) != len(names):
            self.problem = f"dropped {len(positions)} joint positions for {len(names)} names"
            return
        theirs, ours, order = self._layout(tuple(names))
        if not len(ours) or not order.accepts(time):
            return
        values = np.asarray(positions)[theirs]
        sound = np.isfinite(values)
        if not sound.all():
            self.problem = f"dropped a position of {self._names(ours[~sound])} that is not finite"
        self._positions[ours[sound]], self._read_at[ours[sound]] = values[sound], time
        has_velocities = len(velocities) == len(names)
        self._velocities[ours] = np.asarray(velocities)[theirs] if has_velocities else np.nan
        # A leg that reports twice shows that the others are slower, or gone.
        repeats = (self._in_leg[ours] & ~self._awaited[ours]).any()
        self._awaited[ours] = False
        if repeats or not self._awaited.any():
            self._complete(time)
            self._awaited[ours] &= not repeats

    def add_contacts(self, names: Sequence[str], contacts: Sequence[bool]) -> None:
        """By the name of the leg or its foot; with no names, in the order of the legs."""
        legs = self._robot.legs
        by_name = dict(zip(names or [leg.name for leg in legs], contacts))
        found = [by_name.get(leg.name, by_name.get(leg.foot)) for leg in legs]
        if None in found or len(contacts) != len(names or legs):
            self.problem = f"foot contacts need one of each: {', '.join(leg.foot for leg in legs)}"
        else:
            self.problem, self._contacts = "", np.array(found, dtype=bool)

    def take(self, hurry: bool = False) -> Sensors | None:
        """The reading that is due. With `hurry`, even if the IMU's half of it has not come."""
        if self._due is None or (self._awaits_imu and not hurry):
            return None
        time, self._due, self._awaits_imu = self._due, None, False
        if time > self.time - LATEST and (time <= self.time or time < self._turn):
            return None
        # Turns keep their own beat, so a reading that is late for one leaves the next no later.
        turn = self._turn if time > self.time > -math.inf else time
        self._turn = max(turn + self._shortest_tick, time)
        return self.take_at(time)

    def take_at(self, time: float) -> Sensors:
        """Whatever news there is, as the reading at `time`."""
        positions, velocities = self._joints() if self._has_joints else (None, None)
        imu = self._imu_sum / self._imu_count if self._imu_count else None
        contacts, self._contacts = self._contacts, None
        self._imu_sum, self._imu_count = np.zeros(6), 0
        self.time, self._has_joints = time, False
        gyro, acceleration = (None, None) if imu is None else (imu[:3], imu[3:])
        age = min(float(np.abs(time - self._read_at[self._in_leg]).max()), PATIENCE)
        return Sensors(time, positions, velocities, gyro, acceleration, contacts, age)

    def _complete(self, time: float) -> None:
        # An IMU that had the last set's stamp will have this one's too: it is worth the wait.
        self._awaits_imu = self._imu.time == self._joint_time > -math.inf
        self._joint_time, self._due, self._has_joints = time, time, True
        if self._imu_alone_since is not None:
            self._skew = 0.0 if self._awaits_imu else time - self._imu.time
        self._imu_alone_since = None
        self._awaited = self._in_leg.copy()

    def _joints(self) -> tuple[Array, Array | None]:
        positions, velocities = self._positions.copy(), self._velocities.copy()
        lost = self._in_leg & ~(np.abs(self._joint_time - self._read_at) <= PATIENCE)
        if lost.any():
            self.problem = f"no position of {self._names(np.flatnonzero(lost))}"
            positions[lost] = np.nan
        unknown = ~np.isfinite(velocities)
        velocities[unknown] = 0.0
        return positions, None if (unknown & self._in_leg).any() else velocities

    def _layout(self, names: tuple[str, ...]) -> tuple[Indices, Indices, _Order]:
        """Where our joints are in a message of these names, and which they are."""
        if names not in self._layouts:
            if len(self._layouts) >= MOST_LAYOUTS:
                self._layouts.clear()
            pairs = [(i, self._index[name]) for i, name in enumerate(names) if name in self._index]
            theirs, ours = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
            self._layouts[names] = (theirs, ours, _Order())
        return self._layouts[names]

    def _names(self, indices: Indices) -> str:
        return ", ".join(self._robot.joint_names[i] for i in indices)
