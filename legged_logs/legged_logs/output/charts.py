"""The report's pictures, each as the text of an SVG element."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from legged_balance.state import BalanceState
from legged_logs.analysis.falls import Fall, tilt
from legged_logs.analysis.findings import Findings
from legged_logs.analysis.footfalls import Step
from legged_logs.analysis.tallies import margins
from legged_logs.output.text import printable
from legged_model.arrays import Array
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.robot import Robot

# Told apart by the colour-blind too. report.css has the same, for the legends.
COM, ZMP, CAPTURE, SUPPORT = "#1c2733", "#e07b00", "#0072b2", "#009e73"
STANCE, TROUBLE, FAINT = "#53677d", "#c62828", "#9aa7b4"
WIDTH = 10.5  # inches
NUMBER_ROOM = 0.015  # of the width
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "legged",
    "text.parse_math": False,  # names are text, whatever signs they hold
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.titlesize": 9,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e9edf1",
    "lines.linewidth": 1.1,
}

States = Sequence[BalanceState]


def footfalls(findings: Findings, steps: Sequence[Step], start: float, end: float) -> str:
    """A bar for each stance from `start` to `end` (s), and a cross for each slip."""
    figure, (axes,) = _rows([0.6 + 0.24 * len(findings.robot.legs)], start, end)
    for leg in range(len(findings.robot.legs)):
        swings = [time for s in steps if s.leg == leg for time in (s.lifted, s.landed)]
        times = np.clip([start, *swings, end], start, end).reshape(-1, 2)
        bars = [(a, b - a) for a, b in times if b > a]
        axes.broken_barh(bars, (leg - 0.35, 0.7), color=STANCE, linewidth=0)
    for slip in findings.slips:
        axes.plot(slip.time, slip.leg, "X", color=TROUBLE, markeredgecolor="white", markersize=9)
    _name_legs(axes, findings.robot)
    for fall in findings.falls:  # the feet mean nothing while it lies there
        until = min([time for time in findings.restarts if time > fall.time] + [findings.duration])
        axes.axvspan(fall.time, until, color="white", alpha=0.85, linewidth=0)
    return _svg(_with_events(figure, findings))


def path(findings: Findings) -> str:
    """From above. After a restart or a gap, it begins at the origin again."""
    states = findings.overview.states
    com = _column(states, "com")
    breaks = [*findings.restarts, *(gap.start for gap in findings.gaps)]
    firsts = np.searchsorted(_column(states, "time"), breaks, "right")
    com = np.insert(com, firsts, math.nan, axis=0)
    spans = np.nanmax(com, axis=0) - np.nanmin(com, axis=0) + 2 * findings.robot.leg_length
    figure = Figure((WIDTH, min(max(WIDTH * spans[1] / spans[0], 2.8), 5.5)), layout="constrained")
    axes = figure.subplots()
    places = np.array([*states[0].feet, *(step.place for step in findings.steps)])
    axes.plot(places[:, 0], places[:, 1], "o", color=SUPPORT, alpha=0.6, markeredgewidth=0)
    axes.plot(com[:, 0], com[:, 1], color=COM, linewidth=1.5)
    for slip in findings.slips:
        axes.plot(*slip.place[:2], "X", color=TROUBLE, markeredgecolor="white", markersize=9)
    marks = [("start", states[0], COM), *(("fall", f.states[-1], TROUBLE) for f in findings.falls)]
    for text, state, color in marks:
        axes.plot(*state.com[:2], "o", color=color)
        axes.annotate(text, tuple(state.com[:2]), (0, 7), textcoords="offset points", color=color)
    axes.set(xlabel="x (m)", ylabel="y (m)", aspect="equal", adjustable="datalim")
    return _svg(figure)


def moments(robot: Robot, states: States, count: int = 6) -> str:
    """The feet and the three points from above, with the robot's heading up the page."""
    figure = Figure((WIDTH, 2.3), layout="constrained")
    chosen = [states[round(each)] for each in np.linspace(0, len(states) - 1, count)]
    reach = max(np.abs(_from_com(s, np.vstack([s.feet, s.support_polygon]))).max() for s in chosen)
    reach = max(reach, *(np.abs(_from_com(s, s.capture_point)).max() for s in chosen))
    reach = 1.15 * min(reach, 2 * robot.leg_length)
    for axes, state in zip(figure.subplots(1, count, sharex=True, sharey=True), chosen):
        ahead, left = _from_com(state, state.support_polygon).T
        axes.fill(left, ahead, facecolor=f"{SUPPORT}30", edgecolor=SUPPORT, linewidth=1.5)
        for (ahead, left), down in zip(_from_com(state, state.feet), state.contacts):
            axes.plot(left, ahead, "o", color=SUPPORT, fillstyle="full" if down else "none")
        axes.plot(0, 0, "+", color=COM, markersize=11, markeredgewidth=1.6)
        if state.zmp_valid:
            axes.plot(*_from_com(state, state.zmp)[::-1], "o", color=ZMP, markersize=5)
        axes.plot(*_from_com(state, state.capture_point)[::-1], "D", color=CAPTURE, markersize=5)
        axes.set(title=f"{state.time:.2f} s", aspect="equal", xlabel="left (m)")
        axes.set(xlim=(reach, -reach), ylim=(-reach, reach))
    figure.axes[0].set_ylabel("ahead (m)")
    return _svg(figure)


def against_polygon(states: States) -> str:
    """The ZMP and the capture point in the polygon's extent, seen from the centre of mass."""
    times = _column(states, "time")
    figure, rows = _rows([1.7, 2.0], times[0], times[-1])
    nothing = np.full((1, 2), math.nan)
    polygons = [_from_com(s, s.support_polygon) if s.contacts.any() else nothing for s in states]
    low, high = (np.array([end(each, axis=0) for each in polygons]) for end in (np.min, np.max))
    zmp = np.array([_from_com(s, s.zmp) if s.zmp_valid else nothing[0] for s in states])
    capture = np.array([_from_com(each, each.capture_point) for each in states])
    for axis, (axes, title) in enumerate(zip(rows, ("ahead (m)", "left (m)"))):
        band = (times, low[:, axis], high[:, axis])
        axes.fill_between(*band, facecolor=f"{SUPPORT}30", edgecolor=SUPPORT, linewidth=0.6)
        axes.axhline(0, color=COM, linewidth=0.8)
        axes.plot(times, zmp[:, axis], color=ZMP)
        axes.plot(times, capture[:, axis], color=CAPTURE)
        axes.set_ylabel(title)
        _clip(axes, np.concatenate([each[:, axis] for each in (low, high, zmp, capture)]))
    return _svg(figure)


def timeline(findings: Findings) -> str:
    """The margins, the speed and the tilt through the whole log."""
    states = findings.overview.states
    figure, rows = _rows([2.0, 1.2, 1.4], 0.0, findings.duration)
    _margins(rows[0], states, np.array(findings.overview.lowest_margins))
    _motion(rows[1], rows[2], states)
    return _svg(_with_events(figure, findings))


def before_fall(robot: Robot, fall: Fall) -> str:
    """With the clues numbered along the top."""
    states, times = fall.states, _column(fall.states, "time")
    figure, rows = _rows([0.3 + 0.2 * len(robot.legs), 1.6, 1.0, 1.3], times[0], times[-1])
    for leg, down in enumerate(_column(states, "contacts").T):
        rows[0].fill_between(times, leg - 0.35, leg + 0.35, down, color=STANCE, linewidth=0)
    _name_legs(rows[0], robot)
    _margins(rows[1], states, np.array([margins(each) for each in states]))
    _motion(rows[2], rows[3], states)
    free_from = -math.inf
    for number, clue in enumerate(fall.clues, 1):
        for axes in rows:
            axes.axvline(clue.time, color=TROUBLE, linewidth=0.8, linestyle=":")
        if clue.time >= free_from:
            rows[0].text(clue.time, -0.8, str(number), color=TROUBLE, weight="bold", ha="center")
            free_from = clue.time + NUMBER_ROOM * (times[-1] - times[0])
    return _svg(figure)


def _with_events(figure: Figure, findings: Findings) -> Figure:
    """Hatches over each gap, and draws a line at each fall."""
    for axes in figure.axes:
        for gap in findings.gaps:
            axes.axvspan(gap.start, gap.end, fc="white", ec=FAINT, hatch="/", lw=0, zorder=3)
        for fall in findings.falls:
            axes.axvline(fall.time, color=TROUBLE)
    return figure


def _rows(heights: Sequence[float], start: float, end: float) -> tuple[Figure, list[Axes]]:
    figure = Figure((WIDTH, sum(heights)), layout="constrained")
    figure.subplots(len(heights), sharex=True, height_ratios=heights)
    figure.axes[-1].set(xlabel="time (s)", xlim=(start, max(end, start + 1e-3)))
    return figure, figure.axes


def _margins(axes: Axes, states: States, values: Array) -> None:
    axes.axhline(0, color=SUPPORT)
    for column, color in ((1, ZMP), (2, CAPTURE), (0, COM)):
        axes.plot(_column(states, "time"), values[:, column], color=color, linewidth=0.9)
    axes.set_ylabel("margin (m)")
    _clip(axes, values.ravel())


def _motion(speed: Axes, lean: Axes, states: States) -> None:
    times = _column(states, "time")
    speed.plot(times, np.linalg.norm(_column(states, "com_velocity"), axis=1), color=COM)
    lean.plot(times, np.degrees([tilt(each) for each in states]), color=COM)
    speed.set(ylabel="speed (m/s)", ylim=(0, None))
    lean.set(ylabel="tilt (°)", ylim=(0, None))


def _clip(axes: Axes, values: Array) -> None:
    """So that the spike of one impact does not flatten the rest."""
    low, high = np.quantile([0.0, *values[np.isfinite(values)]], [0.003, 0.997])
    room = 0.15 * (high - low) + 1e-3
    axes.set_ylim(min(low, 0) - room, max(high, 0) + room)


def _name_legs(axes: Axes, robot: Robot) -> None:
    axes.set_yticks(range(len(robot.legs)), [printable(leg.name)[:24] for leg in robot.legs])
    axes.set_ylim(len(robot.legs) - 0.4, -0.6)
    axes.grid(False, axis="y")


def _column(states: States, name: str) -> Array:
    return np.array([getattr(each, name) for each in states])


def _from_com(state: BalanceState, points: Array) -> Array:
    """Ahead and left."""
    return np.asarray((points - state.com) @ yaw_rotation(yaw_of(state.body_rotation))[:, :2])


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of glyphs, which the browser supplies
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
