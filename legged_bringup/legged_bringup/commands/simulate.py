"""`legged simulate`: one repeatable run, without ROS."""

import dataclasses
import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from legged_bringup.commands.arguments import PLOT_FORMATS, check_outputs
from legged_bringup.commands.run_options import GET_UP_AT, RunOptions, with_run_options
from legged_bringup.inspection.run_summary import run_summary
from legged_bringup.inspection.run_table import TABLE_START, RunTable
from legged_gait.navigation.collision_avoidance import BLOCKED
from legged_logs.output.effort import effort_lines
from legged_model import Robot
from legged_model.errors import InputError
from legged_model.files.writing import output_file
from legged_sim.results import Run
from legged_sim.scenario import Scenario, run

FILM_FORMATS = (".mp4", ".webm", ".gif")
LONGEST_FILM = 600.0  # s: a longer run's trace has fewer samples than a film has frames
OF_A_FALL = (
    "The figures include the fall. `legged analyze` gives the walk's own, from a --csv file."
)


@with_run_options
def simulate(
    options: RunOptions,
    plot: Annotated[Path | None, Option(help="Draw the run: a PNG, SVG or PDF file.")] = None,
    csv: Annotated[
        Path | None, Option(help="Write the body's and the joints' state at every tick here.")
    ] = None,
    video: Annotated[Path | None, Option(help="Film the run: an MP4, WebM or GIF file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Make one repeatable run, without ROS."""
    check_outputs(plot=(plot, PLOT_FORMATS), csv=(csv, ()), video=(video, FILM_FORMATS))
    robot = options.load()
    scenario = options.scenario(robot)
    gets_up = scenario.conditions.dropped != "none"
    scenario = dataclasses.replace(scenario, trace_balance=plot is not None and not gets_up)
    if video and scenario.seconds > LONGEST_FILM:
        raise InputError(f"a film lasts {LONGEST_FILM:g} s at most; give fewer --seconds")
    if video:
        from legged_bringup.film.film import film_run  # a missing library is named before the run
    # Every output is refused before the run, and each is kept as soon as it is whole.
    with ExitStack() as filming:
        film = video and filming.enter_context(output_file(video))
        with ExitStack() as plotting:
            picture = plot and plotting.enter_context(output_file(plot))
            result = _run(scenario, robot, csv)
            facts = run_summary(result, scenario)
            print(json.dumps(facts) if as_json else _describe(result, scenario, facts), flush=True)
            if picture:
                from legged_bringup.inspection.get_up_plot import plot_get_up
                from legged_bringup.inspection.run_plot import plot_run

                (plot_get_up if gets_up else plot_run)(result, picture)
        if film:
            film_run(result, film)


def _run(scenario: Scenario, robot: Robot, csv: Path | None) -> Run:
    if csv is None:
        return run(scenario)
    with output_file(csv, TABLE_START) as draft, draft.open("w", encoding="utf-8") as file:
        return run(scenario, on_tick=RunTable(file, robot).add)


def _getting_up(result: Run) -> str:
    if result.got_up_at is None:
        return f"did not get up in {max(result.final.time - GET_UP_AT, 0):.2f} s"
    then = "fell at" if result.fell else "stayed up until"
    return f"got up in {result.got_up_at - GET_UP_AT:.2f} s, and {then} {result.final.time:.2f} s"


def _describe(result: Run, scenario: Scenario, facts: dict[str, Any]) -> str:
    outcome = "fell after" if result.fell else "stayed up for"
    outcome += f" {result.final.time:.2f} s and took {result.steps} steps"
    if scenario.conditions.dropped != "none":
        outcome = _getting_up(result)
    forward, left, turn = result.mean_velocity.round(2) + 0.0  # no -0.00
    lines = [
        f"{result.robot.name} {outcome}.",
        "Position       x {:.2f}  y {:.2f}  z {:.2f} m".format(*result.position),
        f"Mean velocity  {forward:.2f} m/s forward, {left:.2f} m/s left, {turn:.2f} rad/s",
        f"Grades         {', '.join(result.grades)}",
    ]
    if scenario.conditions.mjcf:
        lines.append(f"Model          {scenario.conditions.mjcf}")
    is_sent = any(scenario.velocity[:2]) or scenario.goal is not None
    travels = is_sent and not (result.fell or BLOCKED in result.status)
    effort = facts if travels else facts | {"cost_of_transport": None}
    lines += [f"{title:15}{text}" for title, text in effort_lines(effort)]
    if result.fell:
        lines.append(f"Note           {OF_A_FALL}")
    if result.status:
        lines.append(f"{'Status' if scenario.goal is None else 'Goal':15}{result.status}")
    if result.final.touched_wall:
        lines.append("It touched a wall.")
    if facts["cause"]:
        lines.append(f"Likely cause   {facts['cause']}")
    return "\n".join(lines)
