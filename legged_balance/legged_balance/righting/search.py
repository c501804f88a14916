"""Looks for a way from where the robot lies onto its feet, a little at a time.

A tree of random moves grows from the start, and a biped's from the goal too, until one move joins
them. Random changes then make that way shorter, gentler and surer.
"""

from collections.abc import Iterator

import numpy as np

from legged_balance.righting.pairs import parted
from legged_balance.righting.poses import Poses
from legged_balance.righting.quasi_static import SAME
from legged_balance.righting.rehearsal import UPRIGHT, Move, Rehearsal, Trial
from legged_balance.righting.tree import Tree
from legged_model.arrays import Array, Flags, Vector3

# How much more often a cell is chosen: e to this power, for down's z and for each L of height.
FOR_RIGHTING, FOR_RISING = 3.0, 2.0
WORTH_JOINING = {True: 0.5, False: 0.2}  # the cosine between two downs, with two legs and more
SYMMETRIC = 0.95  # of a biped's poses on the way from the start; one on its side needs others
MOST_PASSES, LEAST_GAIN = 8, 0.04  # of polishing; and the share of the cost that one must save
MOST_AFFECTED = 4  # moves after a changed pose, in which the robot must be back on its way


class Search:
    """Joints that are `fixed` stay where they are. `way` is the best so far, or empty."""

    def __init__(
        self, rehearsal: Rehearsal, start: Array, down: Vector3, fixed: Flags, seed: int
    ) -> None:
        self._rehearsal, self.down, model = rehearsal, down, rehearsal.model
        self._rise = list(np.where(fixed, start, rehearsal.rise))
        self._random = random = np.random.default_rng(seed)
        self._poses = poses = Poses(rehearsal.robot, self._rise[0], fixed, random)
        self._start = parted(model.solids, model.pairs, start, poses.bounds, model.length, random)
        self._trial = Trial(rehearsal, self._start)
        self._is_biped = len(rehearsal.robot.legs) == 2
        self._work, self._allowed = self._run(), 0.0
        self.way: list[Move] = []
        self.rise: list[Move] = []  # from the end of the way to the stance
        self.is_over = False

    def advance(self, steps: float) -> None:
        """Go on for about so many steps of the model."""
        self._allowed += steps
        while self._trial.steps < self._allowed and not self.is_over:
            self.is_over = next(self._work, True) is not None

    def _run(self) -> Iterator[None]:
        trial, style = self._trial, self._rehearsal.style
        for number in range(len(style.doubts)):
            trial.set_round(number, with_risk=False)
            self.rise = trial.along(self._rise, UPRIGHT)
            if self.rise:
                yield from self._grow(number, trial.steps + style.searching)
            if self.way:
                break
        for _ in range(MOST_PASSES):
            before = _cost(self.way)
            yield from self._polish(trial.steps + style.polishing)
            if _cost(self.way) >= (1 - LEAST_GAIN) * before:
                return

    def _grow(self, number: int, until: int) -> Iterator[None]:
        trial, random, is_biped = self._trial, self._random, self._is_biped
        levers, first = self._rehearsal.levers, self.rise[0]
        lying = np.array([[*self.down, 0.0]])
        forward = Tree(
            Move(self._start, self._start, lying, 0.0),
            levers,
            lambda z, height: FOR_RISING * height if is_biped else -FOR_RIGHTING * z,
        )
        goal = first._replace(end=first.start, steps=first.steps[:1])
        backward = Tree(goal, levers, lambda _, height: -FOR_RISING * height)
        ends: tuple[int, int] | None = (0, 0)
        while trial.steps < until:
            if ends and self._join(forward, backward, *ends):
                trial.set_round(number, with_risk=True)
                poses = forward.to_root(ends[0])[::-1] + backward.to_root(ends[1])
                self.way = trial.along(poses, self.down)
                if self.way:
                    return
                trial.set_round(number, with_risk=False)
            yield
            if is_biped and random.random() < 0.5:
                new = self._extend(backward, is_backward=True)
                ends = (forward.nearest(backward, new), new) if new else None
            else:
                new = self._extend(forward, is_backward=False)
                ends = (new, backward.nearest(forward, new)) if new else None

    def _extend(self, tree: Tree, is_backward: bool) -> int | None:
        state = tree.choose(self._random)
        start, down = tree.joints[state], tree.downs[state]
        symmetric = 1.0 if is_backward else SYMMETRIC
        move = self._trial.toward(start, self._poses.near(start, symmetric), down)
        if move and is_backward:  # a tip can't be undone
            back = self._trial.whole(move.end, start, move.down)
            move = move if back and back.down @ down > SAME else None
        return tree.add(move, state) if move else None

    def _join(self, forward: Tree, backward: Tree, near: int, far: int) -> bool:
        end, down = backward.joints[far], backward.downs[far]
        if forward.downs[near] @ down < WORTH_JOINING[self._is_biped]:
            return False
        move = self._trial.toward(forward.joints[near], end, forward.downs[near])
        if move is None:
            return False
        forward.add(move, near)
        return move.end is end and bool(move.down @ down > SAME)

    def _polish(self, until: int) -> Iterator[None]:
        random = self._random
        while self._trial.steps < until and len(self.way) > 1:
            way, kind = self.way, random.random()
            first, count = int(random.integers(len(way) - 1)), 1
            before, pose, after = way[first].start, way[first].end, way[first + 1].end
            if kind < 0.3:
                count = min(int(random.geometric(0.4)), len(way) - 1 - first)
                dropped = [move.end for move in way[first : first + count]]
                poses = [np.mean(dropped, axis=0)] if count > 1 and kind < 0.15 else []
            elif kind < 0.75:
                share = min(max(random.uniform(-0.2, 1.2), 0.0), 1.0)
                poses = [self._poses.drawn_to(pose, before + share * (after - before))]
            else:
                poses = [self._poses.nudged(pose)]
            self._try(first, count, poses)
            yield

    def _try(self, first: int, count: int, poses: list[Array]) -> None:
        """Put `poses` for the ends of `count` moves from the `first`, if that costs less."""
        way, rest = self.way, first + count
        start, down = way[first].start, way[first - 1].down if first else self.down
        moves: list[Move] = []
        ends = poses + [move.end for move in way[rest : rest + MOST_AFFECTED]]
        for last, end in enumerate(ends, rest - len(poses)):
            if (move := self._trial.whole(start, end, down)) is None:
                return
            moves.append(move)
            start, down = end, move.down
            if last >= rest and down @ way[last].down > SAME:
                if _cost(moves) < _cost(way[first : last + 1]):
                    way[first : last + 1] = moves
                return


def _cost(moves: list[Move]) -> float:
    return sum(move.cost for move in moves)
