"""Proposes joint positions at random. A biped's are most often alike on both sides."""

import numpy as np
from numpy.random import Generator

from legged_model.arrays import Array, Flags, Indices
from legged_model.kinematics.forward import posed
from legged_model.robot import Robot

OFF_THE_STOPS = 0.05  # rad
MIRROR = np.array([1.0, -1.0, 1.0])
Pattern = tuple[Indices, Array]  # the joint that each one copies, and the sign with which it does


class Poses:
    """Joints that are `fixed` stay as they are at the `goal`."""

    def __init__(self, robot: Robot, goal: Array, fixed: Flags, random: Generator) -> None:
        limits, data = robot.limits, posed(robot)
        spare = np.minimum(OFF_THE_STOPS, (limits.upper - limits.lower) / 2)
        self._lower = np.where(fixed, goal, np.minimum(limits.lower + spare, goal))
        self._upper = np.where(fixed, goal, np.maximum(limits.upper - spare, goal))
        self.bounds = np.array([self._lower, self._upper])
        self._goal, self._random, self._is_biped = goal, random, len(robot.legs) == 2
        places, axes = np.array([each.translation for each in data.oMi])[2:], data.J[3:, 6:].T
        self._mirror = _mirror(places / robot.leg_length, axes)

    def near(self, pose: Array, symmetric: float) -> Array:
        """Some of its joints go elsewhere. A biped's is `symmetric` with that probability."""
        random, count = self._random, len(pose)
        kind, extent, pattern = random.random(3).tolist()
        if kind < 0.5:  # beyond the range, since a limit is often the best place
            wanted = self._lower + (self._upper - self._lower) * random.uniform(-0.3, 1.3, count)
        else:
            wanted = pose + random.normal(0.0, 0.3 if kind < 0.75 else 0.8, count)
        chance = random.random(count)
        wanted = np.where(chance < 0.25 + 0.65 * extent, wanted, pose)
        wanted = np.where(chance > 0.9, self._goal, wanted)
        if self._is_biped and pattern < symmetric:
            wanted = self._goal + _copied(wanted - self._goal, self._mirror)
        return self._within(wanted)

    def drawn_to(self, pose: Array, other: Array) -> Array:
        """Some of its joints go part or all of the way to the `other`."""
        chosen, share = self._some(), min(1.0, 1.5 * self._random.random())
        if self._is_biped and self._random.random() < 0.7:
            chosen = chosen[self._mirror[0]]
        return self._within(pose + share * chosen * (other - pose))

    def nudged(self, pose: Array) -> Array:
        """Some of its joints move a little."""
        random = self._random
        change = random.normal(0.0, 0.25 * random.random(), len(pose)) * self._some()
        if self._is_biped and random.random() < 0.7:
            change = _copied(change, self._mirror)
        return self._within(pose + change)

    def _some(self) -> Flags:
        return self._random.random(len(self._goal)) < 0.05 + self._random.random() ** 2

    def _within(self, pose: Array) -> Array:
        return np.minimum(np.maximum(pose, self._lower), self._upper)


def _copied(change: Array, pattern: Pattern) -> Array:
    return pattern[1] * change[pattern[0]]


def _mirror(places: Array, axes: Array) -> Pattern:
    """Each joint follows its mirror image. One that is its own, as a waist's roll, stays still."""
    joints, alike = np.arange(len(axes)), -(axes * MIRROR) @ axes.T
    apart = np.linalg.norm(places[:, None] * MIRROR - places, axis=2)
    twins = (apart + 1 - np.abs(alike)).argmin(axis=1)
    signs = np.sign(alike[joints, twins])
    return np.minimum(twins, joints), np.select(
        (twins < joints, twins > joints), (signs, 1), signs > 0
    )
