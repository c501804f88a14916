"""What the driver needs of a bus. A bus speaks servo angles, and decides nothing about safety."""

import errno
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from legged_model.arrays import Array
from legged_model.errors import InputError, listed
from legged_model.robot import Robot


class BusError(InputError):
    """The bus or a device on it can't be used now. The message names the cause and the fix."""


class Reading(NamedTuple):
    """The arrays of the joints follow `Bus.names`. A motor that did not answer is NaN."""

    positions: Array | None = None  # rad
    velocities: Array | None = None  # rad/s
    efforts: Array | None = None  # N m
    imu: Array | None = None  # the gyro in rad/s, then the accelerometer in m/s²
    corrupt: int = 0  # packets that were dropped


class Health(NamedTuple):
    """What one motor says of itself."""

    temperature: float  # °C
    hottest: float  # °C at which the robot stops
    voltage: float
    error: str = ""  # flags that stop the robot
    warning: str = ""  # flags that do not


class Bus(ABC):
    """Opening one moves nothing. Any method may raise `BusError`."""

    names: tuple[str, ...]  # the joints that are on it
    labels: tuple[str, ...]  # how its owner knows each motor, such as "servo 7"
    rate = 250.0  # Hz
    takes_torque = False  # if not, `write` heeds only the positions
    has_feedback = True
    silence = "no servo answers; check the cable and the servos' power"  # if none is heard
    imu_link = ""  # where its own IMU is, if it has one

    @abstractmethod
    def read(self) -> Reading:
        """What is new since the last call."""

    @abstractmethod
    def engage(self) -> Array:
        """Make the motors ready for `write`, just where they are. Gives those angles."""

    @abstractmethod
    def write(self, rows: Array) -> None:
        """(5, names): position, velocity, effort, kp and kd."""

    def release(self, names: tuple[str, ...]) -> None:  # noqa: B027 - torque motors are damped
        """Let these position servos go limp."""

    def health(self) -> Mapping[str, Health]:
        """By joint, as of the last `read`."""
        return {}

    def obstacle(self) -> str:
        """Why nothing may be written now, if there is a reason."""
        return ""

    def is_ours(self) -> bool:
        """Whether it is sure that no other controller holds the robot up."""
        return False

    def close(self) -> None:  # noqa: B027 - not every bus holds something
        """The motors keep doing what they were last told."""


def check_legs_wired(robot: Robot, wired: Mapping[str, object], key: str) -> None:
    """Raises `InputError` unless each joint of a leg has this key in the settings file."""
    if missing := [joint for leg in robot.legs for joint in leg.joints if joint not in wired]:
        what = listed("joint", missing) if wired else "joints"
        raise InputError(
            f"no `{key}` is given for the {what}: run `legged calibrate`, and give the settings "
            "file that it writes as the robot"
        )


def port_error(port: str, error: OSError, group: str, if_absent: str) -> BusError:
    """For a port that could not be opened. `group` is the one that may use such ports."""
    causes = {
        errno.ENOENT: f"there is no such port; {if_absent}",
        errno.EACCES: f"permission denied; run `sudo usermod -aG {group} $USER`, and log in again",
        errno.EBUSY: "it is busy; end the program that has it, which `fuser` names",
    }
    alike = {errno.EAGAIN: errno.EBUSY, errno.EPERM: errno.EACCES}
    number = error.errno or 0
    return BusError(f"cannot open {port}: {causes.get(alike.get(number, number), error)}")
