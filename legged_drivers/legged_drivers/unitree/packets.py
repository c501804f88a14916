"""Unitree's LowState and LowCmd as NumPy records, read and written in place.

To build their 20 to 35 nested messages in Python would cost more than `balance` does. On the wire
they are CDR, which aligns each number by itself; the CRC is over the C struct, which also pads the
start and the end of each nested struct.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CDR_HEADER = b"\x00\x01\x00\x00"  # little-endian
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def _struct(text: str, **nested: np.dtype[Any]) -> np.dtype[Any]:
    """From words of the form name:type or name:type:count."""
    words = (word.split(":") for word in text.split())
    fields = [(name, nested.get(kind, kind), tuple(map(int, n))) for name, kind, *n in words]
    return np.dtype(fields, align=True)


_GO_HEAD = "head:u1:2 level_flag:u1 frame_reserve:u1 sn:u4:2 version:u4:2 bandwidth:u2"
_MOTOR_COMMAND = "mode:u1 q:f4 dq:f4 tau:f4 kp:f4 kd:f4"
_MOTOR_STATE = "mode:u1 q:f4 dq:f4 ddq:f4 tau_est:f4"
_IMU = "quaternion:f4:4 gyroscope:f4:3 accelerometer:f4:3 rpy:f4:3"
COMMANDS = {
    "unitree_go": _struct(
        f"{_GO_HEAD} motor_cmd:motor:20 bms_cmd:u1:4 wireless_remote:u1:40 led:u1:12 fan:u1:2 "
        "gpio:u1 reserve:u4 crc:u4",
        motor=_struct(f"{_MOTOR_COMMAND} reserve:u4:3"),
    ),
    "unitree_hg": _struct(
        "mode_pr:u1 mode_machine:u1 motor_cmd:motor:35 reserve:u4:4 crc:u4",
        motor=_struct(f"{_MOTOR_COMMAND} reserve:u4"),
    ),
}
STATES = {
    "unitree_go": _struct(
        f"{_GO_HEAD} imu_state:imu motor_state:motor:20 bms_state:bms foot_force:i2:4 "
        "foot_force_est:i2:4 tick:u4 wireless_remote:u1:40 bit_flag:u1 adc_reel:f4 "
        "temperature_ntc:i1:2 power_v:f4 power_a:f4 fan_frequency:u2:4 reserve:u4 crc:u4",
        imu=_struct(f"{_IMU} temperature:i1"),
        motor=_struct(f"{_MOTOR_STATE} raw:f4:3 temperature:u1:1 lost:u4 reserve:u4:2"),
        bms=_struct("version:u1:2 status:u1 soc:u1 current:i4 cycle:u2 ntc:i1:4 cell_vol:u2:15"),
    ),
    "unitree_hg": _struct(
        "version:u4:2 mode_pr:u1 mode_machine:u1 tick:u4 imu_state:imu motor_state:motor:35 "
        "wireless_remote:u1:40 reserve:u4:4 crc:u4",
        imu=_struct(f"{_IMU} temperature:i2"),
        motor=_struct(
            f"{_MOTOR_STATE} temperature:i2:2 vol:f4 sensor:u4:2 motorstate:u4 reserve:u4:4"
        ),
    ),
}


def crc_of(struct: bytes) -> int:
    """Polynomial 0x04C11DB7, most significant bit first, over all 32-bit words but the last.

    That is zlib's CRC in a mirror: with the bits of each byte, and of the result, reversed.
    """
    words = np.frombuffer(struct, "<u4")[:-1].astype(">u4").tobytes()
    mirrored = zlib.crc32(words.translate(_REVERSED_BITS)) ^ 0xFFFFFFFF
    return int.from_bytes(mirrored.to_bytes(4, "little").translate(_REVERSED_BITS), "big")


class _Place(NamedTuple):
    in_struct: int
    size: int


def _numbers(kind: np.dtype[Any], start: int = 0) -> list[_Place]:
    """Every number in a struct, in order."""
    if kind.fields:
        return [n for each, at, *_ in kind.fields.values() for n in _numbers(each, start + at)]
    if kind.subdtype:
        starts = range(start, start + kind.itemsize, kind.base.itemsize)
        return [number for at in starts for number in _numbers(kind.base, at)]
    return [_Place(start, kind.itemsize)]


class Packet:
    """One message. `fields` is a record whose views stay valid through `pack` and `unpack`."""

    def __init__(self, kind: np.dtype[Any]) -> None:
        self._bytes = np.zeros(kind.itemsize, np.uint8)
        self.fields: NDArray[Any] = self._bytes.view(kind).reshape(())
        places: list[int] = []  # in the struct, of each byte on the wire; -1 for padding
        for start, size in _numbers(kind):
            places += [-1] * (-len(places) % size) + list(range(start, start + size))
        used = np.flatnonzero(np.array(places) >= 0)
        self._in_struct, self._on_wire = np.array(places)[used], used + len(CDR_HEADER)
        self._wire = np.frombuffer(bytearray(CDR_HEADER + bytes(len(places))), np.uint8)

    @property
    def crc(self) -> int:
        """What its field `crc` should be."""
        return crc_of(self._bytes.tobytes())

    def offset(self, *path: str) -> int:
        """Of a field, on the wire."""
        view = self.fields
        for name in path:
            view = view[name]
        start = view.ctypes.data - self._bytes.ctypes.data
        return int(self._on_wire[np.searchsorted(self._in_struct, start)])

    def pack(self) -> bytes:
        """Sets the CRC, and gives the serialized message."""
        self.fields["crc"] = self.crc
        self._wire[self._on_wire] = self._bytes[self._in_struct]
        return self._wire.tobytes()

    def fits(self, message: bytes) -> bool:
        """Whether a serialized message is of this kind. DDS may have padded its end."""
        return 0 <= len(message) - len(self._wire) < 8 and message[1] == CDR_HEADER[1]

    def unpack(self, message: bytes) -> None:
        """Of one that `fits`."""
        self._bytes[self._in_struct] = np.frombuffer(message, np.uint8)[self._on_wire]
