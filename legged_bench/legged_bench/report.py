"""Writes results as the manual's page of figures. A section not measured keeps its text."""

import math
import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from legged_bench.figures import Result, Section, Target
from legged_model.errors import InputError

HEADING = """# Figures

`legged bench --output docs` measures everything on this page and writes it; `--only NAME` measures
one section. All of it is simulation: no hardware has been tried. Unless a section says otherwise,
the [standard conditions](simulation.md) hold, and every robot runs on the same constants.

L is the hip height. A speed is a Froude number, v² / (g L), and a push is a change of velocity in
√(g L). A range is the least and the most over the seeds, of which there are two by default; the
cave and the figures of the graph, Gazebo and logs come from one run.
"""
MARK = re.compile(r"^<!-- section: (\w+) -->\n", re.MULTILINE)


def section_text(section: Section, results: Sequence[Result]) -> str:
    lines = [f"## {section.title}", "", section.method]
    if section.timed:
        lines += ["", f"Measured on {_machine()}."]
    if section.plot:
        lines += ["", f"![{section.title}](images/{section.name}.png)"]
    lines += ["", "| Case | Figure | Measured | Target |", "|---|---|---|---|"]
    for result in results:
        label = result.case.label
        if result.unavailable:
            lines.append(f"| {label} | | not run: {result.unavailable} | |")
        for name in filter(section.tabulates, dict.fromkeys(k for f in result.figures for k in f)):
            values, target = result.values(name), result.case.targets.get(name)
            wanted = _target(target, values) if target else ""
            missed = " **missed**" if target and not result.meets(name) else ""
            lines.append(f"| {label} | {name} | {_measured(values)} | {wanted}{missed} |")
            label = ""
    return "\n".join(lines) + "\n"


def read_page(folder: Path) -> dict[str, str]:
    """The sections that the page has now, by name."""
    page = folder / "figures.md"
    if not page.exists():
        return {}
    parts = MARK.split(page.read_text(encoding="utf-8-sig", errors="replace"))
    if len(parts) == 1:
        raise InputError(f"{page} was not written by `legged bench`; choose another --output")
    return {name: text.strip() + "\n" for name, text in zip(parts[1::2], parts[2::2], strict=True)}


def write_section(
    folder: Path, order: Sequence[str], section: Section, results: Sequence[Result]
) -> None:
    texts = read_page(folder) | {section.name: section_text(section, results)}
    if section.plot:
        (folder / "images").mkdir(exist_ok=True)
        section.plot(results, folder / "images" / f"{section.name}.png")
    body = [f"<!-- section: {name} -->\n{texts[name]}" for name in order if name in texts]
    (folder / "figures.md").write_text("\n".join([HEADING, *body]), encoding="utf-8")


def _measured(values: Sequence[float | bool]) -> str:
    if isinstance(values[0], bool):
        return f"{sum(values)} of {len(values)}"
    low, high = _number(min(values)), _number(max(values))
    return low if low == high else f"{low} to {high}"


def _target(target: Target, values: Sequence[float | bool]) -> str:
    if isinstance(values[0], bool):
        return "all" if target.low >= 1 else f"{target.low:.0%}"
    if math.isfinite(target.low) and math.isfinite(target.high):
        return f"{target.low:g} to {target.high:g}"
    return f"≥ {target.low:g}" if math.isfinite(target.low) else f"≤ {target.high:.3g}"


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0.0:.3g}"


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"
