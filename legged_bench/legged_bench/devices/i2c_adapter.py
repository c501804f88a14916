"""Takes the place of the kernel's I²C under Adafruit's libraries, which run as they are."""

import errno
import os
import socket
from pathlib import Path
from types import SimpleNamespace

FOLDER = "LEGGED_EMULATED_I2C"  # the variable that names where the ports and their sockets are


class Adapter:
    """The methods of `SMBus` that those libraries use."""

    def __init__(self, number: int) -> None:
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind("")
        self._socket.settimeout(5.0)
        self._socket.connect(str(Path(os.environ[FOLDER], f"i2c-{number}.socket")))

    def __del__(self) -> None:
        self._socket.close()

    def read_i2c_block_data(self, address: int, data: bytes, size: int) -> bytes:
        self._socket.send(bytes([address, size, *data]))
        answer = self._socket.recv(256)
        if not answer[0]:
            raise OSError(errno.EREMOTEIO, os.strerror(errno.EREMOTEIO))
        return answer[1:]

    def write_bytes(self, address: int, data: bytes) -> None:
        self.read_i2c_block_data(address, data, 0)

    def read_bytes(self, address: int, size: int) -> bytes:
        return self.read_i2c_block_data(address, b"", size)


def install() -> None:
    """In this process."""
    import adafruit_extended_bus
    from Adafruit_PureIO import smbus

    smbus.SMBus, adafruit_extended_bus.path = Adapter, SimpleNamespace(exists=lambda _: True)


def environment(folder: Path) -> dict[str, str]:
    """The variables with which every Python that is started installs it."""
    (folder / "sitecustomize.py").write_text(f"import {__name__}\n{__name__}.install()\n")
    paths = filter(None, (str(folder), os.environ.get("PYTHONPATH")))
    return {FOLDER: str(folder), "PYTHONPATH": os.pathsep.join(paths)}
