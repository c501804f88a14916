"""Runs the trials of a section on every core."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from legged_bench.figures import Result, Section, Unavailable


def trial_count(section: Section, seeds: int) -> int:
    return sum(case.seeds or seeds for case in section.cases)


def measure(section: Section, seeds: int, jobs: int, advance: Callable[[], None]) -> list[Result]:
    """`advance` is called as each trial ends."""
    context = multiprocessing.get_context("spawn")  # a fork would inherit the progress bar's thread
    pool = ProcessPoolExecutor(1 if section.timed else jobs, context)
    try:
        pending = [
            [pool.submit(case.trial, seed) for seed in range(case.seeds or seeds)]
            for case in section.cases
        ]
        for futures in pending:
            for future in futures:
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
