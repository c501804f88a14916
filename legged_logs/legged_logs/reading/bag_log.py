"""The sensors in a bag, merged into ticks as the `balance` node merges them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from legged_balance.sensing.merger import SensorMerger
from legged_logs.reading.bag import Bag
from legged_logs.reading.log import SHORTEST_TICK, Entry, Remark, Restart, Torques
from legged_model.arrays import Vector3
from legged_model.errors import InputError, listed
from legged_model.kinematics.imu_frame import place_imu
from legged_model.robot import Robot

IMU, JOINTS = "sensor_msgs/msg/Imu", "sensor_msgs/msg/JointState"
DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"
STATE = "legged_msgs/msg/BalanceState"
MOST_NAMES = 1000  # of diagnostics and joints that are remembered


def sensor_topics(bag: Bag, imu: str | None, joints: str | None) -> tuple[str, str]:
    """Of the IMU and of the joints: those given, or else the obvious ones."""
    imu = bag.choose(IMU, "imu/data", imu, "--imu-topic")
    joints = joints or bag.beside(imu, JOINTS, "joint_states")
    return imu, bag.choose(JOINTS, "joint_states", joints, "--joints-topic")


class BagLog:
    """See `Log`."""

    def __init__(self, bag: Bag, robot: str | None, imu: str | None, joints: str | None) -> None:
        self.path, self.notes, self.progress = bag.path, bag.notes, 0.0
        self._bag = bag
        self._imu, self._joints = sensor_topics(bag, imu, joints)
        self.robot = self._with_imu_placed(bag.robot(robot, self._joints))
        self._contacts = bag.beside(self._joints, "legged_msgs/msg/FootContacts", "foot_contacts")
        self._states = bag.beside(self._joints, STATE, "balance/state")
        self._diagnostics = bag.beside(self._joints, DIAGNOSTICS, "diagnostics")
        self._levels: dict[str, int] = {}

    def entries(self) -> Iterator[Entry]:
        bag, merger = self._bag, SensorMerger(self.robot, SHORTEST_TICK)
        topics = (self._imu, self._joints, self._contacts, self._states, self._diagnostics)
        start, duration = bag.reader.start_time, max(bag.reader.duration, 1)
        unheard, origin, torques = set(self.robot.joint_names), None, Torques(self.robot)
        for connection, received, data in bag.packed(topics):
            self.progress = min((received - start) / duration, 1.0)
            topic, message = connection.topic, bag.unpack(connection, data)
            # Some drivers do not stamp their messages.
            time = _seconds(message.header.stamp) or received * 1e-9
            if topic == self._imu:
                gyro, force = _xyz(message.angular_velocity), _xyz(message.linear_acceleration)
                merger.add_imu(time, gyro, force)
            elif topic == self._joints:
                if sensors := merger.take(hurry=True):  # its half from the IMU never came
                    yield torques.beside(sensors)
                merger.add_joints(time, message.name, message.position, message.velocity)
                torques.add(time, message.name, message.effort)
                unheard.difference_update(message.name)
            elif topic == self._contacts:
                merger.add_contacts(message.name, message.contacts.tolist())
            elif topic == self._diagnostics:
                yield from self._remarks(message)
            else:
                if origin not in (None, _seconds(message.origin_stamp)):
                    yield Restart()
                origin = _seconds(message.origin_stamp)
            if merger.hears_imu and (sensors := merger.take()):
                yield torques.beside(sensors)
        self._check_joints(unheard)

    def _check_joints(self, unheard: set[str]) -> None:
        if needed := [name for leg in self.robot.legs for name in leg.joints if name in unheard]:
            raise InputError(
                f"{self._joints} in {self.path} lacks the {listed('joint', needed[:6])}; "
                "check --robot, or choose another topic with --joints-topic"
            )
        if unheard:
            self.notes.append(
                f"Taken to rest at the stance: the {listed('joint', sorted(unheard))}."
            )

    def _remarks(self, message: Any) -> Iterator[Remark]:
        for status in message.status:
            if status.level > self._levels.get(status.name, 0):
                yield Remark(f"{status.name}: {status.message}"[:300])
            if status.name in self._levels or len(self._levels) < MOST_NAMES:
                self._levels[status.name] = status.level

    def _with_imu_placed(self, robot: Robot) -> Robot:
        """The messages' frame says where the IMU is, which a URDF with several does not."""
        placed = place_imu(robot, self._bag.first(self._imu).header.frame_id)
        if placed.moves:
            raise InputError(
                f"the IMU of {self._imu} is on {placed.robot.imu_link}, which a joint moves; "
                "choose one on the trunk with --imu-topic"
            )
        if placed.warning:
            self.notes.append(f"{placed.warning[0].upper()}{placed.warning[1:]}.")
        return placed.robot


def _seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def _xyz(vector: Any) -> Vector3:
    return np.array([vector.x, vector.y, vector.z])
