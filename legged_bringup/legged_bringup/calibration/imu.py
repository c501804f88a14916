"""Finds the IMU, how it is mounted and its biases, from two ways of holding the trunk."""

import dataclasses
import math
import time

import numpy as np
import pinocchio as pin

from legged_bringup.calibration.dialogue import choose, say, wait
from legged_bringup.calibration.draft import Draft
from legged_drivers.bus import BusError
from legged_drivers.i2c.imu import CHIPS, Imu
from legged_drivers.i2c.port import open_i2c
from legged_drivers.kinds import require_sdk
from legged_model.arrays import GRAVITY, Array, Rotation, Vector3
from legged_model.numerics.vectors import unit
from legged_model.robot import Robot

RATE, SAMPLES = 100.0, 150
STILL, HELD = 0.03, 0.3  # rad/s of spread in the gyro: on the floor, and in someone's hands
MOST_BIAS = (0.4, 3.0)  # rad/s and m/s²
TILTS = (15.0, 75.0)  # degrees
SQUARE = math.cos(math.radians(10))


def calibrate_imu(robot: Robot, draft: Draft) -> None:
    """Does nothing if the owner says that there is none."""
    wiring = robot.wiring.imu
    chip = choose(
        f"Which IMU is on I²C: {', '.join(CHIPS)} or none?", [*CHIPS, "none"], wiring.chip or ""
    )
    if chip == "none":
        draft.state("imu", chip=None)
        return
    require_sdk(chip)
    open_i2c(wiring.port)  # its error is the one to tell, if it has one
    addresses = CHIPS[chip].addresses
    for address in dict.fromkeys((wiring.address or addresses[0], *addresses)):
        try:
            imu = Imu(dataclasses.replace(wiring, chip=chip, address=address), RATE)
            break
        except BusError as error:
            failure = error
    else:
        raise BusError(f"{failure}; `i2cdetect` lists what is on the bus")
    gyro_bias, level = _mean(imu, "Rest the robot with its trunk level, and let go of it.", STILL)
    force_bias = level - GRAVITY * unit(level)  # across gravity, a bias can't be told from a tilt
    if np.abs(gyro_bias).max() > MOST_BIAS[0] or np.linalg.norm(force_bias) > MOST_BIAS[1]:
        raise BusError(
            f"at rest the {chip} reads {np.linalg.norm(level):.1f} m/s² and "
            f"{np.linalg.norm(gyro_bias):.2f} rad/s, as no sound one does; replace it"
        )
    while True:
        _, tilted = _mean(imu, "Lift its front by about 40°, with no roll, and hold it.", HELD)
        tilt = math.degrees(math.acos(np.clip(unit(level) @ unit(tilted - force_bias), -1, 1)))
        if TILTS[0] < tilt < TILTS[1]:
            break
        say(f"It was tilted by {tilt:.0f}°, and must be by {TILTS[0]:.0f}° to {TILTS[1]:.0f}°.")
    R_link_chip = robot.T_body_imu.rotation.T @ mounting(level, tilted)
    draft.state(
        "imu",
        chip=chip,
        address=None if address == addresses[0] else address,
        rpy=_rounded(pin.rpy.matrixToRpy(R_link_chip)),
        gyro_bias=_rounded(gyro_bias),
        accelerometer_bias=_rounded(force_bias),
    )


def mounting(level: Vector3, nose_up: Vector3) -> Rotation:
    """R_body_chip, from what the accelerometer reads with the trunk level and with its front up."""
    up = unit(level)
    forward = unit(nose_up - (nose_up @ up) * up)
    axis = np.sign(forward) * (np.abs(forward) > SQUARE)
    if axis.any():  # a board is screwed on more squarely than a hand can tilt
        forward = unit(axis - (axis @ up) * up)
    return np.array([forward, np.cross(up, forward), up])


def _mean(imu: Imu, instruction: str, most_spread: float) -> Array:
    """(2, 3): the gyro and the accelerometer."""
    while True:
        wait(instruction)
        samples = []
        for _ in range(SAMPLES):
            samples.append(imu.read())
            time.sleep(1 / RATE)
        if np.std(samples, axis=0)[:3].max() < most_spread:
            return np.asarray(np.mean(samples, axis=0).reshape(2, 3))
        say("It moved. Once more.")


def _rounded(values: Vector3) -> list[float]:
    return [round(float(value), 4) + 0.0 for value in values]
