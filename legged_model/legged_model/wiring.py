"""How a real robot's motors and IMU are connected, as its settings file states it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Triple = tuple[float, float, float]
I2C_PORT = "/dev/i2c-1"  # a Raspberry Pi's pins 3 and 5
ZERO: Triple = (0.0, 0.0, 0.0)


class PwmServo(NamedTuple):
    """The pulse halfway between the two is the servo angle zero."""

    channel: int  # from 16 on, of the board at the next address
    min_pulse_us: float = 500.0
    max_pulse_us: float = 2500.0
    travel: float = math.pi  # rad between those two pulses


@dataclass(frozen=True)
class BusWiring:
    """The section `bus`."""

    port: str | None = None
    baud: int = 1_000_000
    address: int = 0x40  # of the first PCA9685
    oscillator: float = 25e6  # Hz, of a PCA9685


@dataclass(frozen=True)
class ImuWiring:
    """The section `imu`. The biases are in the chip's own axes."""

    chip: str | None = None  # None for no IMU on I²C
    port: str = I2C_PORT
    address: int | None = None  # None is the chip's usual one
    rpy: Triple = ZERO  # rad: the chip's axes in `imu_link`, as in a URDF's <origin>
    gyro_bias: Triple = ZERO  # rad/s
    accelerometer_bias: Triple = ZERO  # m/s²


@dataclass(frozen=True)
class Wiring:
    """What a driver needs to know beyond the description. The mappings are by joint."""

    bus: BusWiring = BusWiring()
    imu: ImuWiring = ImuWiring()
    ids: Mapping[str, int] = field(default_factory=dict)
    pwm: Mapping[str, PwmServo] = field(default_factory=dict)
    rest: Mapping[str, float] = field(default_factory=dict)  # rad: the pose in which it is put down
