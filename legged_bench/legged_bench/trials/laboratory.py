"""The herd of `examples/`, and a sweep on one core and on two."""

import importlib
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from types import ModuleType

import numpy as np
import pinocchio as pin

from legged_bench.figures import Figures, Unavailable
from legged_model import Robot, load_robot
from legged_model.description.outline import outline
from legged_model.kinematics.forward import link_pose, posed
from legged_setup.interpreter import python_module
from legged_sim import Truth, load_terrain

HERD = Path(__file__).parents[3] / "examples" / "herd"
GAP, PACE, WAY = "least gap between outlines (m)", "times real time", "least way made (m)"
SPREAD = "furthest from the middle, at the end (m)"
SHARE, SAME, UP = "share of the time in turn", "the tables are the same", "all stay up"
SWEEP = "sweep quadruped --seconds 4 --vary gait=walk,trot --vary vx=0.1:1:0.1 --seeds 5"
DIRECTIONS = np.exp(2j * np.pi * np.arange(72) / 72).view(float).reshape(-1, 2).T


def least_gap(robot: Robot, truths: Sequence[Truth]) -> float:
    """Between any two robots' convex outlines from above, as they are posed. Negative if they meet.

    It is the widest strip, of those in `DIRECTIONS`, that parts the two: never more than the gap.
    """
    reaches = []
    for truth in truths:
        body = pin.SE3(truth.body_rotation, truth.body_position)
        data = posed(robot, truth.joint_positions, body)
        hull = outline((shape, link_pose(robot, data, shape.link)) for shape in robot.shapes)
        along, radii = hull.points[:, :2] @ DIRECTIONS, hull.radii[:, None]
        reaches.append(((along - radii).min(axis=0), (along + radii).max(axis=0)))
    pairs = itertools.combinations(reaches, 2)
    return min(float(np.max(low - high)) for (low, _), (_, high) in pairs)


def example(module: str) -> ModuleType:
    """One of the herd's files. They import each other, as a program's files do."""
    if not HERD.is_dir():
        raise Unavailable("it needs a checkout, for examples/herd")
    sys.path.insert(0, str(HERD))
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise Unavailable(f"it needs {error.name}") from None
    finally:
        sys.path.remove(str(HERD))


def herd(name: str, count: int, seconds: float, seed: int) -> Figures:
    """As fast as it goes, with no page open. The outlines are judged at every tick, afterwards."""
    robot, animals = load_robot(name), example("animals")
    with closing(animals.herd(robot, load_terrain("field", robot, seed), count)) as ticks:
        first, began = next(ticks), time.monotonic()
        moments = list(itertools.islice(ticks, round(seconds / animals.TICK)))
        elapsed = time.monotonic() - began
    start, end = (np.array([each.com[:2] for each in now]) for now in (first, moments[-1]))
    return {
        GAP: min(least_gap(robot, truths) for truths in moments),
        WAY: float((end - start)[:, 0].min()),
        SPREAD: float(np.hypot(*(end - end.mean(axis=0)).T).max()),
        UP: not any(truth.fallen for truths in moments for truth in truths),
        PACE: seconds / elapsed,
    }


def sweep(_: int) -> Figures:
    """The whole command, with its start and its plot, on one core and then on two."""
    if len(os.sched_getaffinity(0)) < 2:
        raise Unavailable("it needs two cores")
    seconds, tables = [], []
    for jobs in ("1", "2"):
        with tempfile.TemporaryDirectory() as folder:
            table, began = Path(folder, "sweep.csv"), time.monotonic()
            words = [*SWEEP.split(), "--jobs", jobs, "--csv", str(table)]
            subprocess.run(
                [*python_module("legged_bringup.cli"), *words], check=True, capture_output=True
            )
            seconds.append(time.monotonic() - began)
            tables.append(table.read_text())
    return {
        "runs": tables[1].count("\n") - 1,
        "in turn (s)": seconds[0],
        "on two cores (s)": seconds[1],
        SHARE: seconds[1] / seconds[0],
        SAME: tables[0] == tables[1],
    }
