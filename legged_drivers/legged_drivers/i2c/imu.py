"""IMUs on I²C. Adafruit's libraries find a chip and set it up.

A sample is then read in one transfer, where they would take up to seven. Each is set to ±8 g and
at least ±1000 °/s, which a footfall stays within, and filtered to half the rate of reading or less.
"""

import math
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from legged_drivers.bus import BusError
from legged_drivers.i2c.port import open_i2c, talking_to
from legged_model.arrays import Array
from legged_model.wiring import ImuWiring

DEGREE, STANDARD_GRAVITY = math.pi / 180, 9.80665
FAST = 100.0  # Hz


def _mpu6050(i2c: Any, address: int, fast: bool) -> Any:
    import adafruit_mpu6050 as sdk

    chip = sdk.MPU6050(i2c, address)
    chip.accelerometer_range, chip.gyro_range = sdk.Range.RANGE_8_G, sdk.GyroRange.RANGE_1000_DPS
    chip.filter_bandwidth = sdk.Bandwidth.BAND_94_HZ if fast else sdk.Bandwidth.BAND_21_HZ
    return chip


def _icm20948(i2c: Any, address: int, fast: bool) -> Any:
    import adafruit_icm20x as sdk

    chip = sdk.ICM20948(i2c, address)
    chip.accelerometer_data_rate_divisor = chip.gyro_data_rate_divisor = 0
    chip.accel_dlpf_cutoff = chip.gyro_dlpf_cutoff = 2 if fast else 4  # about 115 Hz, or 24
    # Last, because these also go back to the bank of registers that has the samples.
    chip.accelerometer_range = sdk.AccelRange.RANGE_8G
    chip.gyro_range = sdk.GyroRange.RANGE_1000_DPS
    return chip


def _bno055(i2c: Any, address: int, fast: bool) -> Any:
    import adafruit_bno055 as sdk

    chip = sdk.BNO055_I2C(i2c, address)
    chip.mode = sdk.CONFIG_MODE
    chip.accel_range = sdk.ACCEL_8G
    chip.accel_bandwidth = sdk.ACCEL_125HZ if fast else sdk.ACCEL_15_63HZ
    chip.gyro_bandwidth = sdk.GYRO_116HZ if fast else sdk.GYRO_23HZ
    chip.mode = sdk.ACCGYRO_MODE  # its own fusion runs at 100 Hz, and shifts the biases unasked
    return chip


class Chip(NamedTuple):
    """How to start one, and where its sample is."""

    start: Callable[[Any, int, bool], Any]
    addresses: tuple[int, int]  # the usual one first
    register: int
    layout: struct.Struct  # the accelerometer's three counts, then the gyro's
    force_unit: float  # m/s²
    spin_unit: float  # rad/s


_INVENSENSE = (STANDARD_GRAVITY / 4096, DEGREE / 32.8)
CHIPS = {
    "mpu6050": Chip(_mpu6050, (0x68, 0x69), 0x3B, struct.Struct(">3h2x3h"), *_INVENSENSE),
    "icm20948": Chip(_icm20948, (0x69, 0x68), 0x2D, struct.Struct(">6h"), *_INVENSENSE),
    "bno055": Chip(_bno055, (0x28, 0x29), 0x08, struct.Struct("<3h6x3h"), 0.01, DEGREE / 16),
}


class Imu:
    """One that is read `rate` times a second. Raises `BusError` if it is not there."""

    def __init__(self, wiring: ImuWiring, rate: float) -> None:
        assert wiring.chip
        self._chip = chip = CHIPS[wiring.chip]
        address = wiring.address or chip.addresses[0]
        self._where, i2c = (wiring.chip, address, wiring.port), open_i2c(wiring.port)
        with talking_to(*self._where):
            self._device = chip.start(i2c, address, rate > FAST).i2c_device
        self._register, self._sample = bytes([chip.register]), bytearray(chip.layout.size)
        self._units = np.repeat([chip.spin_unit, chip.force_unit], 3)

    def read(self) -> Array:
        """The gyro in rad/s, then the accelerometer in m/s², in the chip's own axes."""
        with talking_to(*self._where), self._device:
            self._device.write_then_readinto(self._register, self._sample)
        if not any(self._sample):  # it sleeps after a loss of power, with its ranges forgotten
            raise BusError(f"the {self._where[0]} reads only zeros; check its power, and restart")
        counts = self._chip.layout.unpack(self._sample)
        return np.asarray(self._units * (counts[3:] + counts[:3]))
