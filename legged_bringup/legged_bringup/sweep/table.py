"""A sweep's CSV file. It is whole after each run, so it is also what a sweep resumes from."""

import csv
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from legged_bringup.sweep.axes import NUMBER, Axis
from legged_logs.output.text import cell_text
from legged_model.errors import InputError
from legged_model.files.reading import open_text
from legged_model.files.writing import output_file

FIGURES = {  # the columns of numbers, with their units
    "fell": "share of the seeds",
    "ended_at": "s",
    "steps": "",
    **dict.fromkeys(("x", "y", "z"), "m"),
    "heading": "rad",
    **dict.fromkeys(("mean_vx", "mean_vy"), "m/s"),
    "mean_wz": "rad/s",
    "cost_of_transport": "",
    **dict.fromkeys(("power", "heat"), "W"),
    **dict.fromkeys(("peak_torque_share", "rms_torque_share"), "of the limit"),
    **dict.fromkeys(("reached_goal", "touched_wall"), "share of the seeds"),
    "got_up_at": "s",
}
RESULTS = (*FIGURES, "status", "cause", "error")
ANOTHER = "give --csv another name, or delete the file to start afresh"

Row = dict[str, str]


def result_cells(facts: Mapping[str, Any]) -> Row:
    """The cells of `RESULTS`, from a `run_summary`. A torque's share is the worst joint's."""
    values = {**facts, "ended_at": facts["seconds"]}
    values |= zip(("x", "y", "z"), facts["position"])
    values |= zip(("mean_vx", "mean_vy", "mean_wz"), facts["mean_velocity"])
    for torque in ("peak_torque", "rms_torque"):
        joints = (facts["joints"] or {}).values()
        shares = (each[torque] / each["torque_limit"] for each in joints if each[torque])
        values[f"{torque}_share"] = max(shares, default=None)
    known = {name: values[name] for name in FIGURES if values[name] is not None}
    cells = {name: f"{value:.9g}" for name, value in known.items() if math.isfinite(value)}
    return cells | {name: facts[name] or "" for name in ("status", "cause")}


class Table:
    """`runs` has each run's value of each axis, under a name that stands for all its inputs."""

    def __init__(self, path: Path, axes: Sequence[Axis], runs: Mapping[str, Sequence[str]]) -> None:
        self.path, self.axes, self.runs = path, axes, runs
        self._titles = [*(cell_text(axis.name) for axis in axes), *RESULTS, "run"]
        self.results: dict[str, Row] = {}
        self._lines: dict[str, list[str]] = {}
        try:
            if path.exists():
                self._resume()
        except (OSError, csv.Error, LookupError, UnicodeError) as error:
            raise InputError(f"cannot read {path} ({error}); {ANOTHER}") from None

    def add(self, run: str, cells: Row) -> None:
        """A run's result. `save` writes it."""
        self.results[run] = cells
        texts = [*self.runs[run], *(cells.get(name, "") for name in RESULTS), run]
        self._lines[run] = [text if NUMBER.fullmatch(text) else cell_text(text) for text in texts]

    def save(self) -> None:
        """In the sweep's order, whichever run ended first."""
        with output_file(self.path) as draft, draft.open("w", encoding="utf-8") as file:
            lines = (self._lines[run] for run in self.runs if run in self._lines)
            csv.writer(file, lineterminator="\n").writerows([self._titles, *lines])

    def _resume(self) -> None:
        """A run that ended in an error is left to be tried again, and so is a row cut short."""
        if not self.path.is_file():
            raise InputError(f"{self.path} is no ordinary file; give --csv the name of one")
        with open_text(self.path) as file:
            reader = csv.reader(file)
            rows = ([cell.strip() for cell in cells] for cells in reader if "".join(cells).strip())
            if next(rows, self._titles) != self._titles:
                raise InputError(
                    f"{self.path} does not have this sweep's header: it is another table, or a "
                    f"spreadsheet has changed it; {ANOTHER}"
                )
            for cells in rows:
                where, row = f"{self.path}, line {reader.line_num}", dict(zip(self._titles, cells))
                run = row.get("run", "")
                if run not in self.runs or len(cells) != len(self._titles):
                    is_cut = any(each.startswith(run) and each != run for each in self.runs)
                    if is_cut and next(rows, None) is None:
                        return
                    raise InputError(
                        f"{where} is not a run of this sweep: the row, an option, a value or a "
                        f"file that it reads has changed; {ANOTHER}"
                    )
                for name in FIGURES:
                    if row[name] and not NUMBER.fullmatch(row[name]):
                        raise InputError(f"{where}: {name} is not a plain number; {ANOTHER}")
                if not row["error"]:
                    self.add(run, row)
