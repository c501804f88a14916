"""`legged sweep`: many runs of `simulate`, as a table and a plot."""

import math
import os
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from legged_bringup.commands.arguments import PLOT_FORMATS, check_outputs
from legged_bringup.commands.run_options import RunOptions, with_run_options
from legged_bringup.commands.sweep_runs import Runs
from legged_bringup.commands.varying import axis_of
from legged_bringup.progress import progress
from legged_bringup.sweep.axes import MOST_RUNS, Axis, check_size
from legged_bringup.sweep.pool import in_parallel
from legged_bringup.sweep.table import FIGURES, Table
from legged_logs.output.text import printable
from legged_model.errors import InputError, check_known
from legged_model.files.writing import output_file

VARY = "NAME=A,B,C or NAME=START:STOP:STEP; NAME:=... for xacro. May be repeated."


class _Tried(Exception):
    """Drops the draft of an output that was opened only to see that it can be written."""


@with_run_options
def sweep(
    options: RunOptions,
    vary: Annotated[list[str] | None, Option(metavar="NAME=VALUES", help=VARY)] = None,
    seeds: Annotated[
        int, Option(min=1, max=MOST_RUNS, help="How many for each choice, from --seed on.")
    ] = 1,
    csv: Annotated[
        Path, Option(help="The table. If it is there, the sweep goes on where it stopped.")
    ] = Path("sweep.csv"),
    plot: Annotated[
        Path | None, Option(help="A PNG, SVG or PDF file; a PNG beside the table if not given.")
    ] = None,
    show: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="What to plot. May be repeated.")
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, max=256, help="Runs at a time; one a core if not given.")
    ] = None,
) -> None:
    """Make many runs, on every core, and tabulate and plot them.

    It takes the options of `legged simulate`, and makes a run for every choice of what is varied.
    """
    plot = plot or csv.parent / f"{csv.stem}.png"
    check_outputs(csv=(csv, ()), plot=(plot, PLOT_FORMATS))
    for name in show or ():
        check_known("column", name, FIGURES)
    axes = _axes(options, vary or (), seeds)
    runs = Runs(options, axes)
    table = Table(csv, axes, runs.values)
    with suppress(_Tried), output_file(plot):  # a draft that stayed open would outlive a kill
        raise _Tried
    table.save()
    _fill(table, runs, jobs or len(os.sched_getaffinity(0)))
    from legged_bringup.sweep.plot import plot_sweep  # matplotlib loads slowly

    with output_file(plot) as draft:
        title = "" if any(axis.name == "robot" for axis in axes) else Path(options.robot).name
        plot_sweep(table, list(dict.fromkeys(show or ())), title, draft)
    falls = sum(row.get("fell") == "1" for row in table.results.values())
    errors = [row["error"] for row in table.results.values() if row.get("error")]
    print(f"Of {len(runs.values)} runs, {falls} fell and {len(errors)} could not be made.")
    for error in errors[:1]:
        print(f"The first error: {printable(error)}")
    print(f"Wrote {csv} and {plot}")


def _axes(options: RunOptions, texts: Iterable[str], seeds: int) -> list[Axis]:
    axes = [axis_of(text) for text in texts]
    if seeds > 1 or all(axis.name != "seed" for axis in axes):
        axes.append(Axis("seed", tuple(map(str, range(options.seed, options.seed + seeds)))))
    names = [axis.name for axis in axes]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is varied twice; give all its values in one list")
    if "speed" in names and not (options.velocity or options.goal or {"vx", "vy"} & set(names)):
        raise InputError("speed is a factor on --velocity, which is not given; vary vx, in m/s")
    check_size(math.prod(len(axis.values) for axis in axes))
    return axes


def _fill(table: Table, runs: Runs, jobs: int) -> None:
    total = len(runs.values)
    missing = [name for name in runs.values if name not in table.results]
    print(f"{len(missing)} of {total} runs to make, {jobs} at a time", file=sys.stderr)
    try:
        with (
            progress("sweeping") as show,
            closing(in_parallel(runs.make, missing, jobs)) as answers,
        ):
            for name, answer in answers:
                runs.check_files()
                table.add(name, {"error": answer} if isinstance(answer, str) else answer)
                table.save()
                show(len(table.results) / total)
    except KeyboardInterrupt:
        print(f"Stopped. The same command goes on from what {table.path} holds.", file=sys.stderr)
        raise
