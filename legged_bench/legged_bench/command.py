"""`legged bench`"""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.markdown import Markdown
from rich.progress import MofNCompleteColumn, Progress

from legged_bench import report
from legged_bench.figures import measure
from legged_bench.sections import (
    arms,
    cpu,
    drivers,
    elevation_map,
    energy,
    getting_up,
    laboratory,
    locomotion,
    makers,
    new,
    published,
    robustness,
    servos,
    stairs,
    system,
    terrain,
)
from legged_model.errors import InputError, check_known

# In the page's order.
PARTS = (
    makers,
    arms,
    locomotion,
    energy,
    published,
    servos,
    new,
    robustness,
    getting_up,
    terrain,
    stairs,
    laboratory,
    cpu,
    system,
    elevation_map,
    drivers,
)


def bench(
    only: Annotated[list[str] | None, typer.Option(help="A section; may be repeated.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="For most cases.")] = 2,
    most_seeds: Annotated[int, typer.Option(min=1, help="For any case, to be quicker.")] = 100,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; one a core if not given.")
    ] = None,
    output: Annotated[Path, typer.Option(help="Folder for figures.md and plots.")] = Path("bench"),
) -> None:
    """Measure every figure that the manual states. All of it takes over an hour on two cores."""
    sections = {section.name: section for part in PARTS for section in part.sections()}
    for name in only or ():
        check_known("section", name, sections)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't make the folder {output}: {error.strerror}") from None
    report.read_page(output)  # refuses now, and not after an hour
    for name in only or sections:
        section = sections[name]
        cases = [replace(c, seeds=min(c.seed_count(seeds), most_seeds)) for c in section.cases]
        section, total = replace(section, cases=cases), sum(c.seed_count(seeds) for c in cases)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True)) as progress:
            advance = partial(progress.advance, progress.add_task(name, total=total))
            results = measure(section, seeds, jobs or os.cpu_count() or 1, advance)
        report.write_section(output, list(sections), section, results)
        Console().print(Markdown(report.section_text(section, results)))
    print(f"Wrote {output / 'figures.md'}")
