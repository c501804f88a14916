"""What every kind of log offers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Protocol

import numpy as np

from legged_balance.signals import Sensors
from legged_model.arrays import Array
from legged_model.robot import Robot

SHORTEST_TICK = 1 / 280  # s: faster sensors are thinned, as the `balance` node thins them
MOST_TORQUE = 1e9  # N m: more is a driver's mark for no reading


@dataclass(frozen=True, eq=False)
class Logged(Sensors):
    """A reading with what a log may have, and the controller has no use for."""

    joint_torques: Array | None = None  # N m, in the order of the joints; NaN if not known


class Torques:
    """Each joint's newest torque, where joints may report separately."""

    def __init__(self, robot: Robot) -> None:
        self._newest = dict.fromkeys(robot.joint_names, math.nan)

    def add(self, names: Sequence[str], torques: Sequence[float]) -> None:
        """One reading of these joints. `torques` may be empty."""
        for name, torque in zip(names, torques if len(torques) == len(names) else repeat(math.nan)):
            if name in self._newest:
                self._newest[name] = torque if abs(torque) < MOST_TORQUE else math.nan

    def beside(self, sensors: Sensors) -> Sensors:
        """The reading, with the torques if there are any."""
        torques = np.array(list(self._newest.values()))
        return (
            sensors if np.isnan(torques).all() else Logged(**vars(sensors), joint_torques=torques)
        )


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
