"""All the emulated devices of a robot with position servos, and the faults that they can have."""

import select
import time
from pathlib import Path

from legged_bench.devices.body import Body
from legged_bench.devices.i2c_chips import I2cBus, Pca9685
from legged_bench.devices.serial_servos import DynamixelLine, FeetechLine

LINES = {"dynamixel": DynamixelLine, "feetech": FeetechLine}
SERIAL_PORT, I2C_PORT = "ttyUSB0", "i2c-77"
VICTIM = 4  # the place among the servos of the one that has a fault


class HobbyDevices:
    """Its ports are in `folder`."""

    def __init__(self, kind: str, body: Body, folder: Path) -> None:
        self.line = LINES[kind](body, folder / SERIAL_PORT) if kind in LINES else None
        self.i2c = I2cBus(body, folder / I2C_PORT)

    def serve(self, seconds: float) -> None:
        """Answer what has come, or what comes first within this time."""
        ends = {self.i2c.socket.fileno(): self.i2c.serve}
        if self.line and self.line.fd >= 0:
            ends[self.line.fd] = self.line.serve
        if self.line and self.line.answers:
            seconds = min(seconds, max(self.line.free_at - time.monotonic(), 0.0))
        for ready in select.select(list(ends), [], [], seconds)[0]:
            ends[ready]()
        if self.line:
            self.line.deliver()

    def set_fault(self, fault: str) -> None:
        """One that is not named here mends all others."""
        chips, line = self.i2c.chips, self.line
        boards = {address for address, chip in chips.items() if isinstance(chip, Pca9685)}
        self.i2c.silent = {"cable": boards, "IMU silent": set(chips) - boards}.get(fault, set())
        for address in boards if fault == "power dip" else ():
            chips[address].power_on()
        if line is None:
            return
        if fault == "cable":
            line.unplug()
        elif line.fd < 0:
            line.plug_in()
        for place, servo in enumerate(line.servos.values()):
            own = fault if place == VICTIM else ""
            servo.silent = own == "servo silent" or fault == "no power"
            servo.garbles = own == "servo corrupt" or fault == "corrupt"
            servo.heat, servo.flags = 68 if own == "hot" else 35, 0x20 * (own == "overload")

    def close(self) -> None:
        self.i2c.socket.close()
        if self.line:
            self.line.unplug()
