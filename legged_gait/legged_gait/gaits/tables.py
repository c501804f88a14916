"""The gaits that a robot has. A gait is data: a touchdown for each leg, and a duty factor."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from legged_model.arrays import Array
from legged_model.errors import InputError
from legged_model.files.yaml_file import Strict, number, read_yaml
from legged_model.robot import Robot

MAX_BYTES = 64_000  # hundreds of gaits
Fraction = Annotated[float, Field(ge=0, lt=1), number("a share of the stride")]
Duty = Annotated[float, Field(ge=0.15, le=0.95), number("a share of the stride")]

FAST = 0.7  # the speed, in sqrt(g L), at which a gait has reached its `fast_duty`
HORSE_GAITS = ("walk", "trot", "canter", "gallop")
IMPROVISING_LEGS = 6  # the fewest that keep a grip while some look for footholds
RESERVED = ("auto", "stand", "horse", "improvise")


class GaitEntry(Strict):
    """One gait as it is written. Touchdowns are fractions of the stride, from front to rear."""

    name: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    left: Annotated[list[Fraction], Field(max_length=8)]
    right: Annotated[list[Fraction], Field(max_length=8)]
    duty: Duty
    fast_duty: Duty | None = None
    period: Annotated[float, Field(ge=1, le=30), number("sqrt(L / g)")] = 2.5  # at rest
    top_froude: Annotated[float, Field(gt=0), number()] | None = None
    static: bool = False
    leads: bool = False


class _GaitFile(Strict):
    version: Annotated[Literal[1], number()] = 1
    gaits: list[GaitEntry]


def read_gaits(path: Path) -> list[GaitEntry]:
    """Every gait in the file, whichever robots it fits."""
    return read_yaml(path, _GaitFile, MAX_BYTES).gaits


@dataclass(frozen=True, eq=False)
class Gait:
    """A leg's phase is `(t / T - touchdown) mod 1`, and it stands while that is below the duty."""

    name: str
    touchdown: Array  # in the order of Robot.legs; a right lead
    left_lead: Array  # the same, for a gait with no lead
    slow_duty: float
    fast_duty: float
    period: float  # at rest, in sqrt(L / g)
    top_speed: float  # in sqrt(g L)
    static: bool
    built_in: bool = False  # and not from the user's file
    sways: bool = True  # when the joints only play the plan

    def duty(self, speed: float) -> float:
        """`speed` is in sqrt(g L)."""
        return self.slow_duty + (self.fast_duty - self.slow_duty) * min(1.0, speed / FAST)


def gait_table(robot: Robot, gaits_file: str | Path | None = None) -> dict[str, Gait]:
    """The robot's periodic gaits, the most robust first. A user's file adds or replaces gaits."""
    left = sum(leg.side > 0 for leg in robot.legs)
    sides = (left, len(robot.legs) - left)
    entries = _fitting(_built_in(), sides) or [_one_at_a_time(*sides)]
    if gaits_file:
        fitting = _fitting(read_gaits(Path(gaits_file)), sides)
        if not fitting:
            raise InputError(
                f"no gait in {gaits_file} fits {robot.name}: "
                f"`left` needs {sides[0]} touchdowns and `right` {sides[1]}"
            )
        if taken := [entry.name for entry in fitting if entry.name in RESERVED]:
            raise InputError(f"{gaits_file}: the name {taken[0]!r} is reserved; choose another")
        entries += fitting
    return {entry.name: _for_robot(entry, robot) for entry in entries}


def gait_names(table: dict[str, Gait]) -> tuple[str, ...]:
    """All that may be asked of a table: its rows, and the gaits that choose among them."""
    horse = ("horse",) if all(name in table for name in HORSE_GAITS) else ()
    return ("auto", "stand", *table, *horse)


def available_gaits(robot: Robot) -> tuple[str, ...]:
    """The names of a robot's built-in gaits, with `improvise` if it has legs enough."""
    return gait_names(gait_table(robot)) + improvising_gaits(robot)


def improvising_gaits(robot: Robot) -> tuple[str, ...]:
    """`improvise`, if the robot has legs enough."""
    return ("improvise",) if len(robot.legs) >= IMPROVISING_LEGS else ()


def _fitting(entries: list[GaitEntry], sides: tuple[int, int]) -> list[GaitEntry]:
    return [entry for entry in entries if (len(entry.left), len(entry.right)) == sides]


@functools.cache
def _built_in() -> list[GaitEntry]:
    return read_gaits(Path(__file__).parents[1] / "gaits.yaml")


def _one_at_a_time(left: int, right: int) -> GaitEntry:
    """For a robot whose sides differ: a wave from rear to front, one side after the other."""
    legs = left + right
    return GaitEntry(
        name="wave",
        left=[(left - 1 - row) / legs for row in range(left)],
        right=[(legs - 1 - row) / legs for row in range(right)],
        duty=1 - 0.7 / legs,
        period=1.6 * legs,
        static=True,
    )


def _for_robot(entry: GaitEntry, robot: Robot) -> Gait:
    def in_leg_order(left: list[float], right: list[float]) -> Array:
        rows = {True: iter(left), False: iter(right)}
        return np.array([next(rows[leg.side > 0]) for leg in robot.legs])

    touchdown = in_leg_order(entry.left, entry.right)
    mirrors = entry.leads and len(entry.left) == len(entry.right)
    return Gait(
        name=entry.name,
        touchdown=touchdown,
        left_lead=in_leg_order(entry.right, entry.left) if mirrors else touchdown,
        slow_duty=entry.duty,
        fast_duty=entry.fast_duty or entry.duty,
        period=entry.period,
        top_speed=math.sqrt(entry.top_froude or math.inf),
        static=entry.static,
        built_in=entry in _built_in(),
    )
