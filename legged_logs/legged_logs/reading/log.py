"""What every kind of log offers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from legged_balance.signals import Sensors
from legged_model.robot import Robot

SHORTEST_TICK = 1 / 280  # s: faster sensors are thinned, as the `balance` node thins them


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
