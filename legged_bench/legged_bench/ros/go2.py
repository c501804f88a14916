"""An emulated Go2 on DDS. As the real one does, it ignores a command whose CRC is wrong."""

import json
import struct
import time

import numpy as np
import rclpy
from rclpy.signals import SignalHandlerOptions
from unitree_api.msg import Request, Response
from unitree_go.msg import LowCmd, LowState

from legged_bench.devices.body import STEP, Body
from legged_drivers.unitree.packets import COMMANDS, STATES, Packet
from legged_ros.node import SENSOR, BaseNode, Executor

MOTORS = [f"{leg}_{j}_joint" for leg in ("FR", "FL", "RR", "RL") for j in ("hip", "thigh", "calf")]
BUTTONS = {"START": 0x0004, "SELECT": 0x0008, "B": 0x0200}


class Go2:
    """It starts with the maker's controller active, which here moves nothing."""

    def __init__(self, body: Body) -> None:
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self._body, self._fault, self._maker, self._sent_at = body, "", "normal", 0.0
        self._motors = [MOTORS.index(name) for name in body.robot.joint_names]
        self._state, self._command = Packet(STATES["unitree_go"]), Packet(COMMANDS["unitree_go"])
        node, self._executor = BaseNode("go2"), Executor()
        self._states = node.create_publisher(LowState, "/lowstate", 1)
        self._responses = node.create_publisher(Response, "/api/motion_switcher/response", 10)
        node.listen(LowCmd, "/lowcmd", self._on_command, SENSOR, raw=True)
        node.listen(Request, "/api/motion_switcher/request", self._on_request, SENSOR)
        self._executor.add_node(node)

    def serve(self, seconds: float) -> None:
        """Send a state if one is due, and take what comes first within this time."""
        if time.monotonic() > self._sent_at + 0.75 * STEP and self._fault != "cable":
            self._sent_at = time.monotonic()
            self._states.publish(self._packed_state())
        self._executor.spin_once(timeout_sec=max(seconds, 1e-5))

    def set_fault(self, fault: str) -> None:
        """Or a button of the remote, or `stick`, which pushes the left one forward."""
        self._fault = fault

    def close(self) -> None:
        rclpy.try_shutdown()

    def _packed_state(self) -> bytes:
        body, state, fault = self._body, self._state.fields, self._fault
        motors = state["motor_state"]
        motors["q"][self._motors], motors["dq"][self._motors] = body.angles, body.speeds
        motors["temperature"], motors["temperature"][4] = 35, 90 if fault == "hot" else 35
        state["imu_state"]["gyroscope"], state["imu_state"]["accelerometer"] = body.chip_sample()
        state["tick"], state["power_v"] = state["tick"] + 2, 28.8
        remote = struct.pack("<2xH16xf16x", BUTTONS.get(fault, 0), fault == "stick")
        state["wireless_remote"] = np.frombuffer(remote, np.uint8)
        packed = self._state.pack()
        return packed[:100] + bytes(20) + packed[120:] if fault == "corrupt" else packed

    def _on_command(self, message: bytes) -> None:
        self._command.unpack(message)
        command = self._command.fields
        motors = command["motor_cmd"][self._motors]
        is_sound = command["crc"] == self._command.crc and command["head"].tobytes() == b"\xfe\xef"
        if is_sound and (motors["mode"] == 1).all() and self._fault != "cable":
            self._body.set_rows(
                np.array([motors[k] for k in ("q", "dq", "tau", "kp", "kd")], float)
            )
            if self._maker:  # any command would fight it
                self._body.driven_at = time.monotonic()

    def _on_request(self, request: Request) -> None:
        if request.header.identity.api_id == 1003:
            self._maker = ""
        response = Response(data=json.dumps({"form": "0", "name": self._maker}))
        response.header.identity = request.header.identity
        self._responses.publish(response)
