"""The running graph, fed with elevation maps. It needs the machine to itself."""

import time

from legged_bench.figures import Figures
from legged_bench.trials.graph import SOAK_SECONDS, megabytes, running, walk

CELLS, RATE = 200, 10.0  # a side, and Hz
TERRAIN = "rough"  # so that footholds are really searched for
SETTLING = 3.0  # s, before anything is counted


def mapped_walk(
    mapper: str, seed: int, seconds: float = SOAK_SECONDS, priority: int = 0
) -> Figures:
    """With `lockstep:=false`. It ends early if the robot stops or falls."""
    ground = {"terrain": TERRAIN, "mapper": mapper, "map_cells": str(CELLS), "map_rate": str(RATE)}
    graph = {"nodes": "gait,balance,simulator", "lockstep": "false", "priority": str(priority)}
    with running(seed=str(seed), **graph, **ground) as (meter, pids):
        from legged_bench.ros.plan_watch import PlanWatch

        meter.watch_state()
        walk(meter, time.monotonic() + SETTLING)
        watch, began, start = PlanWatch(meter), time.monotonic(), meter.robot_time
        walk(meter, began + seconds / 10)
        early, maps, counted_from = megabytes(pids[:1]), watch.maps_taken, time.monotonic()
        walk(meter, began + seconds)
        ended, memory = time.monotonic(), megabytes(pids[:1])
    return {
        "walks for (s)": ended - began,
        "times real time": (meter.robot_time - start) / (ended - began),
        "maps taken a second": (watch.maps_taken - maps) / (ended - counted_from),
        "plans on the map (%)": 100 * watch.mapped / max(watch.plans, 1),
        "late plans": watch.late,
        "oldest plan followed (ms)": 1e3 * watch.oldest,
        "longest gap between plans (ms)": 1e3 * watch.longest_gap,
        "memory of `gait` (MB)": memory,
        "memory grows by (%)": 100 * (memory / early - 1),
    }
