"""Unitree's wireless remote, from the 40 bytes that each LowState has of it."""

import struct
from typing import NamedTuple

from legged_drivers.sticks import past_deadzone

LAYOUT = struct.Struct("<2xH3f4xf")  # buttons; left x, right x, right y; left y
BUTTONS = {"START": 1 << 2, "SELECT": 1 << 3, "B": 1 << 9}
DEADZONE = 0.1


class RemoteState(NamedTuple):
    """The sticks that are off their centres, from -1 to 1, as `StickScale` takes them."""

    held: frozenset[str] = frozenset()
    sticks: tuple[tuple[str, float], ...] = ()


def remote_state(data: bytes) -> RemoteState:
    """A stick that is not a number counts as centred."""
    buttons, left_x, right_x, _, left_y = LAYOUT.unpack_from(data)
    held = frozenset(name for name, bit in BUTTONS.items() if buttons & bit)
    sticks = zip(("forward", "left", "turn"), (left_y, -left_x, -right_x))
    pushed = ((name, past_deadzone(x, DEADZONE)) for name, x in sticks if DEADZONE < abs(x) < 2)
    return RemoteState(held, tuple(pushed))
