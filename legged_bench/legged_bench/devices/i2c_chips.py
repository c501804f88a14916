"""A PCA9685 and three IMUs, register by register, behind a socket that stands in for I²C."""

import contextlib
import math
import socket
import struct
from pathlib import Path

import numpy as np

from legged_bench.devices.body import Body

DEGREE, STANDARD_GRAVITY = math.pi / 180, 9.80665


class Chip:
    """Banks of registers, and a pointer that moves on by itself."""

    def __init__(self, body: Body) -> None:
        self.body, self.pointer = body, 0
        self.power_on()

    def power_on(self) -> None:
        self.banks, self.bank = [bytearray(256) for _ in range(4)], 0

    def transfer(self, data: bytes, size: int) -> bytes:
        """A write, whose first byte is the register, and then a read."""
        self.pointer = data[0] if data else self.pointer
        for offset, value in enumerate(data[1:]):
            self.store(self.pointer + offset, value)
        if size:
            self.measure()
        return bytes(self.banks[self.bank][self.pointer : self.pointer + size])

    def store(self, register: int, value: int) -> None:
        self.banks[self.bank][register] = value

    def measure(self) -> None:
        """Bring the registers of its sensors up to date."""

    def counts(self, per_g: float, per_degree: float) -> list[int]:
        """The accelerometer's, then the gyro's."""
        spin, force = self.body.chip_sample()
        values = np.concatenate((force / STANDARD_GRAVITY * per_g, spin / DEGREE * per_degree))
        return list(np.clip(np.round(values), -32768, 32767).astype(int))


class Pca9685(Chip):
    """`first` is the number of its first channel among the robot's."""

    def __init__(self, body: Body, first: int) -> None:
        wiring, names = body.robot.wiring, body.robot.joint_names
        self._servos = {s.channel - first: (names.index(n), s) for n, s in wiring.pwm.items()}
        super().__init__(body)

    def power_on(self) -> None:
        super().power_on()
        registers = self.banks[0]
        registers[0], registers[0xFE], registers[9:70:4] = 0x11, 0x1E, b"\x10" * 16
        for channel in range(16):
            self._output(channel)

    def transfer(self, data: bytes, size: int) -> bytes:
        if len(data) > 2 and not self.banks[0][0] & 0x20:  # no auto-increment: the last byte wins
            data = data[:1] + data[-1:]
        answer = super().transfer(data, size)
        if len(data) > 1:
            self._output((data[0] - 6) // 4)
        return answer

    def store(self, register: int, value: int) -> None:
        if register != 0xFE or self.banks[0][0] & 0x10:  # the prescaler takes it only in sleep
            super().store(register, value)

    def _output(self, channel: int) -> None:
        if 0 <= channel < 16 and channel in self._servos:
            (joint, servo), registers = self._servos[channel], self.banks[0]
            begins, ends = struct.unpack_from("<HH", registers, 6 + 4 * channel)
            pulse = (ends - begins) * (registers[0xFE] + 1) / 25  # µs
            share = (pulse - servo.min_pulse_us) / (servo.max_pulse_us - servo.min_pulse_us)
            is_off = ends & 0x1000 or registers[0] & 0x10
            self.body.set_target(joint, math.nan if is_off else (share - 0.5) * servo.travel)


class Mpu6050(Chip):
    """It sleeps after power-on."""

    def power_on(self) -> None:
        super().power_on()
        self.banks[0][0x75], self.banks[0][0x6B] = 0x68, 0x40

    def store(self, register: int, value: int) -> None:
        super().store(register, value)
        if register == 0x6B and value & 0x80:
            self.power_on()

    def measure(self) -> None:
        registers = self.banks[0]
        if not registers[0x6B] & 0x40:
            counts = self.counts(
                16384 >> (registers[0x1C] >> 3 & 3), 131 / 2 ** (registers[0x1B] >> 3 & 3)
            )
            struct.pack_into(">3h2x3h", registers, 0x3B, *counts)


class Icm20948(Chip):
    """Its samples are in bank 0, and its ranges in bank 2."""

    def power_on(self) -> None:
        super().power_on()
        self.banks[0][0x00], self.banks[0][0x06] = 0xEA, 0x41
        self.banks[0][0x17] = 0x40  # the transfer to its magnetometer is done

    def store(self, register: int, value: int) -> None:
        super().store(register, value)
        if register == 0x7F:
            self.bank = value >> 4
        elif (self.bank, register) == (0, 0x06) and value & 0x80:
            self.power_on()

    def measure(self) -> None:
        ranges = self.banks[2]
        if not self.banks[0][0x06] & 0x40:
            counts = self.counts(
                16384 >> (ranges[0x14] >> 1 & 3), 131 / 2 ** (ranges[0x01] >> 1 & 3)
            )
            struct.pack_into(">6h", self.banks[0], 0x2D, *counts)


class Bno055(Chip):
    """It measures in any mode but that of configuration."""

    def power_on(self) -> None:
        super().power_on()
        self.banks[0][0x00] = 0xA0

    def store(self, register: int, value: int) -> None:
        super().store(register, value)
        if register == 0x07:
            self.bank = value

    def measure(self) -> None:
        if self.banks[0][0x3D]:
            struct.pack_into(
                "<3h6x3h", self.banks[0], 0x08, *self.counts(100 * STANDARD_GRAVITY, 16)
            )


IMUS = {"mpu6050": (Mpu6050, 0x68), "icm20948": (Icm20948, 0x69), "bno055": (Bno055, 0x28)}


class I2cBus:
    """The robot's chips, by address. `i2c_adapter` is the other end of its socket."""

    def __init__(self, body: Body, port: Path) -> None:
        wiring = body.robot.wiring
        boards = {servo.channel // 16 for servo in wiring.pwm.values()}
        self.chips: dict[int, Chip] = {
            wiring.bus.address + n: Pca9685(body, 16 * n) for n in boards
        }
        if wiring.imu.chip:
            kind, address = IMUS[wiring.imu.chip]
            self.chips[wiring.imu.address or address] = kind(body)
        self.silent: set[int] = set()
        port.touch()
        port.with_suffix(".socket").unlink(missing_ok=True)
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(str(port.with_suffix(".socket")))

    def serve(self) -> None:
        """Call it when `socket` can be read. The first byte of an answer is the acknowledgement."""
        request, sender = self.socket.recvfrom(256)
        chip = None if request[0] in self.silent else self.chips.get(request[0])
        answer = b"\x01" + chip.transfer(request[2:], request[1]) if chip else b"\x00"
        with contextlib.suppress(OSError):  # the sender was killed
            self.socket.sendto(answer, sender)
