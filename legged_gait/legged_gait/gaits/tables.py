"""The gaits that a robot has. A gait is data: a touchdown for each leg, and a duty factor."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from legged_gait.gaits.gait_file import GaitEntry, read_gaits
from legged_model.arrays import Array
from legged_model.errors import InputError
from legged_model.robot import Robot

FAST = 0.7  # the speed, in sqrt(g L), at which a gait has reached its `fast_duty`
HORSE_GAITS = ("walk", "trot", "canter", "gallop")
IMPROVISING_LEGS = 6  # the fewest that keep a grip while some look for footholds
RESERVED = ("auto", "stand", "horse", "improvise")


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

    def duty(self, speed: float) -> float:
        """`speed` is in sqrt(g L)."""
        return self.slow_duty + (self.fast_duty - self.slow_duty) * min(1.0, speed / FAST)


def gait_table(robot: Robot, gaits_file: str | Path | None = None) -> dict[str, Gait]:
    """The robot's periodic gaits, the most robust first. A user's file adds or replaces gaits."""
    left = sum(leg.side > 0 for leg in robot.legs)
    sides = (left, len(robot.legs) - left)
    entries = [entry for entry in _built_in() if (len(entry.left), len(entry.right)) == sides]
    entries = entries or [_one_at_a_time(*sides)]
    if gaits_file:
        added = read_gaits(Path(gaits_file))
        fitting = [entry for entry in added if (len(entry.left), len(entry.right)) == sides]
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
    improvise = ("improvise",) if len(robot.legs) >= IMPROVISING_LEGS else ()
    return gait_names(gait_table(robot)) + improvise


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
    )
