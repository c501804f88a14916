"""The section of `legged bench` on a stream of elevation maps."""

from functools import partial

from legged_bench.figures import Case, Section, Target
from legged_bench.sections.system import FLAT
from legged_bench.trials.elevation_map import CELLS, RATE, TERRAIN, mapped_walk
from legged_bench.trials.graph import SOAK_SECONDS
from legged_sim.ros.lockstep import OLDEST_PLAN


def sections() -> list[Section]:
    """Ten minutes with a map, and ten without."""
    targets = {
        "walks for (s)": Target(low=SOAK_SECONDS),
        "maps taken a second": Target(low=0.98 * RATE),
        "late plans": Target(0, 0),
        "memory grows by (%)": FLAT,
    }
    stream = Section(
        "elevation_map",
        "Ten minutes of elevation maps",
        f"With `lockstep:=false`, the quadruped walks in a circle on `{TERRAIN}`, while the "
        f"simulator publishes a map of {CELLS} by {CELLS} cells at {RATE:g} Hz, with its usual "
        "noise and unknown cells. A plan is late if `balance` has to follow the one before it for "
        f"over {1e3 * OLDEST_PLAN:g} ms, which is when a simulator in lockstep would wait. The gap "
        "is on the wall clock, at another node. Memory is that of `gait`, from the first minute's "
        "end to the last's. The run with no map shows what the computer itself causes.",
        [
            Case("`mapper:=elevation`", partial(mapped_walk, "elevation"), targets, 1),
            Case("`mapper:=none`", partial(mapped_walk, "none"), seeds=1),
        ],
        timed=True,
    )
    return [stream]
