"""What the motors did, as `simulate` and `analyze` both give it."""

from typing import Any

from legged_logs.output.text import printable
from legged_model.effort import Effort

JOINT_TITLES = ("Joint", "Limit (N m)", "Peak (N m)", "RMS (N m)", "Heat (W)")
SPANS = (  # of a log's figures
    "A cost is of the longest stretch of one gait, and counts the weight of no payload.",
    "The watts and the torques are of all the time that the robot was up, standing too.",
)


def effort_facts(effort: Effort | None) -> dict[str, object]:
    """For JSON. The keys are there even if the torques are not known."""
    unknown = dict.fromkeys(("cost_of_transport", "power", "heat", "joints"))
    return effort.summary() if effort else unknown


def joint_rows(facts: dict[str, Any]) -> list[tuple[str, ...]]:
    """The cells under `JOINT_TITLES`, for each joint whose torque is known."""
    rows: list[tuple[str, ...]] = []
    for name, joint in (facts["joints"] or {}).items():
        peak, rms, limit = (joint[key] for key in ("peak_torque", "rms_torque", "torque_limit"))
        if None not in joint.values():
            torques = (f"{_short(torque)} ({torque / limit:.0%})" for torque in (peak, rms))
            rows.append((printable(name), _short(limit), *torques, _short(joint["heat"])))
    return rows


def energy(facts: dict[str, Any]) -> str:
    """The cost of transport, the power and the heat, in words."""
    watts = f"{_short(facts['power'])} W of work and {_short(facts['heat'])} W of heat"
    cost = facts["cost_of_transport"]
    return watts if cost is None else f"a cost of transport of {cost:.2f}, with {watts}"


def effort_lines(facts: dict[str, Any], *remarks: str) -> list[tuple[str, str]]:
    """Titles and texts for a terminal: none if the torques are not known."""
    if not (rows := joint_rows(facts)):
        return []
    cells = [JOINT_TITLES, *rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    header, *table = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    lines = [("Energy", energy(facts)), *(("", remark) for remark in remarks)]
    return [*lines, ("Torques", header), *(("", line) for line in table)]


def _short(value: float) -> str:
    """To a tenth, or finer for a hobby robot's small figures."""
    return f"{value:.1f}" if value >= 1 else f"{value:.3f}"
