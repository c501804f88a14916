"""The findings as JSON, and as a few lines of text."""

import dataclasses
import math
from typing import Any

from legged_logs.analysis.findings import Findings
from legged_logs.analysis.gaits import IRREGULAR, Stretch
from legged_logs.analysis.gaps import Gap
from legged_logs.analysis.tallies import MARGINS
from legged_logs.output.effort import SPANS, effort_facts, effort_lines
from legged_logs.output.text import printable

VERSION = 1
REPORT_START = "<!doctype html>\n<!-- legged analyze"  # by which an old report is known
GAPS_SHOWN = 5
LACKS_TORQUES = "Some of the legs' torques are missing, so the work and the heat are too low."
LEAST_STRIDE = 0.03  # L: a robot with a shorter one steps on the spot, and transports nothing
LOW = 0.05  # the share of the time that a margin is under its "low" value
MARGIN_TITLES = dict(zip(MARGINS, ("Centre of mass", "ZMP", "Capture point")))


def summary(findings: Findings) -> dict[str, Any]:
    """What `--json` prints. The gait's figures are those of its longest stretch."""
    robot, longest, quantile = findings.robot, findings.longest, findings.margins.quantile
    no_gait = {
        "gait": IRREGULAR if findings.counts["steps"] else "stand",
        **dict.fromkeys(("duty_factors", "stride_period", "cost_of_transport"), None),
        **dict.fromkeys(("speed", "froude"), 0.0),
    }
    effort = findings.motors.effort(findings.odometer.distance)
    lacks_torques = effort is not None and math.isnan(findings.motors.work)
    result = {
        "version": VERSION,
        "robot": robot.name,
        "start": findings.start,
        "duration": findings.duration,
        "readings": findings.counts["readings"],
        "steps": findings.counts["steps"],
        "distance": findings.odometer.distance,
        **effort_facts(effort),
        **(_figures(findings, longest) if longest else no_gait),
        "stretches": [
            {"start": each.start, "end": each.end, **_figures(findings, each)}
            for each in findings.stretches
        ],
        "margins": {m: {"median": quantile(m, 0.5), "low": quantile(m, LOW)} for m in MARGINS},
        "slip_count": findings.counts["slips"],
        "slips": [
            {"time": slip.time, "foot": robot.legs[slip.leg].foot, "distance": slip.distance}
            for slip in findings.slips
        ],
        "fell": bool(findings.falls),
        "fall_count": findings.counts["falls"],
        "falls": [
            {
                "time": fall.time,
                "manner": fall.manner,
                "cause": fall.cause,
                "clues": [{"time": clue.time, "text": clue.text} for clue in fall.clues],
            }
            for fall in findings.falls
        ],
        "remarks": [{"time": each.time, "text": each.text} for each in findings.remarks],
        "notes": findings.notes + [LACKS_TORQUES] * lacks_torques,
        "gap_count": findings.counts["gaps"],
        "gaps": [dataclasses.asdict(gap) for gap in findings.gaps],
    }
    return dict(_rounded(result))


def verdict(facts: dict[str, Any]) -> str:
    """Whether it fell and why, from a `summary`."""
    if not facts["fell"]:
        return "No fall outside the gaps in the log." if facts["gaps"] else "No fall."
    fall, count = facts["falls"][0], facts["fall_count"]
    more = f" It fell {count} times in all." if count > 1 else ""
    return f"It {fall['manner']} at {fall['time']:.2f} s. First sign: {fall['cause']}.{more}"


def gap_lines(facts: dict[str, Any]) -> list[str]:
    """The first gaps of a `summary`, in words."""
    lines = [f"{Gap(**gap)}; the figures leave that out" for gap in facts["gaps"][:GAPS_SHOWN]]
    more = facts["gap_count"] - len(lines)
    return [*lines, f"and {more} more"] if more else lines


def summary_text(facts: dict[str, Any]) -> str:
    """A `summary`, for a terminal."""
    rows = [
        ("Robot", facts["robot"]),
        ("Log", f"{facts['duration']:.2f} s, {facts['readings']} readings"),
        ("Walked", f"{facts['distance']:.2f} m in {facts['steps']} steps"),
        ("Gait", facts["gait"]),
    ]
    if facts["duty_factors"]:
        speed = f"{facts['speed']:.2f} m/s (Froude {facts['froude']:.3f})"
        rows[-1] = ("Gait", f"{facts['gait']} at {speed}, {facts['stride_period']:.2f} s a stride")
        rows.append(("Duty", ", ".join(f"{n} {d:.2f}" for n, d in facts["duty_factors"].items())))
    for name, margin in facts["margins"].items():
        if margin["median"] is not None:
            figures = f"median {margin['median']:+.3f} m, low {margin['low']:+.3f} m"
            rows.append(("Margin", f"{MARGIN_TITLES[name]}: {figures}"))
    rows += effort_lines(facts, *SPANS)
    rows += [("Slips", str(facts["slip_count"] or "none")), ("Outcome", verdict(facts))]
    for fall in facts["falls"][:1]:
        rows += [("", f"{clue['time']:8.2f} s  {clue['text']}") for clue in fall["clues"]]
    rows += [("Gap", line) for line in gap_lines(facts)]
    rows += [("Note", note) for note in facts["notes"]]
    return "\n".join(f"{title:9}{printable(text)}" for title, text in rows)


def _figures(findings: Findings, stretch: Stretch) -> dict[str, Any]:
    robot, stride = findings.robot, stretch.mean
    travels = stride.speed * stride.period > LEAST_STRIDE * robot.leg_length
    cost = stride.power / (robot.weight * stride.speed) if travels else math.nan
    return {
        "gait": stretch.gait,
        "duty_factors": dict(zip((leg.name for leg in robot.legs), stride.duty_factors.tolist())),
        "stride_period": stride.period,
        "speed": stride.speed,
        "froude": (stride.speed / robot.speed_scale) ** 2,
        "cost_of_transport": cost if cost > 0 else None,
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value
