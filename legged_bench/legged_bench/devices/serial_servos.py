"""Dynamixel and Feetech servos on a pseudo-terminal."""

import math
import os
import struct
import termios
import time
import tty
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from legged_bench.devices.body import Body

COUNT = math.tau / 4096  # rad
PING, READ, WRITE, SYNC_READ, SYNC_WRITE = 0x01, 0x02, 0x03, 0x82, 0x83


class Servo:
    """One servo's registers, and its faults."""

    def __init__(self, joint: int, registers: bytearray) -> None:
        self.joint, self.registers = joint, registers
        self.heat, self.flags, self.silent, self.garbles = 35, 0, False, False


class Line(ABC):
    """`port` becomes a link to the terminal. Servos that share an id answer over each other."""

    word: str  # the format of an address or a size in a packet
    id_at: int  # the registers
    torque_at: int

    def __init__(self, body: Body, port: Path) -> None:
        self._body, self._port, self._heard = body, port, b""
        self.servos = {
            name: Servo(body.robot.joint_names.index(name), self._factory_registers())
            for name in body.robot.wiring.ids
        }
        for name, servo in self.servos.items():
            servo.registers[self.id_at] = body.robot.wiring.ids[name]
        self.speed = getattr(termios, f"B{body.robot.wiring.bus.baud}")
        self.answers, self.free_at, self.byte_time = b"", 0.0, 0.0  # the last is in seconds
        self.plug_in()

    def plug_in(self) -> None:
        self.fd, self._terminal = os.openpty()
        tty.setraw(self._terminal)
        self._port.unlink(missing_ok=True)
        self._port.symlink_to(os.ttyname(self._terminal))

    def unplug(self) -> None:
        self._port.unlink(missing_ok=True)
        if self.fd >= 0:
            os.close(self.fd)
            os.close(self._terminal)
        self.fd, self.answers = -1, b""

    def serve(self) -> None:
        """Call it when `fd` can be read."""
        self._heard += os.read(self.fd, 4096)
        if termios.tcgetattr(self.fd)[4] != self.speed:
            self._heard = b""
        for servo_id, instruction, data in self._packets():
            came, answer = time.monotonic(), self._obey(servo_id, instruction, data)
            size = len(data) + 10 + len(answer)
            self.free_at = max(self.free_at, came) + size * self.byte_time
            self.answers += answer

    def deliver(self) -> None:
        """Pass on the answers, once the line would have carried them."""
        if self.answers and self.fd >= 0 and time.monotonic() >= self.free_at:
            self.answers = self.answers[os.write(self.fd, self.answers) :]

    def _obey(self, servo_id: int, instruction: int, data: bytes) -> bytes:
        word = struct.calcsize(self.word)
        if instruction == PING:
            return self._answer(servo_id, 0, 0)
        if instruction == WRITE:
            self._store(servo_id, int.from_bytes(data[:word], "little"), data[word:])
            return self._answer(servo_id, 0, 0)
        (address, size), rest = struct.unpack_from(f"<2{self.word}", data), data[2 * word :]
        answers = b""
        for at in range(0, len(rest), size + 1) if instruction == SYNC_WRITE else ():
            self._store(rest[at], address, rest[at + 1 : at + 1 + size])
        for each in {READ: [servo_id], SYNC_READ: rest}.get(instruction, ()):
            if not (answer := self._answer(each, address, size)):
                break  # the next waits for this one for ever
            answers += answer
        return answers

    def _with_id(self, servo_id: int) -> list[Servo]:
        found = (servo for servo in self.servos.values() if not servo.silent)
        return [servo for servo in found if servo.registers[self.id_at] == servo_id]

    def _answer(self, servo_id: int, address: int, size: int) -> bytes:
        if not (servos := self._with_id(servo_id)):
            return b""
        servo, body = servos[0], self._body
        self._measure(
            servo, round(2048 + body.angles[servo.joint] / COUNT), body.speeds[servo.joint]
        )
        packet = bytearray(self._status(servo, bytes(servo.registers[address : address + size])))
        packet[-1] ^= 0x5A * (servo.garbles or len(servos) > 1)
        return bytes(packet)

    def _store(self, servo_id: int, address: int, data: bytes) -> None:
        for servo in self._with_id(servo_id):
            servo.registers[address : address + len(data)] = data
            goal = self._goal(servo, range(address, address + len(data)))
            is_on = servo.registers[self.torque_at]
            self._body.set_target(servo.joint, (goal - 2048) * COUNT if is_on else math.nan)

    @abstractmethod
    def _factory_registers(self) -> bytearray: ...

    @abstractmethod
    def _packets(self) -> Iterator[tuple[int, int, bytes]]:
        """The id, the instruction and the data of each sound packet that has come."""

    @abstractmethod
    def _status(self, servo: Servo, data: bytes) -> bytes: ...

    @abstractmethod
    def _measure(self, servo: Servo, count: int, speed: float) -> None: ...

    @abstractmethod
    def _goal(self, servo: Servo, written: range) -> int: ...


def _crc_table() -> list[int]:
    table = []
    for crc in range(0, 1 << 16, 1 << 8):
        for _ in range(8):
            crc = (crc << 1 ^ 0x8005 * (crc >> 15)) & 0xFFFF
        table.append(crc)
    return table


class DynamixelLine(Line):
    """XL430s, in Protocol 2.0. Each starts with a goal of zero, far from where it is."""

    word, id_at, torque_at = "H", 7, 64
    HEADER, TABLE = b"\xff\xff\xfd\x00", _crc_table()

    def _factory_registers(self) -> bytearray:
        registers = bytearray(256)
        struct.pack_into("<H7xBxB19xB16xii", registers, 0, 1060, 250, 3, 72, 4095, 0)
        return registers

    def _packets(self) -> Iterator[tuple[int, int, bytes]]:
        while (start := self._heard.find(self.HEADER)) >= 0 and len(self._heard) >= start + 7:
            end = start + 7 + int.from_bytes(self._heard[start + 5 : start + 7], "little")
            if len(self._heard) < end:
                return
            packet, self._heard = self._heard[start:end], self._heard[end:]
            if self._crc(packet[:-2]) == packet[-2:]:
                yield packet[4], packet[7], packet[8:-2]

    def _status(self, servo: Servo, data: bytes) -> bytes:
        data = data.replace(b"\xff\xff\xfd", b"\xff\xff\xfd\xfd")
        fields = (servo.registers[7], len(data) + 4, 0x55, 0x80 * bool(servo.flags))
        packet = self.HEADER + struct.pack("<BHBB", *fields) + data
        return packet + self._crc(packet)

    def _measure(self, servo: Servo, count: int, speed: float) -> None:
        servo.registers[70] = servo.flags
        values = (round(speed / 0.02398), count, 120, servo.heat)
        struct.pack_into("<ii8xHB", servo.registers, 128, *values)

    def _goal(self, servo: Servo, written: range) -> int:
        return int.from_bytes(servo.registers[116:120], "little")

    def _crc(self, data: bytes) -> bytes:
        crc, table = 0, self.TABLE
        for byte in data:
            crc = (crc << 8 & 0xFFFF) ^ table[crc >> 8 ^ byte]
        return crc.to_bytes(2, "little")


class FeetechLine(Line):
    """STS3215s. A goal turns the torque on."""

    word, id_at, torque_at = "B", 5, 40

    def _factory_registers(self) -> bytearray:
        registers = bytearray(128)
        struct.pack_into("<3xH4xHHB", registers, 0, 777, 0, 4095, 70)
        return registers

    def _packets(self) -> Iterator[tuple[int, int, bytes]]:
        while (start := self._heard.find(b"\xff\xff")) >= 0 and len(self._heard) >= start + 4:
            if len(self._heard) < (end := start + 4 + self._heard[start + 3]):
                return
            packet, self._heard = self._heard[start + 2 : end], self._heard[end:]
            if sum(packet) & 0xFF == 0xFF:
                yield packet[0], packet[2], packet[3:-1]

    def _status(self, servo: Servo, data: bytes) -> bytes:
        packet = bytes([servo.registers[5], len(data) + 2, servo.flags]) + data
        return b"\xff\xff" + packet + bytes([~sum(packet) & 0xFF])

    def _measure(self, servo: Servo, count: int, speed: float) -> None:
        steps = 50 * round(abs(speed) / COUNT / 50) | 0x8000 * int(speed < 0)
        struct.pack_into("<HH2xBB", servo.registers, 56, count % 4096, steps, 74, servo.heat)

    def _goal(self, servo: Servo, written: range) -> int:
        servo.registers[self.torque_at] |= 42 in written
        return int.from_bytes(servo.registers[42:44], "little")
