"""Unitree's robots. Their DDS topics `rt/lowstate` and `rt/lowcmd` are ROS 2 topics as they are."""

import importlib
import math
import time
from collections import deque
from collections.abc import Callable, Mapping

import numpy as np

from legged_drivers.bus import Bus, Health, Reading
from legged_drivers.ros.motion_switcher import MotionSwitcher
from legged_drivers.unitree.health import PERIOD, MotorWatch
from legged_drivers.unitree.models import SERVO_MODE, STRONG_SERVO_MODE, model_of
from legged_drivers.unitree.packets import COMMANDS, STATES, Packet
from legged_drivers.unitree.remote import RemoteState, remote_state
from legged_model.arrays import Array
from legged_model.robot import Robot
from legged_ros.node import NEWEST, SENSOR, BaseNode

GO_HEAD, LOW_LEVEL = (0xFE, 0xEF), 0xFF
SPARE_DAMPING = 1.0  # N m s/rad, for a motor that the description has no joint for
RIVAL_MEMORY = 0.5  # s for which another's command counts
FIELDS = ("q", "dq", "tau", "kp", "kd")


class UnitreeBus(Bus):
    """`on_state` is called for each LowState, so that no reading waits for a timer."""

    takes_torque = True
    silence = "no LowState comes on /lowstate; check the robot's cable, and ROS_DOMAIN_ID"

    def __init__(self, node: BaseNode, robot: Robot, on_state: Callable[[], None]) -> None:
        self._node, self._on_state, model = node, on_state, model_of(robot)
        motors = {n: i for n in robot.joint_names if (i := model.motor_of(n)) is not None}
        self.names, self._motors = tuple(motors), np.array(list(motors.values()))
        self.labels = tuple(f"motor {index}" for index in motors.values())
        self.imu_link = model.imu_link if robot.model.existBodyName(model.imu_link) else ""
        self._state, self._command = Packet(STATES[model.package]), Packet(COMMANDS[model.package])
        self._is_go = model.package == "unitree_go"
        if self._is_go:
            self._command.fields["head"], self._command.fields["level_flag"] = GO_HEAD, LOW_LEVEL
        every = self._command.fields["motor_cmd"]
        every["mode"], every["kd"][: len(model.motors)] = SERVO_MODE, SPARE_DAMPING
        every["mode"][: model.strong] = STRONG_SERVO_MODE

        self._heard: deque[bytes] = deque(maxlen=16)
        self._imu_at = self._state.offset("imu_state", "gyroscope")
        self._has_crc, self._tick = False, 0
        self._positions = np.zeros(len(self.names))
        self._health: dict[str, Health] = {}
        self._health_at = self._rival_at = self._sent_at = -math.inf
        self._watch = MotorWatch(len(self.names))
        self._sent: deque[bytes] = deque(maxlen=250)  # a second of our own commands
        self.remote = RemoteState()
        messages = importlib.import_module(f"{model.package}.msg")
        self._switcher = MotionSwitcher(node)
        self._publisher = node.create_publisher(messages.LowCmd, "/lowcmd", 1)
        node.listen(messages.LowState, "/lowstate", self._hear_state, SENSOR, raw=True)
        node.listen(messages.LowCmd, "/lowcmd", self._hear_command, NEWEST, raw=True)

    def read(self) -> Reading:
        heard = list(self._heard)
        self._heard.clear()
        if not heard:
            self.remote = RemoteState(self.remote.held)
            return Reading()
        if not self._is_sound(heard[-1]):
            return Reading(corrupt=1)
        state = self._state.fields
        tick, self._tick = self._tick, int(state["tick"])
        if tick and tick == self._tick:  # a repeat; Unitree's simulator leaves it at zero
            return Reading()
        motors = state["motor_state"].take(self._motors)
        self._positions = motors["q"].astype(float)
        self.remote = remote_state(state["wireless_remote"].tobytes())
        if (now := time.monotonic()) > self._health_at + PERIOD:
            found = self._watch.look(state, motors, now < self._sent_at + RIVAL_MEMORY)
            self._health_at, self._health = now, dict(zip(self.names, found))
        # The mean of all since the last reading, as footfalls shake it faster than that.
        samples = [each for each in heard[:-1] if self._state.fits(each)] + heard[-1:]
        block = b"".join(each[self._imu_at : self._imu_at + 24] for each in samples)
        imu = np.frombuffer(block, "<f4").reshape(-1, 6).sum(axis=0, dtype=float) / len(samples)
        return Reading(self._positions, motors["dq"], motors["tau_est"], imu)

    def engage(self) -> Array:
        return self._positions

    def write(self, rows: Array) -> None:
        command = self._command.fields
        for field, row in zip(FIELDS, rows):
            command["motor_cmd"][field][self._motors] = row
        if not self._is_go:  # `mode_pr` stays 0: ankles are pitch and roll, as in the URDF
            command["mode_machine"] = self._state.fields["mode_machine"]
        self._sent.appendleft(self._command.pack())
        self._sent_at = time.monotonic()
        self._publisher.publish(self._sent[0])

    def health(self) -> Mapping[str, Health]:
        return self._health

    def obstacle(self) -> str:
        if refusal := self._switcher.obstacle():
            return refusal
        if time.monotonic() < self._rival_at + RIVAL_MEMORY:
            return f"another program sends commands on /lowcmd; end it. {self._switcher.how}"
        return ""

    def is_ours(self) -> bool:
        return self._switcher.is_released

    def _hear_state(self, message: bytes) -> None:
        self._switcher.hears_robot()
        self._heard.append(message)
        self._on_state()

    def _hear_command(self, message: bytes) -> None:
        if not any(map(message.startswith, self._sent)):
            self._rival_at = time.monotonic()

    def _is_sound(self, message: bytes) -> bool:
        """Not every robot fills in the CRC of its state, so it counts once it has been right."""
        state = self._state
        if not state.fits(message):
            return False
        state.unpack(message)
        matches = state.crc == int(state.fields["crc"])
        self._has_crc |= matches
        return matches or not self._has_crc
