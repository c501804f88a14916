"""Linux's I²C buses, for Adafruit's libraries."""

import contextlib
import fcntl
import os
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from legged_drivers.bus import BusError, port_error

IF_ABSENT = "on a Raspberry Pi, put `dtparam=i2c_arm=on` in /boot/firmware/config.txt, and restart"


def open_i2c(port: str) -> Any:
    """`port` is /dev/i2c-N, or a link to one."""
    from adafruit_extended_bus import ExtendedI2C

    _opened(port).close()
    if not (number := re.search(r"/i2c-(\d+)$", os.path.realpath(port))):
        raise BusError(f"{port} is no I²C bus; give a port such as /dev/i2c-1")
    return ExtendedI2C(int(number[1]), frequency=None)  # only the system can set that


def claim(port: str) -> BinaryIO:
    """While the result is open, no other driver of ours moves servos on this bus."""
    file = _opened(port)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        file.close()
        raise port_error(port, error, "i2c", IF_ABSENT) from None
    return file


@contextlib.contextmanager
def talking_to(chip: str, address: int, port: str) -> Iterator[None]:
    """Turns the errors of Adafruit's libraries into one that names the chip."""
    try:
        yield
    except BusError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        fault = "is another chip" if isinstance(error, RuntimeError) else "does not answer"
        raise BusError(
            f"the {chip} at {address:#x} on {port} {fault}; check its wires and its address"
        ) from None


def _opened(port: str) -> BinaryIO:
    try:
        return open(port, "r+b", buffering=0)  # noqa: PTH123
    except OSError as error:
        raise port_error(port, error, "i2c", IF_ABSENT) from None
