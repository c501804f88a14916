"""Unitree's wireless remote, from the 40 bytes that each LowState has of it."""

import math
import struct
from typing import NamedTuple

LAYOUT = struct.Struct("<2xH3f4xf")  # buttons; left x, right x, right y; left y
BUTTONS = {"START": 1 << 2, "SELECT": 1 << 3, "B": 1 << 9}
DEAD_ZONE = 0.1


class RemoteState(NamedTuple):
    """The sticks are from -1 to 1."""

    held: frozenset[str] = frozenset()
    sticks: tuple[float, ...] = (0.0, 0.0, 0.0)  # forward, left, and turning left


def remote_state(data: bytes) -> RemoteState:
    """A stick that is not a number counts as centred."""
    buttons, left_x, right_x, _, left_y = LAYOUT.unpack_from(data)
    held = frozenset(name for name, bit in BUTTONS.items() if buttons & bit)
    return RemoteState(held, tuple(map(_beyond_dead_zone, (left_y, -left_x, -right_x))))


def _beyond_dead_zone(value: float) -> float:
    if not DEAD_ZONE < abs(value) < 2:
        return 0.0
    return math.copysign((min(abs(value), 1.0) - DEAD_ZONE) / (1 - DEAD_ZONE), value)
