"""Feetech's STS and SMS series, such as the STS3215."""

import struct
from collections.abc import Sequence

import scservo_sdk as sdk

from legged_drivers.bus import BusError
from legged_drivers.servos.chain import COUNT, COUNTS, Block, Reply, ServoChain, Setup

SCS_SERIES = 5  # in the model's low byte; they have another table, and swap their bytes
POSITION_MODE = 0
SIGN_BIT = 15
ERRORS = {0x01: "voltage", 0x02: "encoder", 0x04: "overheating", 0x08: "current", 0x20: "overload"}


class Feetech(ServoChain):
    """Through Feetech's own SDK."""

    bauds = (1_000_000, 500_000, 115_200, 250_000, 57_600)
    overhead = 6
    eeprom, torque, goal = Block(0, 34), Block(40, 1), Block(42, 2)
    motion, status = Block(56, 4), Block(56, 8)

    def __init__(self, port: str, baud: int) -> None:
        super().__init__(port, baud)
        self._packets = sdk.sms_sts(self.port)

    def request(self, ids: Sequence[int], block: Block) -> None:
        if len(ids) == 1:
            self._packets.readTx(ids[0], *block)
        else:
            self._packets.syncReadTx(*block, ids, len(ids))

    def receive(self) -> Reply | bool:
        packet, result = self._packets.rxPacket()
        if result != sdk.COMM_SUCCESS:
            return bool(result == sdk.COMM_RX_CORRUPT)
        return Reply(packet[2], packet[4], bytes(packet[5 : 3 + packet[3]]))

    def send(self, block: Block, packed: list[int]) -> None:
        most = (sdk.TXPACKET_MAX_LEN - 8) // (block.size + 1) * (block.size + 1)
        for part in (packed[i : i + most] for i in range(0, len(packed), most)):
            self._packets.syncWriteTxOnly(*block, part, len(part))

    def decode_setup(self, servo: int, data: bytes) -> Setup:
        series, lowest, highest, heat, mode = struct.unpack("<3xB5xHHB19xB", data)
        if series == SCS_SERIES:
            raise BusError(f"servo {servo} is of the SCS series; only STS and SMS are driven")
        if mode != POSITION_MODE:
            raise BusError(
                f"servo {servo} is in mode {mode}, as a wheel is; set it to {POSITION_MODE}, "
                "position control, with Feetech's tool"
            )
        return Setup(lowest, highest, heat)

    def decode_motion(self, data: bytes) -> tuple[int, float]:
        count, speed = struct.unpack_from("<HH", data)
        signed = self._packets.scs_tohost
        return signed(count, SIGN_BIT) % COUNTS, signed(speed, SIGN_BIT) * COUNT

    def decode_status(self, data: bytes) -> tuple[float, float]:
        return data[7], data[6] / 10

    def flags(self, reply: Reply) -> list[str]:
        return [name for bit, name in ERRORS.items() if reply.error & bit]

    def unramped(self, count: int) -> tuple[Block, bytes]:
        return Block(41, 7), struct.pack("<BHHH", 0, count, 0, 0)  # acceleration, time, speed
