"""What the last few seconds have cost the motors."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from legged_balance.state import BalanceState
from legged_model.arrays import Array, Vector3
from legged_model.effort import sampled_effort
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.robot import Robot

WINDOW = 4.0  # s, as for `legged simulate`
SHORTEST_WINDOW = 1.0  # s: less than a stride tells nothing
PERIOD = 0.5  # s between two reckonings
LONGEST_GAP = 0.5  # s between two joint states, after which the window begins anew
MOST_SAMPLES = 8000

MEASURING = {"missing": "Measuring. This takes a second of joint_states."}
NO_EFFORTS = {"missing": "joint_states carries no efforts, so the torques are not known."}


class EffortMeter:
    """`reading` is `Effort.summary` with the window's `seconds`, or says what is `missing`."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._places = {name: place for place, name in enumerate(robot.joint_names)}
        self._samples: deque[tuple[float, Array]] = deque(maxlen=MOST_SAMPLES)
        # Where it has got to, with every turn straightened: a circle counts, and a sway does not.
        self._way: deque[tuple[float, Vector3]] = deque(maxlen=MOST_SAMPLES)
        self._reckoned_at = -np.inf
        self.reading: dict[str, Any] = MEASURING

    def add_joints(
        self, time: float, names: Sequence[str], efforts: Array, velocities: Array
    ) -> None:
        """The fields of a JointState. A joint that it leaves out keeps its last values."""
        samples = self._samples
        if samples and not -LONGEST_GAP < time - samples[-1][0] < LONGEST_GAP:
            samples.clear()
        row = samples[-1][1].copy() if samples else np.full((2, len(self._places)), np.nan)
        ours = [index for index, name in enumerate(names) if name in self._places]
        places = [self._places[names[index]] for index in ours]
        for part, values in zip(row, (efforts, velocities)):
            if len(values) == len(names):
                part[places] = values[ours]
        samples.append((max(time, samples[-1][0]) if samples else time, row))
        while samples[0][0] < time - WINDOW:
            samples.popleft()

    def add_state(self, state: BalanceState, is_up: bool) -> None:
        """Its times rise. The way of a robot that is not up is not known."""
        way = self._way
        then, place = way[-1] if way else (state.time, np.zeros(3))
        velocity = state.com_velocity @ yaw_rotation(yaw_of(state.body_rotation))
        way.append((state.time, place + velocity * (state.time - then)))
        while way and (not is_up or way[0][0] < state.time - WINDOW - PERIOD):
            way.popleft()
        if state.time >= self._reckoned_at + PERIOD:
            self._reckoned_at, self.reading = state.time, self._reckon(state.time)

    def _reckon(self, now: float) -> dict[str, Any]:
        times = np.array([time for time, _ in self._samples])
        if not len(times) or times[-1] < now - LONGEST_GAP or np.ptp(times) < SHORTEST_WINDOW:
            return MEASURING
        rows = np.array([row for _, row in self._samples])[1:]
        torques, velocities = np.where(np.isfinite(rows), rows, np.nan).transpose(1, 0, 2)
        if not np.nan_to_num(torques).any():  # some drivers fill the field with zeros
            return NO_EFFORTS
        distance = self._distance(times[0], times[-1])
        with np.errstate(all="ignore"):
            effort = sampled_effort(self._robot, np.diff(times), torques, velocities, distance)
            reading = {**effort.summary(), "seconds": round(effort.seconds, 1)}
        if np.isnan(velocities).all():
            reading |= {"cost_of_transport": None, "power": None}
        return reading

    def _distance(self, start: float, end: float) -> float:
        if not self._way or self._way[0][0] > start + PERIOD:
            return 0.0
        times, places = (np.array(column) for column in zip(*self._way))
        first, last = np.transpose([np.interp([start, end], times, axis) for axis in places.T])
        return float(np.linalg.norm(last - first))
