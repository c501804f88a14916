"""What the benchmark is made of: sections of cases, each a trial whose figures have targets."""

import itertools
import math
import multiprocessing
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

Figures = Mapping[str, float | bool]


class Unavailable(Exception):
    """A trial can't run on this machine. The message says what is missing."""


@dataclass(frozen=True)
class Target:
    """Bounds on a number on every seed, or on the share of seeds on which a claim holds."""

    low: float = -math.inf
    high: float = math.inf
    seeds: int = 0  # on which a share is judged, if it names a number


ALWAYS = Target(low=1.0)


@dataclass(frozen=True)
class Case:
    """`trial` takes a seed. It runs in another process, so it is a function or a partial of one."""

    label: str
    trial: Callable[[int], Figures]
    targets: Mapping[str, Target] = field(default_factory=dict)
    seeds: int | None = None  # None takes what its targets name, or else the run's

    def seed_count(self, usual: int) -> int:
        """How many times to run the trial."""
        named = max((target.seeds for target in self.targets.values()), default=0)
        return self.seeds or named or usual


@dataclass(frozen=True)
class Result:
    """What a case gave, or why it could not run."""

    case: Case
    figures: Sequence[Figures]  # one a seed
    unavailable: str = ""

    def values(self, name: str) -> list[float | bool]:
        """One figure, from each seed that gave it."""
        return [figures[name] for figures in self.figures if name in figures]

    def meets(self, name: str) -> bool:
        """Whether the figure is within its target."""
        target, values = self.case.targets[name], self.values(name)
        if values and isinstance(values[0], bool):
            return sum(values) / len(values) >= target.low
        return bool(values) and all(target.low <= value <= target.high for value in values)


@dataclass(frozen=True)
class Section:
    """One table of the page. `name` is for `--only`, and `method` says how it is measured."""

    name: str
    title: str
    method: str
    cases: Sequence[Case]
    timed: bool = False  # its trials run one at a time, so that they don't slow each other
    plot: Callable[[Sequence[Result], Path], None] | None = None
    tabulates: Callable[[str], bool] = lambda name: True  # figures that the plot alone shows: False


def measure(section: Section, seeds: int, jobs: int, advance: Callable[[], None]) -> list[Result]:
    """Run a section's trials in `jobs` processes. `advance` is called as each trial ends."""
    context = multiprocessing.get_context("spawn")  # a fork would inherit the progress bar's thread
    pool = ProcessPoolExecutor(1 if section.timed else jobs, context)
    try:
        pending = [
            [pool.submit(case.trial, seed) for seed in range(case.seed_count(seeds))]
            for case in section.cases
        ]
        for future in itertools.chain(*pending):
            future.add_done_callback(lambda _: advance())
        results = []
        for case, futures in zip(section.cases, pending, strict=True):
            try:
                results.append(Result(case, [future.result() for future in futures]))
            except Unavailable as reason:
                results.append(Result(case, [], str(reason)))
        return results
    finally:
        pool.shutdown(cancel_futures=True)
