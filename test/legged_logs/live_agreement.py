"""Compares the analysis of a bag with what the robot itself estimated."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from legged_bench.trials.logs import analysed_states
from legged_logs.reading.bag import open_bag
from legged_logs.reading.bag_log import STATE
from legged_model.arrays import Array


@dataclass(frozen=True)
class Agreement:
    """Between the analysis of a bag and the `balance/state` in it. Lengths are medians, in L."""

    contacts: float  # the share that are the same
    travel: float  # the difference in where the centre of mass ends, as a share of its way
    zmp: float  # each from its own centre of mass, as is the capture point
    capture_point: float


def live_agreement(path: Path) -> Agreement:
    """`path` is a recording of one walk, with no reset."""
    findings, states = analysed_states(path, None)
    by_stamp, pairs = {round(each.time, 6): each for each in states}, []
    with open_bag(path) as bag:
        for connection, _, data in bag.packed(bag.topics(STATE)):
            live = bag.unpack(connection, data)
            stamp = round(live.header.stamp.sec + live.header.stamp.nanosec * 1e-9, 6)
            pairs += [(live, by_stamp[stamp])] if stamp in by_stamp else []

    def both(name: str) -> Array:
        """Live, then analysed."""
        points = [(getattr(live, name), getattr(ours, name)) for live, ours in pairs]
        return np.array([[(a.x, a.y) for a, _ in points], [b[:2] for _, b in points]])

    def apart(name: str) -> float:
        gaps = np.linalg.norm(np.subtract(*(both(name) - both("com"))), axis=1)
        return float(np.median(gaps)) / findings.robot.leg_length

    ways = both("com")[:, -1] - both("com")[:, 0]
    return Agreement(
        contacts=float(np.mean([live.contacts == ours.contacts for live, ours in pairs])),
        travel=float(np.linalg.norm(ways[0] - ways[1]) / np.linalg.norm(ways[0])),
        zmp=apart("zmp"),
        capture_point=apart("capture_point"),
    )
