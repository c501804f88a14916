"""A picture of a run: footfalls, speed, and the ZMP against the support polygon."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from legged_sim.results import Run

DETAIL = 4.0  # s: the end of a run, in which single steps can be told apart
POLYGONS = 60  # drawn over that time


def plot_run(run: Run, path: Path) -> None:
    """The run needs its balance traced. The file's suffix chooses the format."""
    figure = Figure(figsize=(11, 7), layout="constrained")
    axes = figure.subplot_mosaic("FZ;SZ;MZ", width_ratios=[3, 2])
    outcome = f"fell at {run.final.time:.2f} s" if run.fell else "stayed up"
    figure.suptitle(f"{run.robot.name} on {run.terrain.name}: {outcome}", parse_math=False)
    _footfalls(axes["F"], run)
    _speed(axes["S"], run)
    _margins(axes["M"], run)
    _from_above(axes["Z"], run)
    axes["F"].sharex(axes["M"])
    axes["S"].sharex(axes["M"])
    figure.savefig(path, dpi=100)


def _legend_above_lines(axes: Axes) -> None:
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + (high - low) / 4)
    axes.legend(loc="upper left", ncols=3, fontsize="small")


def _footfalls(axes: Axes, run: Run) -> None:
    for row, contact in enumerate(run.truth.contacts.T):
        axes.fill_between(run.truth.time, row - 0.35, row + 0.35, where=contact, color="C0", lw=0)
    names = [leg.name for leg in run.robot.legs]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(title="Feet on the ground", ylim=(len(names) - 0.5, -0.5))


def _speed(axes: Axes, run: Run) -> None:
    labels = ["forward (m/s)", "left (m/s)", "turn (rad/s)"]
    for line, values, label in zip((3, 2, 1), run.velocities.T, labels, strict=True):
        axes.plot(run.truth.time, values, label=label, lw=1, zorder=line)
    axes.set(title="True velocity")
    _legend_above_lines(axes)


def _margins(axes: Axes, run: Run) -> None:
    balance = run.balance
    assert balance is not None
    axes.plot(balance.time, balance.static_margin, label="centre of mass", lw=1)
    axes.plot(balance.time, np.where(balance.zmp_valid, balance.zmp_margin, np.nan), label="ZMP")
    axes.plot(balance.time, balance.capture_margin, label="capture point", lw=1)
    axes.axhline(0, color="black", lw=0.5)
    axes.set(title="Margin inside the support polygon (m)", xlabel="time (s)")
    _legend_above_lines(axes)


def _from_above(axes: Axes, run: Run) -> None:
    balance = run.balance
    assert balance is not None
    recent = np.flatnonzero(balance.time >= balance.time[-1] - DETAIL)
    shown = [balance.support_polygon[i] for i in recent[:: max(1, len(recent) // POLYGONS)]]
    corners = [polygon[:, 1::-1] for polygon in shown if len(polygon)]
    axes.add_collection(PolyCollection(corners, facecolor="none", edgecolor="#70707060"))
    zmp = balance.zmp[recent][balance.zmp_valid[recent]]
    axes.plot(zmp[:, 1], zmp[:, 0], ".", color="C1", ms=2, label="ZMP")
    axes.plot(*balance.com[recent, 1::-1].T, color="C0", label="centre of mass")
    axes.set(title=f"Support polygons, last {DETAIL:g} s", xlabel="y (m)", ylabel="x (m)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_xaxis()
    axes.legend(loc="upper left", fontsize="small")
