"""Judges what comes from a bus: which silence, heat or flag must stop the robot."""

import math
from collections.abc import Iterator

import numpy as np

from legged_balance.state import Diagnostic
from legged_drivers.bus import Bus, Health, Reading
from legged_model.arrays import Flags

WARM = 10.0  # °C under the temperature that stops the robot
NOTICE = 2.0  # s for which a corrupt packet stays on show
LEAST_TRIES = 2  # so that a stall of this computer is not blamed on a motor
MOST_NAMED = 4


class Silence:
    """For how long each of some devices has not answered."""

    def __init__(self, count: int, timeout: float) -> None:
        self._timeout = timeout
        self._heard_at, self._misses = np.full(count, -math.inf), np.full(count, LEAST_TRIES)

    def update(self, now: float, heard: bool | Flags) -> list[int]:
        """`heard` is one flag, or one for each. Gives those that are lost."""
        self._heard_at = np.where(heard, now, self._heard_at)
        self._misses = np.where(heard, 0, self._misses + 1)
        lost = (self._misses >= LEAST_TRIES) & (self._heard_at < now - self._timeout)
        return list(np.flatnonzero(lost))


class BusMonitor:
    """It only reports. The `Driver` acts."""

    def __init__(self, bus: Bus, timeout: float) -> None:
        self._bus, self._timeout = bus, timeout
        self._motors = [f"{label} ({name})" for label, name in zip(bus.labels, bus.names)]
        self._silence = Silence(len(bus.names), timeout)
        self._corrupt, self._corrupt_at = 0, -math.inf
        self.overheated: tuple[str, ...] = ()  # joints

    def check(self, now: float, reading: Reading) -> str:
        """Why the robot must stop, if it must."""
        bus = self._bus
        if reading.corrupt:
            self._corrupt, self._corrupt_at = self._corrupt + reading.corrupt, now
        if bus.has_feedback:
            heard = False if reading.positions is None else np.isfinite(reading.positions)
            if lost := self._silence.update(now, heard):
                return self._describe(lost, garbled=now - self._corrupt_at < self._timeout)
        health = bus.health()
        ill = [name for name, h in health.items() if h.error or h.temperature >= h.hottest]
        self.overheated = tuple(n for n in ill if health[n].temperature >= health[n].hottest)
        return f"{self._motors[bus.names.index(ill[0])]} {_say(health[ill[0]])}" if ill else ""

    def diagnostics(self, now: float) -> Iterator[Diagnostic]:
        """Of the line, and of each motor that reports on itself."""
        values = {"corrupt packets": float(self._corrupt)}
        if now - self._corrupt_at < NOTICE:
            yield Diagnostic("bus", "warning", "corrupt packets were dropped", values)
        else:
            yield Diagnostic("bus", "ok", "no packet was corrupt lately", values)
        for name, each in self._bus.health().items():
            values = {"temperature (°C)": each.temperature, "voltage (V)": each.voltage}
            if each.error or each.temperature >= each.hottest:
                yield Diagnostic(name, "error", _say(each), values)
            elif each.warning or each.temperature >= each.hottest - WARM:
                yield Diagnostic(name, "warning", _say(each), values)
            else:
                yield Diagnostic(name, "ok", "sound", values)

    def _describe(self, lost: list[int], garbled: bool) -> str:
        named = ", ".join(self._motors[i] for i in lost[:MOST_NAMED])
        named += f" and {len(lost) - MOST_NAMED} more" * (len(lost) > MOST_NAMED)
        is_everyone = len(lost) == len(self._motors)
        if garbled:
            source = "on the bus" if is_everyone else f"from {named}"
            return f"corrupt packets {source}; check the cables, and that no id is doubled"
        return self._bus.silence if is_everyone else f"no answer from {named}; check the cable"


def _say(health: Health) -> str:
    heat = f"{health.temperature:.0f} °C"
    if health.temperature >= health.hottest:
        return f"is too hot, at {heat}; let it cool"
    if flags := health.error or health.warning:
        return f"reports an error: {flags}, at {health.voltage:.1f} V and {heat}"
    return f"is warm, at {heat}; the robot stops at {health.hottest:.0f} °C"
