"""What a LowState says of its motors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from legged_drivers.bus import Health

PERIOD = 0.03  # s between looks
HOTTEST = np.array([85.0, 120.0])  # °C, of a casing and a winding: the limits of the maker's SDK
MANY_LOST = 5  # packets between two looks; a sound line loses one now and then


class MotorWatch:
    """A motor is taken for dead at the second look in a row at which it seems so."""

    def __init__(self, count: int) -> None:
        self._lost: NDArray[Any] | None = None
        self._was_on, self._doubts = np.zeros(count, bool), np.zeros(count, int)

    def look(self, state: NDArray[Any], motors: NDArray[Any], commanded: bool) -> list[Health]:
        """`motors` are ours among the state's. `commanded` says that we are telling them to run."""
        count, heats = len(motors), motors["temperature"]
        is_off = motors["mode"] == 0  # a simulator leaves it so, hence `_was_on`
        self._was_on = commanded & (self._was_on | ~is_off)
        seems_dead = self._was_on & is_off
        if "lost" in (motors.dtype.names or ()):
            lost, before = motors["lost"].astype(int), self._lost
            seems_dead |= lost - (lost if before is None else before) >= MANY_LOST
            self._lost, volts, codes = lost, [float(state["power_v"])] * count, [0] * count
        else:
            volts, codes = motors["vol"].tolist(), motors["motorstate"].tolist()
        self._doubts = (self._doubts + 1) * seems_dead
        errors = np.where(self._doubts >= 2, "it is off, or does not answer", "").tolist()
        nearest = np.argmax(heats - HOTTEST[: heats.shape[1]], axis=1)
        warnings = (f"code {code:#x}" if code else "" for code in codes)
        limits = HOTTEST[nearest].tolist()
        return list(
            map(Health, heats[range(count), nearest].tolist(), limits, volts, errors, warnings)
        )
