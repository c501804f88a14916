"""Finds the spans in which a sensor is silent, and keeps their readings from the estimator."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from legged_balance.signals import Sensors
from legged_logs.reading.plausibility import SLOWEST_TICK
from legged_model.arrays import Flags
from legged_model.errors import listed
from legged_model.robot import Robot

BRIDGED = 0.1  # s of silence that the estimator bridges, and is not misled
DROPOUT = 0.2  # s, the same when all fall silent together, and none is stale beside another
MISSED = 2.0  # of a slow sensor's periods, which are no gap either
SMOOTHING = 0.1  # of the measured periods


@dataclass(frozen=True)
class Gap:
    """`sensor` is "IMU", "joints", or such as "joint knee". Times are in s since the log began."""

    sensor: str
    start: float
    end: float

    def __str__(self) -> str:
        span = f"from {self.start:.2f} to {self.end:.2f} s"
        return f"the log has no reading of the {self.sensor} {span}"


class GapFinder:
    """A reading waits until the IMU and each joint of the legs have been heard since."""

    def __init__(self, robot: Robot, start: float) -> None:
        self._joints = robot.leg_joint_indices
        self._names = np.array(robot.joint_names)[self._joints]
        self._heard = np.full(1 + len(self._joints), start)  # the IMU, then the joints
        self._periods = np.full(len(self._heard), SLOWEST_TICK)
        self._waiting: deque[tuple[float, Sensors]] = deque()

    def add(self, time: float, sensors: Sensors) -> Iterator[tuple[float, Sensors | Gap]]:
        """The gaps that end now, and the readings that are now known to be in none."""
        given = np.full(len(self._heard), sensors.angular_velocity is not None)
        positions = sensors.joint_positions
        given[1:] = positions is not None and np.isfinite(positions)[self._joints]
        yield from self._close(time, given)
        periods = np.minimum(time - self._heard, SLOWEST_TICK)
        self._periods += given * SMOOTHING * (periods - self._periods)
        self._heard[given] = time
        self._waiting.append((time, sensors))
        while self._waiting and self._waiting[0][0] <= self._heard.min():
            yield self._waiting.popleft()

    def finish(self, time: float) -> Iterator[tuple[float, Sensors | Gap]]:
        """The same, when no reading follows the one at `time`."""
        yield from self._close(time, np.ones(len(self._heard), bool))
        yield from self._waiting

    def _close(self, time: float, given: Flags) -> Iterator[tuple[float, Gap]]:
        bridged = DROPOUT if np.ptp(self._heard) <= self._periods.max() else BRIDGED
        silent = time - self._heard > np.maximum(MISSED * self._periods, bridged)
        if not silent.any():
            return
        self._waiting.clear()
        for start in sorted(set(self._heard[silent & given].tolist())):
            ending = given & (self._heard == start)
            names = self._names[ending[1:]]
            sensors = ["IMU"] if ending[0] else []
            if len(names):
                sensors.append("joints" if ending[1:].all() else listed("joint", names))
            yield time, Gap(" and the ".join(sensors), start, time)
