"""The HTML report: one file, with no script and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import matplotlib.style

from legged_logs.analysis.falls import Fall
from legged_logs.analysis.findings import MOST_STEPS, Findings
from legged_logs.output import charts
from legged_logs.output.effort import JOINT_TITLES, SPANS, energy, joint_rows
from legged_logs.output.summary import (
    LOW,
    MARGIN_TITLES,
    REPORT_START,
    gap_lines,
    summary,
    verdict,
)
from legged_logs.output.text import printable
from legged_model.robot import Robot

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
CLOSE_UP_STRIDES = 3
MOST_BARS = 25  # strides that a footfall diagram shows well
MOST_ROWS = 20
LEGEND = (
    '<p class="legend"><span class="com">centre of mass</span><span class="zmp">ZMP</span>'
    '<span class="capture">capture point</span><span class="support">support</span></p>'
)


def report(findings: Findings, log_name: str) -> str:
    """The whole page."""
    facts = summary(findings)
    with matplotlib.style.context(["default", charts.STYLE]):
        parts = [_fall(findings.robot, fall) for fall in findings.falls]
        parts += [_gait(findings, facts), _balance(findings), _margins(findings, facts)]
        parts += [_effort(facts), _path(findings), _slips(facts), _notes(findings, facts)]
        sections = "\n".join(filter(None, parts))
    title = _text(f"{facts['robot']}: {log_name}")
    return f"""{REPORT_START}, version {facts["version"]} -->
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{Path(__file__).with_name("report.css").read_text(encoding="utf-8")}</style></head>
<body><main><h1>{title}</h1>
<p>{facts["duration"]:.1f} s and {facts["readings"]} readings of the IMU and the joints.
Times count from the first reading, stamped {facts["start"]:.3f}.</p>
<p class="verdict{" fell" * facts["fell"]}">{_text(verdict(facts))}</p>
{"".join(f"<p>Gap: {_text(line)}.</p>" for line in gap_lines(facts))}
<div class="tiles">{_tiles(facts)}</div>
{sections}
</main></body></html>
"""


def _tiles(facts: dict[str, Any]) -> str:
    duties = list((facts["duty_factors"] or {}).values())
    tiles = {
        "Gait": facts["gait"],
        "Steps": facts["steps"],
        "Distance": f"{facts['distance']:.2f} m",
        "Speed": f"{facts['speed']:.2f} m/s" if duties else "–",
        "Froude number": f"{facts['froude']:.3f}" if duties else "–",
        "Duty factor": f"{sum(duties) / len(duties):.2f}" if duties else "–",
        "Slips": facts["slip_count"],
    }
    if facts["joints"]:
        tiles["Transport cost"] = _cost(facts)
    return "".join(f'<div class="tile">{k}<b>{_text(v)}</b></div>' for k, v in tiles.items())


def _fall(robot: Robot, fall: Fall) -> str:
    rows = [(n, f"{clue.time:.2f}", clue.text) for n, clue in enumerate(fall.clues, 1)]
    first = fall.clues[0].time if fall.clues else fall.states[0].time
    states = [each for each in fall.states if each.time >= first - robot.time_scale]
    return _section(
        f"What led to the fall at {fall.time:.2f} s",
        "The first sign is the likeliest cause, but the sensors cannot prove it.",
        _table(("", "Time (s)", "Sign"), [*rows, ("", f"{fall.time:.2f}", f"it {fall.manner}")]),
        LEGEND,
        charts.before_fall(robot, fall),
        charts.moments(robot, states),
    )


def _gait(findings: Findings, facts: dict[str, Any]) -> str:
    steps, longest = findings.steps, findings.longest
    end = steps[-1].landed if len(steps) == MOST_STEPS else findings.duration
    pictures = [charts.footfalls(findings, steps, 0.0, end)]
    words = "A bar is a foot on the ground, and a cross is a slip."
    if longest and end > MOST_BARS * facts["stride_period"]:
        start = max(longest.start, longest.end - 2 * CLOSE_UP_STRIDES * facts["stride_period"])
        pictures.append(charts.footfalls(findings, findings.close_up_steps, start, longest.end))
        words += " The second diagram is the end of the longest stretch."
    titles = ["Time (s)", "Gait", "Stride (s)", "Speed (m/s)", "Froude", "Duty factors, top down"]
    titles += ["Cost of transport"] if facts["joints"] else []
    rows = [
        (
            f"{each['start']:.1f} to {each['end']:.1f}",
            each["gait"],
            *(f"{each[name]:.2f}" for name in ("stride_period", "speed")),
            f"{each['froude']:.3f}",
            ", ".join(f"{duty:.2f}" for duty in each["duty_factors"].values()),
            _cost(each),
        )[: len(titles)]
        for each in facts["stretches"]
    ]
    return _section("Footfalls and gait", words, *pictures, _table(titles, rows))


def _balance(findings: Findings) -> str:
    states = stride = findings.overview.states
    when = "through the log"
    if longest := findings.longest:
        period = longest.mean.period
        ages = [((longest.end - each.time) / period, each) for each in findings.close_up]
        states = [each for age, each in ages if age <= CLOSE_UP_STRIDES] or states
        stride = [each for age, each in ages if age <= 5 / 6] or stride
        when = f"at the end of the longest stretch ({longest.gait})"
    return _section(
        "ZMP and capture point against the support polygon",
        f"Seen from above the centre of mass, {when}. A hollow foot is in the air. While the "
        "capture point is outside the polygon, only a step can stop the robot.",
        LEGEND,
        charts.moments(findings.robot, stride),
        charts.against_polygon(states),
    )


def _margins(findings: Findings, facts: dict[str, Any]) -> str:
    rows = [
        (MARGIN_TITLES[name], f"{margin['median']:+.3f}", f"{margin['low']:+.3f}")
        for name, margin in facts["margins"].items()
        if margin["median"] is not None
    ]
    return _section(
        "Margins",
        "The distance to the polygon's edge, positive inside. One or two round feet make a polygon "
        "with no inside, so a trot's margins are never positive.",
        LEGEND,
        charts.timeline(findings),
        _table(("While up", "Median (m)", f"{LOW:.0%} of the time under (m)"), rows),
    )


def _effort(facts: dict[str, Any]) -> str:
    if not (rows := joint_rows(facts)):
        return ""
    words = (
        f"The robot had {energy(facts)}. A cost of transport is the motors' work for each unit of "
        f"weight and of distance. {' '.join(SPANS)} Shares are of each joint's limit."
    )
    return _section("Effort", words, _table(JOINT_TITLES, rows))


def _cost(figures: dict[str, Any]) -> str:
    return "–" if figures["cost_of_transport"] is None else f"{figures['cost_of_transport']:.2f}"


def _path(findings: Findings) -> str:
    words = "The centre of mass and the footholds, by dead reckoning: the heading drifts slowly."
    return _section("Path", words, charts.path(findings))


def _slips(facts: dict[str, Any]) -> str:
    rows = [(f"{s['time']:.2f}", s["foot"], f"{s['distance']:.3f}") for s in facts["slips"]]
    words = "Feet that moved along the ground without clearing it." if rows else "None was found."
    return _section("Slips", words, _table(("Time (s)", "Foot", "Distance (m)"), rows))


def _notes(findings: Findings, facts: dict[str, Any]) -> str:
    events = [(each["time"], each["text"]) for each in facts["remarks"]]
    events += [(time, "the robot or its clock was reset") for time in findings.restarts]
    rows = [(f"{time:.2f}", text) for time, text in sorted(events)]
    words, table = " ".join(facts["notes"]), _table(("Time (s)", "Event"), rows)
    return _section("Notes", words, table) if words or table else ""


def _section(title: str, words: str, *markup: str) -> str:
    return f"<section><h2>{_text(title)}</h2><p>{_text(words)}</p>{''.join(markup)}</section>"


def _table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"

    def table(some: Sequence[Sequence[object]]) -> str:
        return f"<table>{row('th', titles)}{''.join(row('td', each) for each in some)}</table>"

    rest = rows[MOST_ROWS:]
    more = f"<details><summary>{len(rest)} more</summary>{table(rest)}</details>" if rest else ""
    return table(rows[:MOST_ROWS]) + more if rows else ""


def _text(value: object) -> str:
    return escape(printable(str(value)))
