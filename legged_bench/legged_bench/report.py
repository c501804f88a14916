"""Writes results as the manual's page of figures. A section not measured keeps its text."""

import math
import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from legged_bench.figures import Result, Section
from legged_model.errors import InputError
from legged_model.files.reading import open_text
from legged_model.files.writing import output_file, write_texts

HEADING = """# Figures

`legged bench --output docs` measures everything on this page and writes it; `--only NAME` measures
one section. All of it is simulation: no hardware has been tried. Unless a section says otherwise,
the [standard conditions](simulation.md) hold, and every robot runs on the same constants.

L is the height of a standing robot's hips. A speed v is given as a Froude number, v² / (g L),
and a push as a change of velocity in √(g L), so that robots of any size compare. A command is
"asked for"; the gait generator may clamp it, so each speed under Measured is the one **reached**.

Each case runs once for each seed, and the Seeds column says how many that is. A seed sets the
sensors' noise and any random terrain or robot. A target such as "9 of 10" is judged on that many
seeds. A range is the least and the most over the seeds, and both must meet the target.
"""
MARK = re.compile(r"^<!-- section: (\w+) -->\n", re.MULTILINE)


def section_text(section: Section, results: Sequence[Result]) -> str:
    """The section as Markdown: its method, its plot and its table."""
    lines = [f"## {section.title}", "", section.method]
    if section.timed:
        lines += ["", f"Measured on {_machine()}."]
    if section.plot:
        lines += ["", f"![{section.title}](images/{section.name}.png)"]
    lines += ["", "| Case | Seeds | Figure | Measured | Target |", "|---|---|---|---|---|"]
    for result in results:
        case = f"{result.case.label} | {len(result.figures)}"
        if result.unavailable:
            lines.append(f"| {case} | | not run: {result.unavailable} | |")
        for name in filter(section.tabulates, dict.fromkeys(k for f in result.figures for k in f)):
            verdict = _verdict(result, name) if name in result.case.targets else ""
            lines.append(f"| {case} | {name} | {_measured(result.values(name))} | {verdict} |")
            case = "|"
    return "\n".join(lines) + "\n"


def read_page(folder: Path) -> dict[str, str]:
    """The sections that the page has now, by name."""
    page = folder / "figures.md"
    if not page.exists():
        return {}
    with open_text(page) as file:
        parts = MARK.split(file.read())
    if len(parts) == 1:
        raise InputError(f"{page} was not written by `legged bench`; choose another --output")
    return {name: text.strip() + "\n" for name, text in zip(parts[1::2], parts[2::2], strict=True)}


def write_section(
    folder: Path, order: Sequence[str], section: Section, results: Sequence[Result]
) -> None:
    """Put the section into the folder's page, whose sections follow `order`, and draw its plot."""
    texts = read_page(folder) | {section.name: section_text(section, results)}
    if section.plot:
        (folder / "images").mkdir(exist_ok=True)
        with output_file(folder / "images" / f"{section.name}.png") as draft:
            section.plot(results, draft)
    body = [f"<!-- section: {name} -->\n{texts[name]}" for name in order if name in texts]
    write_texts({folder / "figures.md": "\n".join([HEADING, *body])})


def _measured(values: Sequence[float | bool]) -> str:
    if isinstance(values[0], bool):
        return f"{sum(values)} of {len(values)}"
    low, high = _number(min(values)), _number(max(values))
    return low if low == high else f"{low} to {high}"


def _verdict(result: Result, name: str) -> str:
    """The target, and whether it was missed."""
    target, values = result.case.targets[name], result.values(name)
    if isinstance(values[0], bool):
        wanted = f"{target.low * target.seeds:.0f} of {target.seeds}" if target.seeds else "all"
    elif math.isfinite(target.low) and math.isfinite(target.high):
        wanted = f"{target.low:g} to {target.high:g}"
    else:
        wanted = f"≥ {target.low:g}" if math.isfinite(target.low) else f"≤ {target.high:.3g}"
    if len(values) < target.seeds:
        return f"{wanted} **not judged: too few seeds**"
    return wanted if result.meets(name) else f"{wanted} **missed**"


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0.0:.3g}"


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"
