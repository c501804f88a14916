"""What every kind of log offers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from legged_balance.signals import Sensors
from legged_model.arrays import Array
from legged_model.robot import Robot

SHORTEST_TICK = 1 / 280  # s: faster sensors are thinned, as the `balance` node thins them
TORQUE_LIFE = 0.1  # s for which a torque stands in for the next
MOST_TORQUE = 1e9  # N m: more is a driver's mark for no reading


@dataclass(frozen=True, eq=False)
class Logged(Sensors):
    """A reading with what a log may have, and the controller has no use for."""

    joint_torques: Array | None = None  # N m, in the order of the joints; NaN if not known


class Torques:
    """Each joint's newest torque, where joints may report separately, or torques less often."""

    def __init__(self, robot: Robot) -> None:
        self._names = robot.joint_names
        self._newest: dict[str, tuple[float, float]] = {}  # the time and the torque

    def add(self, time: float, names: Sequence[str], torques: Sequence[float]) -> None:
        """One reading of these joints. `torques` may be empty, or have NaN."""
        for name, torque in zip(names, torques if len(torques) == len(names) else ()):
            if abs(torque) < MOST_TORQUE and name in self._names:
                self._newest[name] = (time, torque)

    def beside(self, sensors: Sensors) -> Sensors:
        """The reading, with the torques if there have been any."""
        if not self._newest:
            return sensors
        times, torques = np.array([self._newest.get(n, (0, math.nan)) for n in self._names]).T
        torques[np.abs(sensors.time - times) > TORQUE_LIFE] = math.nan
        return Logged(**vars(sensors), joint_torques=torques)


@dataclass(frozen=True)
class Remark:
    """A warning or an error that the robot's own software gave."""

    text: str


@dataclass(frozen=True)
class Restart:
    """The robot was put somewhere else, and no sensor felt it."""


Entry = Sensors | Remark | Restart


class Log(Protocol):
    """A bag or a CSV file that is open."""

    path: Path
    robot: Robot
    notes: list[str]  # what was left out or assumed; complete once it has been read
    progress: float  # the share that has been read

    def entries(self) -> Iterator[Entry]:
        """In the order in which they happened."""
