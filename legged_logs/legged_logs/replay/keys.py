"""The keys that control a replay from its terminal."""

import contextlib
import dataclasses
import os
import re
import termios
import tty
from collections.abc import Iterator

from legged_logs.replay.settings import SPEEDS, PlayerSettings

HELP = "Space pauses. Left and right seek 5 s, and , and . seek 0.1 s. Up and down set the speed."
JUMPS = {b"\x1b[D": -5.0, b"\x1b[C": 5.0, b",": -0.1, b".": 0.1}  # s
FACTORS = {b"\x1b[A": 2.0, b"\x1b[B": 0.5}


@contextlib.contextmanager
def single_keys() -> Iterator[str]:
    """The terminal's device, which gives each key at once meanwhile; empty if there is none."""
    try:
        is_ours = os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        is_ours = False
    if not is_ours:
        yield ""
        return
    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0)
        yield os.ttyname(0)
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, before)


def pressed(settings: PlayerSettings, typed: bytes, duration: float) -> PlayerSettings:
    """The settings after those keys, for a bag of `duration` seconds."""
    paused, speed, position = dataclasses.astuple(settings)
    for key in re.findall(rb"\x1b\[.|.", typed):
        paused ^= key == b" "
        speed = min(max(speed * FACTORS.get(key, 1.0), SPEEDS[0]), SPEEDS[1])
        position = min(max(position + 100 * JUMPS.get(key, 0.0) / duration, 0.0), 100.0)
    return PlayerSettings(paused, speed, position)
