"""Tries a move in the quasi-static model, and says what it costs."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from legged_balance.righting.bones import with_bones
from legged_balance.righting.pairs import pairs_of
from legged_balance.righting.quasi_static import (
    DOWN,
    DROP,
    HEIGHT,
    LIKELY,
    RISK,
    SLIP,
    STEP,
    STRAIN,
    SURE,
    TORQUES,
    Model,
    follow,
)
from legged_balance.righting.solids import pose_at, solids_of
from legged_balance.whole_body.gains import holding_gains
from legged_model.arrays import Array, Vector3
from legged_model.robot import Robot

EXCUSED = 0.4  # rad in which a robot must get out of what a fall has left it in, times the round
TETRAHEDRON = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1.0)])
DOUBTS = np.vstack((np.zeros(3), TETRAHEDRON, -2 * TETRAHEDRON))
UPRIGHT = np.array([0.0, 0.0, -1.0])  # down, in body axes
MIDLINE = 0.05  # L
LEAST_LEVER = 0.1  # L
OVERHEAD = 4  # steps that take as long as a call does

# A cost is in radians of the joint that moves most.
PAUSE = 0.3  # for each move
FLAILING = 0.5  # for each L that a limb goes, over the number of legs
DROPPING = 6.0  # for the highest drop that is allowed
SCRAPING, SCRAPING_HIGH = 1.0, 20.0  # for each L of slip; and times the height squared
STRAINING = 8.0  # for each radian at an effort limit
SAGGING = 15.0  # for each step, times the square of the L by which a limb gives under its load
TEETERING, ASTRAY = 0.7, 12.0  # for each step at risk, and for a move that ends so


class Style(NamedTuple):
    """How careful a kind of robot must be. Efforts are in steps of the model."""

    doubts: tuple[float, ...]  # L along each axis, for each round of the search
    most_drop: float  # L
    lying: float  # L: see `Model`
    speed: float  # rad in sqrt(L / g)
    rising: float  # rad that take as long as an L of rise, at a height of L
    searching: int  # in each round
    polishing: int  # in each pass


MANY_LEGS = Style(
    doubts=(0.042, 0.028, 0.015),
    most_drop=0.3,
    lying=math.inf,
    speed=0.55,
    rising=4.0,
    searching=50_000,
    polishing=8_000,
)
TWO_LEGS = Style(  # it has far to fall, and small feet to rise on
    doubts=(0.035, 0.025),
    most_drop=0.08,
    lying=0.42,
    speed=0.35,
    rising=24.0,
    searching=250_000,
    polishing=20_000,
)


class Move(NamedTuple):
    """Along a line between two joint positions."""

    start: Array
    end: Array
    steps: Array  # see `quasi_static`
    cost: float

    @property
    def down(self) -> Vector3:
        """At its end."""
        return self.steps[-1, DOWN].copy()


class Rehearsal:
    """`rise` are the joint positions from the lowest pose on its feet to the stance."""

    def __init__(self, robot: Robot, rise: Array) -> None:
        self.robot, self.rise, length = robot, rise, robot.leg_length
        self.style = style = TWO_LEGS if len(robot.legs) == 2 else MANY_LEGS
        solids = solids_of(with_bones(robot))
        pose, levers = pose_at(solids, robot.stance), np.zeros(len(solids.parents))
        origins, parts = pose.frames[:, :, 3], solids.owners
        while parts.any():
            np.maximum.at(levers, parts, np.linalg.norm(pose.corners - origins[parts], axis=1))
            parts = np.maximum(solids.parents[parts], 0)
        self.levers = np.clip(levers[1:] / length, LEAST_LEVER, 1.0)  # L that a radian moves a limb
        self.gives = self.levers * robot.weight / holding_gains(robot).kp  # L, for a unit torque
        spine = np.abs(origins[:, 1] - origins[0, 1]) < MIDLINE * length
        spine[1 + robot.leg_joint_indices] = False
        pairs = pairs_of(solids, rise[::-1], length)
        strengths = robot.limits.effort / robot.weight
        self.model = Model(solids, pairs, strengths, spine, length, style.most_drop, style.lying)
        trial = Trial(self, robot.stance.copy())
        while len(self.rise) > 2 and not trial.along(list(self.rise), UPRIGHT):
            self.rise = self.rise[1:]  # its knees would meet down there


class Trial:
    """One search's use of a `Rehearsal`, from the joint positions `start`. It counts the steps."""

    def __init__(self, rehearsal: Rehearsal, start: Array) -> None:
        self._rehearsal, self._start, self.steps = rehearsal, start, 0
        self.set_round(0, with_risk=False)

    def set_round(self, number: int, with_risk: bool) -> None:
        """Each round asks for less than the one before."""
        size = self._rehearsal.style.doubts[number] * self._rehearsal.model.length
        self._doubts = size * (DOUBTS if with_risk else DOUBTS[:LIKELY])
        self._excuse = EXCUSED * (number + 1)

    def whole(self, start: Array, end: Array, down: Vector3) -> Move | None:
        """The move, if it breaks no rule and its end is sure."""
        steps = self._follow(start, end, down)
        is_whole = len(steps) == _count(start, end) and steps[-1, SURE]
        return self._priced(start, end, steps) if is_whole else None

    def along(self, poses: list[Array], down: Vector3) -> list[Move]:
        """The moves from pose to pose, if they are all whole and end upright."""
        moves = []
        for start, end in itertools.pairwise(poses):
            if (move := self.whole(start, end, down)) is None:
                return []
            moves.append(move)
            down = move.down
        return moves if down @ UPRIGHT > 0.95 else []

    def toward(self, start: Array, end: Array, down: Vector3) -> Move | None:
        """The move, or as much of it as is sure, if that gets anywhere."""
        steps = self._follow(start, end, down)
        sure = np.flatnonzero(steps[:, SURE]) + 1
        if len(sure) and sure[-1] == _count(start, end):
            return self._priced(start, end, steps)
        if len(sure) < 2 or sure[-2] * STEP <= max(2 * STEP, self._excused(start)):
            return None
        share = sure[-2] * STEP / np.abs(end - start).max()  # a step short of the trouble
        return self._priced(start, start + share * (end - start), steps[: sure[-2]])

    def _excused(self, start: Array) -> float:
        return self._excuse if start is self._start else 0.0

    def _follow(self, start: Array, end: Array, down: Vector3) -> Array:
        steps = follow(self._rehearsal.model, start, end, down, self._doubts, self._excused(start))
        self.steps += len(steps) + OVERHEAD
        return steps

    def _priced(self, start: Array, end: Array, steps: Array) -> Move:
        rehearsal, way, totals = self._rehearsal, np.abs(end - start), steps.sum(axis=0)
        cost = (
            way.max()
            + PAUSE
            + FLAILING * (way @ rehearsal.levers) / len(rehearsal.robot.legs)
            + DROPPING * totals[DROP] / rehearsal.style.most_drop
            + steps[:, SLIP] @ (SCRAPING + SCRAPING_HIGH * steps[:, HEIGHT] ** 2)
            + STRAINING * STEP * (steps[:, STRAIN] ** 4).sum()
            + SAGGING * (((steps[:, TORQUES:] * rehearsal.gives) ** 2).max(axis=1)).sum()
            + TEETERING * totals[RISK]
            + ASTRAY * steps[-1, RISK]
        )
        return Move(start, end, steps, float(cost))


def _count(start: Array, end: Array) -> int:
    return int(np.abs(end - start).max() / STEP - 1e-6) + 1
