"""The resting states that a search has reached, and which of them to go on from."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from legged_balance.righting.quasi_static import DOWN, HEIGHT
from legged_balance.righting.rehearsal import Move
from legged_model.arrays import Array, Vector3

CELL_TILT, CELL_HEIGHT = 0.25, 0.08  # rad and L
TILT_LEVER = 3.0  # L that a radian of tilt counts as, between two states
FROM_THE_CHEAPEST = 0.6  # of a cell's states; otherwise from any, which a narrow way needs


class Tree:
    """States are numbered, and sorted into cells by their tilt and their height.

    A cell is chosen in proportion to its `promise`, a function of down's z and of the height.
    """

    def __init__(self, root: Move, levers: Array, promise: Callable[[float, float], float]) -> None:
        self._levers, self._promise = levers, promise
        self.joints: list[Array] = []
        self.downs: list[Vector3] = []
        self._parents: list[int] = []
        self._costs: list[float] = []
        self._keys = np.empty((1024, len(levers) + 3), np.float32)
        self._cells: dict[tuple[int, ...], int] = {}
        self._members: list[list[int]] = []  # of each cell, with the cheapest first
        self._promises, self._visits = np.empty(0), np.empty(0)
        self.add(root, -1)

    def add(self, move: Move, parent: int) -> int:
        """The state in which the move ends. Returns its number."""
        state, down, height = len(self.joints), move.down, move.steps[-1, HEIGHT]
        if state == len(self._keys):
            self._keys = np.vstack((self._keys, self._keys))
        self._keys[state] = np.concatenate((move.end * self._levers, down * TILT_LEVER))
        self.joints.append(move.end)
        self.downs.append(down)
        self._parents.append(parent)
        self._costs.append(self._costs[parent] + move.cost if state else 0.0)
        tilt = (round(each / CELL_TILT) for each in move.steps[-1, DOWN].tolist())
        cell = self._cells.setdefault((*tilt, round(height / CELL_HEIGHT)), len(self._members))
        if cell == len(self._members):
            self._members.append([])
            self._promises = np.append(self._promises, math.exp(self._promise(down[2], height)))
            self._visits = np.append(self._visits, 0.0)
        members = self._members[cell]
        if members and self._costs[state] < self._costs[members[0]]:
            members.insert(0, state)
            self._visits[cell] /= 2
        else:
            members.append(state)
        return state

    def choose(self, random: Generator) -> int:
        """A state to go on from."""
        jitter = random.uniform(1.0, 1.2, len(self._visits))
        cell = int(np.argmax(self._promises / (1 + self._visits) * jitter))
        self._visits[cell] += 1
        members = self._members[cell]
        return members[0 if random.random() < FROM_THE_CHEAPEST else random.integers(len(members))]

    def nearest(self, other: "Tree", state: int) -> int:
        """To a state of another tree."""
        apart = self._keys[: len(self.joints)] - other._keys[state]
        return int(np.einsum("ij,ij->i", apart, apart).argmin())

    def to_root(self, state: int) -> list[Array]:
        """The joint positions on the way from a state, and with it."""
        way = []
        while state >= 0:
            way.append(self.joints[state])
            state = self._parents[state]
        return way
