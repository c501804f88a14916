"""A sweep's figures against one thing that it varies, with a line for each choice of the rest."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from legged_bringup.sweep.axes import Axis
from legged_bringup.sweep.table import FIGURES, Row, Table
from legged_logs.output.text import printable

USUAL = ("cost_of_transport", "heat", "mean_vx", "fell")
OF_ANY_RUN = ("fell", "ended_at", "reached_goal", "touched_wall")  # the rest mean little in a fall
MOST_NAMED = 20  # lines in the legend
LONGEST_LABEL = 45

Line = dict[str, list[Row]]  # the runs at each value along the horizontal axis


def plot_sweep(table: Table, figures: Sequence[str], title: str, path: Path) -> None:
    """With no `figures`, the usual ones that any run has. The file's suffix chooses the format."""
    varied = [axis for axis in table.axes if axis.name != "seed"] or list(table.axes)
    across = max(varied, key=lambda axis: (len(axis.values) > 1, axis.is_numeric))
    lines: defaultdict[str, Line] = defaultdict(lambda: defaultdict(list))
    for run, values in table.runs.items():
        value = dict(zip(table.axes, values))
        label = ", ".join(f"{axis.name}={value[axis]}" for axis in varied if axis != across)
        lines[label][value[across]].append(table.results[run])
    had = [name for name in USUAL if any(row.get(name) for row in table.results.values())]
    figures = figures or had or USUAL
    columns = min(len(figures), 2)
    rows = math.ceil(len(figures) / columns)
    with matplotlib.rc_context({"text.parse_math": False}):  # names are text, whatever they hold
        figure = Figure((11, 1 + 3.2 * rows), layout="constrained")
        figure.suptitle(printable(title))
        for place, name in enumerate(figures, 1):
            _draw(figure.add_subplot(rows, columns, place), name, across, list(lines.values()))
        if len(varied) > 1 and len(lines) <= MOST_NAMED:
            labels = [printable(label)[-LONGEST_LABEL:] for label in lines]
            corner = figure.axes[columns - 1]
            corner.legend(corner.lines, labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
        figure.savefig(path, dpi=100)


def _draw(axes: Axes, name: str, across: Axis, lines: Sequence[Line]) -> None:
    """A point is the mean over the seeds, and its bar goes from the least to the most."""
    values = sorted(across.values, key=float) if across.is_numeric else across.values
    places = np.array(values, float) if across.is_numeric else np.arange(len(values))
    is_share = FIGURES[name] == FIGURES["fell"]
    for number, line in enumerate(lines):
        mean, low, high = np.transpose([_spread(line[value], name) for value in values])
        style = ("o-", "s--")[number // 10 % 2][: None if across.is_numeric else 1]
        axes.plot(places, mean, style, color=f"C{number}", markersize=4)
        if not is_share:
            axes.vlines(places, low, high, f"C{number}", alpha=0.5)
    axes.update_datalim(np.c_[places, places], updatey=False)  # also where every run fell
    if is_share:
        axes.set_ylim(-0.05, 1.05)
    if not across.is_numeric:
        axes.set_xlim(-0.5, len(places) - 0.5)
        axes.set_xticks(places, [printable(value)[-LONGEST_LABEL // 3 :] for value in values])
    elif across.name == "seed":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=printable(across.name), ylabel=f"{name} ({FIGURES[name]})".removesuffix(" ()"))
    axes.grid(alpha=0.3)


def _spread(rows: Sequence[Row], name: str) -> tuple[float, float, float]:
    counted = [row for row in rows if row.get(name)]
    values = [
        float(row[name]) for row in counted if name in OF_ANY_RUN or not float(row["fell"] or 0)
    ]
    return (sum(values) / len(values), min(values), max(values)) if values else (math.nan,) * 3
