"""ROBOTIS's X series, and its MX series with Protocol 2.0, which share one control table."""

import math
import struct
import time
from collections.abc import Sequence

import dynamixel_sdk as sdk

from legged_drivers.bus import BusError
from legged_drivers.servos.chain import COUNTS, Block, Reply, ServoChain, Setup

MX_MODELS, X_MODELS = (30, 311, 321), range(1000, 2000)
POSITION_MODE = 3
RETURN_DELAY = Block(9, 1)
ALERT_CAUSE = Block(63, 8)  # from Shutdown to Hardware Error Status
ALERT_PERIOD = 0.5  # s between readings of that; an alert lasts until the power goes
SPEED_UNIT = 0.229 * 0.10472  # rad/s
ALERT = 0x80
ERRORS = {0x01: "voltage", 0x04: "overheating", 0x08: "encoder", 0x10: "shock", 0x20: "overload"}


class Dynamixel(ServoChain):
    """Through the DYNAMIXEL SDK."""

    bauds = (1_000_000, 57_600, 2_000_000, 3_000_000, 4_000_000, 115_200)
    overhead = 11
    eeprom, torque, goal = Block(0, 56), Block(64, 1), Block(116, 4)
    motion, status = Block(128, 8), Block(128, 19)

    def __init__(self, port: str, baud: int) -> None:
        super().__init__(port, baud)
        self._packets = sdk.PacketHandler(2.0)
        self._alerts: dict[int, tuple[float, list[str]]] = {}

    def request(self, ids: Sequence[int], block: Block) -> None:
        if len(ids) == 1:
            self._packets.readTx(self.port, ids[0], *block)
        else:
            self._packets.syncReadTx(self.port, *block, ids, len(ids), False)

    def receive(self) -> Reply | bool:
        packet, result = self._packets.rxPacket(self.port, False)
        if result != sdk.COMM_SUCCESS:
            return bool(result == sdk.COMM_RX_CORRUPT)
        return Reply(packet[4], packet[8], bytes(packet[9 : 5 + packet[5]]))

    def send(self, block: Block, packed: list[int]) -> None:
        self._packets.syncWriteTxOnly(self.port, *block, packed, len(packed))

    def decode_setup(self, servo: int, data: bytes) -> Setup:
        model, delay, mode, heat, highest, lowest = struct.unpack("<H7xBxB19xB16xii", data)
        if model not in MX_MODELS and model not in X_MODELS:
            raise BusError(f"servo {servo} is model {model}; only the X and MX series are driven")
        if mode != POSITION_MODE:
            raise BusError(
                f"servo {servo} is in Operating Mode {mode}; set it to {POSITION_MODE}, "
                "position control, with DYNAMIXEL Wizard"
            )
        if delay:  # as sold, each waits 0.5 ms before it answers
            self.write(RETURN_DELAY, {servo: 0})
        return Setup(lowest, highest, heat)

    def decode_motion(self, data: bytes) -> tuple[int, float]:
        speed, count = struct.unpack_from("<ii", data)
        return count % COUNTS, speed * SPEED_UNIT  # a limp servo counts whole turns too

    def decode_status(self, data: bytes) -> tuple[float, float]:
        decivolts, heat = struct.unpack_from("<HB", data, 16)
        return heat, decivolts / 10

    def flags(self, reply: Reply) -> list[str]:
        if not reply.error & ALERT:
            self._alerts.pop(reply.id, None)
            return []
        asked_at, flags = self._alerts.get(reply.id, (-math.inf, []))
        is_due = time.monotonic() > asked_at + ALERT_PERIOD
        if is_due and (status := self.read([reply.id], ALERT_CAUSE).get(reply.id)):
            shutdown, bits = status.data[0], status.data[-1]
            flags = [name for bit, name in ERRORS.items() if bits & bit] or ["hardware error"]
            flags += ["shut down until it is switched off and on"] * bool(bits & shutdown)
            self._alerts[reply.id] = (time.monotonic(), flags)
        return flags

    def unramped(self, count: int) -> tuple[Block, bytes]:
        return Block(108, 12), struct.pack("<iii", 0, 0, count)  # Profile Acceleration, Velocity

    def why_silent(self, servo: int) -> str:
        with self.port.exchange():
            if sdk.PacketHandler(1.0).ping(self.port, servo)[1] != sdk.COMM_SUCCESS:
                return ""
        return (
            "it speaks Protocol 1.0, which has no synchronous read. An MX servo can be given "
            "the 2.0 firmware; an AX servo can't"
        )
