"""Adds up what the motors did, from the torques in a log."""

import dataclasses
import math

import numpy as np

from legged_model.arrays import Array
from legged_model.effort import Effort, sampled_effort
from legged_model.robot import Robot

BLOCK = 500  # readings that are held before they are added up
MISSING = 0.01  # of the time, for which a leg's joint may lack a torque


class EffortMeter:
    """Its memory does not grow with the log."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._block: list[tuple[float, Array, Array]] = []
        self._total: Effort | None = None
        self._lacking = 0.0  # s

    def add(self, seconds: float, torques: Array, velocities: Array) -> None:
        """A reading that stands for so many seconds. A torque that is not known is NaN."""
        self._block.append((seconds, torques, velocities))
        if len(self._block) == BLOCK:
            self._add_up()

    def effort(self, distance: float) -> Effort | None:
        """So far, for a way of so many metres. None if the log has no torque but zero."""
        self._add_up()
        if self._total is None or not (self._total.peak_torques > 0).any():
            return None
        return dataclasses.replace(self._total, distance=distance)

    @property
    def work(self) -> float:
        """So far, in joules. NaN unless every joint of the legs has had its torques."""
        self._add_up()
        total = self._total
        return total.work if total and self._lacking <= MISSING * total.seconds else math.nan

    def _add_up(self) -> None:
        if self._block:
            seconds, torques, velocities = map(np.array, zip(*self._block))
            legs = torques[:, self._robot.leg_joint_indices]
            self._lacking += float(seconds @ np.isnan(legs).any(axis=1))
            new = sampled_effort(self._robot, seconds, torques, velocities, 0.0)
            self._total, self._block = _joined(self._total, new) if self._total else new, []


def _joined(first: Effort, second: Effort) -> Effort:
    """A joint that only one of them knows has that one's figures."""
    seconds = first.seconds + second.seconds
    squares = first.seconds * first.rms_torques**2 + second.seconds * second.rms_torques**2
    either = np.fmax(first.rms_torques, second.rms_torques)
    return dataclasses.replace(
        first,
        seconds=seconds,
        work=first.work + second.work,
        peak_torques=np.fmax(first.peak_torques, second.peak_torques),
        rms_torques=np.where(np.isnan(squares), either, np.sqrt(squares / seconds)),
    )
