"""A serial port for both makers' SDKs. Theirs spins on a core while it waits, for up to 50 ms."""

import contextlib
import errno
import os
import select
import termios
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from legged_drivers.bus import BusError, port_error

BITS = 10  # on the wire for each byte
LATENCY = 0.02  # s that an adapter and the system may add to an answer; FTDI's may add 0.016
PSEUDO = "/dev/pts/"  # whoever made such a terminal keeps it open
IF_ABSENT = "plug in the adapter, and look in /dev/serial/by-id"


class Port:
    """The methods in camel case are those that the SDKs call. A lost port is opened again."""

    def __init__(self, path: str, baud: int) -> None:
        self.path, self.baud = path, baud
        self.is_using = False
        self.latency = LATENCY
        self._buffer, self._deadline = b"", 0.0
        self._open()

    def wire_time(self, size: int) -> float:
        """The seconds that so many bytes take."""
        return size * BITS / self.baud

    def close(self) -> None:
        self._serial.close()

    @contextlib.contextmanager
    def exchange(self) -> Iterator[None]:
        """Goes round each use of an SDK, and raises `BusError` if the port is gone."""
        self.is_using = False  # an SDK leaves it set if it was interrupted
        if not self._serial.is_open:
            with contextlib.suppress(BusError):
                self._open()
        try:
            self._serial.fileno()  # which raises while it is closed
            yield
        except (OSError, termios.error):
            self.close()
            raise BusError(f"lost the port {self.path}; check its cable") from None

    def clearPort(self) -> None:
        self._buffer = b""
        termios.tcflush(self._fd, termios.TCIFLUSH)

    def writePort(self, packet: Sequence[int]) -> int:
        try:
            return os.write(self._fd, bytes(packet))
        except BlockingIOError:  # the adapter takes nothing, so no answer will come
            return 0

    def setPacketTimeout(self, size: int) -> None:
        self._deadline = time.monotonic() + self.wire_time(size) + self.latency

    def isPacketTimeout(self) -> bool:
        return not self._buffer and time.monotonic() > self._deadline

    def readPort(self, size: int) -> bytes:
        if len(self._buffer) < size and self._deadline:
            self._fill()
        data, self._buffer = self._buffer[:size], self._buffer[size:]
        return data

    def _fill(self) -> None:
        left = self._deadline - time.monotonic()
        if select.select([self._fd], [], [], max(left, 0.0))[0]:
            if not (data := os.read(self._fd, 4096)):
                raise OSError("it was unplugged")
            self._buffer += data
        if left < 0:
            self._deadline = 0.0  # or a line that babbles would hold us for ever

    def _open(self) -> None:
        import serial

        device = os.path.realpath(self.path)
        try:
            if not device.startswith(PSEUDO) and _is_open_elsewhere(device):
                raise OSError(errno.EBUSY, "busy")
            self._serial = serial.Serial(self.path, self.baud, timeout=0, exclusive=True)
        except OSError as error:
            raise port_error(self.path, error, "dialout", IF_ABSENT) from None
        except (ValueError, termios.error) as error:
            raise BusError(f"{self.path} does not take {self.baud} baud: {error}") from None
        self._fd = self._serial.fileno()
        with contextlib.suppress(ValueError):  # only FTDI's adapters hold bytes back, for 16 ms
            self._serial.set_low_latency_mode(True)


def _is_open_elsewhere(device: str) -> bool:
    """The makers' tools take no lock, so this looks at what the user's programs have open."""
    for folder in Path("/proc").glob("[0-9]*") if Path(device).exists() else ():
        with contextlib.suppress(OSError):  # another user's, or ended
            for link in (folder / "fd").iterdir():
                with contextlib.suppress(OSError):  # closed meanwhile
                    if str(link.readlink()) == device:
                        return True
    return False
