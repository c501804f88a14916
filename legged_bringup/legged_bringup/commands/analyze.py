"""`legged analyze`: balance from a bag or a CSV file."""

import itertools
import json
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from legged_balance.balancer import Balancer
from legged_balance.state import BalanceState
from legged_bringup.commands.arguments import check_outputs
from legged_bringup.progress import progress
from legged_logs.analysis.findings import Findings
from legged_logs.analysis.run import analyze_log
from legged_logs.output.series import SERIES_START, SeriesWriter
from legged_logs.output.summary import REPORT_START, summary, summary_text
from legged_logs.reading import open_log
from legged_logs.reading.log import Log
from legged_model.files.writing import output_file


def analyze(
    log: Annotated[Path, typer.Argument(help="A bag (MCAP, SQLite or ROS 1) or a CSV file.")],
    robot: Annotated[
        str | None, typer.Option(help="A name or a file; a bag may carry its own description.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write the HTML report here.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Write the state of every tick here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not text.")] = False,
    imu_topic: Annotated[str | None, typer.Option(help="For a bag with several.")] = None,
    joints_topic: Annotated[str | None, typer.Option(help="For a bag with several.")] = None,
) -> None:
    """Find the gait, the margins, the slips and what led to a fall, from the IMU and the joints.

    With none of --report, --csv and --json, the report goes to a new file in this folder.
    """
    if not (report or csv or as_json):
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        names = (Path(f"{log.resolve().stem}-report{ending}.html") for ending in endings)
        report = next(itertools.filterfalse(os.path.lexists, names))
    check_outputs(report=(report, ()), csv=(csv, ()))
    with ExitStack() as stack:
        source = stack.enter_context(open_log(log, robot, imu_topic, joints_topic))
        page = report and stack.enter_context(output_file(report, REPORT_START))
        with ExitStack() as export:
            on_state = None
            if csv:
                draft = export.enter_context(output_file(csv, SERIES_START))
                table = export.enter_context(draft.open("w", encoding="utf-8"))
                on_state = SeriesWriter(table, source.robot).add
            findings = _with_progress(source, on_state)
        if page:
            from legged_logs.output.report import report as report_of  # matplotlib loads slowly

            page.write_text(report_of(findings, log.resolve().name), encoding="utf-8")
    facts = summary(findings)
    print(json.dumps(facts, indent=2) if as_json else summary_text(facts), flush=True)
    for path in filter(None, (report, csv)):
        print(f"wrote {path}", file=sys.stderr)


def _with_progress(log: Log, on_state: Callable[[BalanceState], None] | None) -> Findings:
    with progress("analyzing") as show:

        def follow(balancer: Balancer) -> None:
            if on_state:
                on_state(balancer.state)
            show(log.progress)

        return analyze_log(log, follow)
