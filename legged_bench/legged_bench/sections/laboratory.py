"""The section on sweeps and the herd."""

from functools import partial

from legged_bench.figures import ALWAYS, Case, Section, Target
from legged_bench.trials import laboratory
from legged_bench.trials.laboratory import GAP, PACE, SAME, SHARE, SWEEP, UP


def sections() -> list[Section]:
    """Both are timed, so the machine must be quiet."""
    herd = partial(laboratory.herd, "quadruped", 8, 60.0)
    crosses = {GAP: Target(low=0.01), UP: ALWAYS, PACE: Target(low=1)}
    cases = [
        Case("Eight quadrupeds, for a minute", herd, crosses, 3),
        Case("A sweep of 100 runs", laboratory.sweep, {SHARE: Target(high=0.6), SAME: ALWAYS}, 1),
    ]
    method = (
        "[The herd](sweeps.md#a-herd) crosses the `field` with no physics, as fast as it can and "
        "with no page open. An outline is the convex hull, from above, of all a robot's collision "
        "shapes as they are posed, and every pair is compared at every tick. The sweep is "
        f"`legged {SWEEP}`, timed from its start to its plot with `--jobs 1` and with `--jobs 2`."
    )
    return [Section("laboratory", "The herd and a sweep", method, cases, timed=True)]
