"""Runs the trials of a section on every core."""

import itertools
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from legged_bench.figures import Result, Section, Unavailable


def measure(section: Section, seeds: int, jobs: int, advance: Callable[[], None]) -> list[Result]:
    """`advance` is called as each trial ends."""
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
