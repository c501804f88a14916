"""`legged simulate`: one repeatable run, without ROS."""

import dataclasses
import json
import math
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Option

from legged_balance.settings import BalanceSettings
from legged_balance.signals import Actuation
from legged_bringup.commands.arguments import RobotName, XacroArguments, pairs
from legged_bringup.inspection.diagnosis import failure
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.navigation.collision_avoidance import BLOCKED
from legged_gait.settings import GaitSettings
from legged_model import load_robot
from legged_model.errors import InputError, check_known, unknown
from legged_model.files.writing import output_file
from legged_model.parameters import Settings, declared
from legged_sim import SCENES, SIMULATORS, Conditions, load_terrain
from legged_sim.conditions import DROPS, NAMED_CONDITIONS, implied_by, maker_model
from legged_sim.results import Run
from legged_sim.scenario import Command, Push, Scenario, run
from legged_sim.servos import SERVOS, servo_key

ACTUATIONS = ("impedance", "position")
PLOT_FORMATS = (".png", ".svg", ".pdf")
USUAL_SECONDS = 10.0
GOAL_SECONDS = 600.0  # a run to a goal ends when the robot is there
GET_UP_AT = 0.5  # s
GET_UP_SECONDS = {False: 20.0, True: 120.0}  # at most, with more legs than two and with two
MOST_SAMPLES = 20_000  # in the traces, however long the run
SETTINGS: dict[str, type[Settings]] = {
    "conditions": Conditions,
    "gait_settings": GaitSettings,
    "improvise_settings": ImproviseSettings,
    "balance_settings": BalanceSettings,
}

Triple = tuple[float, float, float]
HELP = {name: each.description for name, each in declared(Conditions).items()}


def simulate(
    robot: RobotName,
    xacro_args: XacroArguments = None,
    sim: Annotated[str, Option(help=f"One of {', '.join(SIMULATORS)}.")] = "mujoco",
    gait: Annotated[str, Option(help="`legged inspect` lists the robot's gaits.")] = "auto",
    velocity: Annotated[
        Triple | None, Option(metavar="VX VY WZ", help="Forward, left (m/s) and turn (rad/s).")
    ] = None,
    seconds: Annotated[
        float | None, Option(help=f"How long to run: {USUAL_SECONDS:g}, or until the goal.")
    ] = None,
    terrain: Annotated[
        str, Option(help=f"One of {', '.join(SCENES)}, a YAML file or a heightmap image.")
    ] = "flat",
    world: Annotated[
        str, Option(metavar="FILE", help="With --sim gazebo: an SDF world, in place of a terrain.")
    ] = "",
    blind: Annotated[bool, Option("--blind", help="Keep the terrain from the robot.")] = False,
    mapper: Annotated[str, Option(help=HELP["mapper"])] = Conditions.mapper,
    drift: Annotated[float, Option(help=HELP["drift"])] = Conditions.drift,
    goal: Annotated[
        tuple[float, float] | None, Option(metavar="X Y", help="Walk to this point of the map.")
    ] = None,
    push: Annotated[
        Triple | None, Option(metavar="AT DVX DVY", help="At AT s, change the velocity (m/s).")
    ] = None,
    get_up: Annotated[
        str, Option(metavar="FROM", help=f"Drop it, and have it get up: {', '.join(DROPS[1:])}.")
    ] = "none",
    actuation: Annotated[
        str | None, Option(help="impedance, or position, which servos imply.")
    ] = None,
    conditions: Annotated[
        str, Option(help=f"One of {', '.join(NAMED_CONDITIONS)}. Other options change them.")
    ] = "standard",
    mjcf: Annotated[
        str,
        Option(metavar="FILE", help=f"{HELP['mjcf']} As built, it is the one beside the URDF."),
    ] = "",
    as_written: Annotated[bool, Option("--as-written", help=HELP["as_written"])] = False,
    servo: Annotated[
        str, Option(help=f"A real servo's model for the joints: {', '.join(SERVOS)}.")
    ] = "none",
    stabilizer: Annotated[bool, Option(help="Without it, the plan is played as it is.")] = True,
    friction: Annotated[float, Option(help=HELP["friction"])] = Conditions.friction,
    payload: Annotated[float, Option(help=HELP["payload"])] = 0.0,
    payload_height: Annotated[float, Option(help=HELP["payload_height"])] = 0.0,
    com_offset: Annotated[
        tuple[float, float], Option(metavar="X Y", help="Moves the centre of mass (m).")
    ] = (0.0, 0.0),
    slope: Annotated[float, Option(help=HELP["slope"])] = 0.0,
    delay: Annotated[float | None, Option(help=HELP["delay"])] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Any other condition, or a live setting."),
    ] = None,
    tick: Annotated[
        float | None, Option(help="The period of control (s): 0.004, or 0.02 with no physics.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="For the noise and the terrain.")] = 0,
    plot: Annotated[Path | None, Option(help="Draw the run: a PNG, SVG or PDF file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Make one repeatable run, without ROS."""
    assigned = dict(map(_assignment, assignments or ()))
    implied = implied_by(conditions, str(assigned.get("servo", servo)))
    actuation = actuation or str(implied.get("actuation", "impedance"))
    check_known("actuation", actuation, ACTUATIONS)
    check_known("conditions", conditions, NAMED_CONDITIONS)
    if velocity is not None and goal is not None:
        raise InputError("give --velocity or --goal, not both")
    if plot is not None and plot.suffix.lower() not in PLOT_FORMATS:
        raise unknown("plot format", plot.suffix, PLOT_FORMATS)
    loaded = load_robot(robot, xacro_args=pairs(xacro_args))
    ground = load_terrain(terrain, loaded, seed)
    if velocity is None and goal is None and ground.exit.size:
        goal = (ground.exit[0], ground.exit[1])
    values: dict[str, object] = {
        **implied,
        **({} if delay is None else {"delay": delay}),
        "mjcf": maker_model(mjcf, conditions, loaded.source),
        "servo": servo_key(servo),
        "as_written": as_written,
        "friction": friction,
        "payload": payload,
        "payload_height": payload_height,
        "com_offset_x": com_offset[0],
        "com_offset_y": com_offset[1],
        "slope": slope,
        "stabilizer": stabilizer,
        "dropped": get_up,
        "mapper": mapper,
        "drift": drift,
    } | assigned
    if blind and values["mapper"] == "elevation":
        raise InputError("give --blind or --mapper elevation, not both")
    gets_up = values["dropped"] != "none"
    usual = GET_UP_SECONDS[len(loaded.legs) == 2] if gets_up else USUAL_SECONDS
    scenario = Scenario(
        robot=loaded,
        sim=sim,
        actuation=cast(Actuation, actuation),
        gait=gait,
        velocity=velocity or (0.0, 0.0, 0.0),
        goal=goal,
        commands=(Command(GET_UP_AT, get_up=True),) if gets_up else (),
        pushes=(Push(push[0], (push[1], push[2], 0.0)),) if push else (),
        seconds=(GOAL_SECONDS if goal else usual) if seconds is None else seconds,
        terrain=ground,
        world=world,
        mapped=not blind,
        seed=seed,
        tick=tick,
        trace_balance=plot is not None and not gets_up,
        **_settings(values),
    )
    every = 1 + int(scenario.seconds / scenario.period / MOST_SAMPLES)
    with output_file(plot) if plot else nullcontext() as draft:  # it refuses before the run
        result = run(dataclasses.replace(scenario, trace_every=every))
        cause = failure(result, scenario)
        summary = _summary(result) | {"cause": cause}
        print(json.dumps(summary) if as_json else _describe(result, scenario, cause))
        if draft:
            from legged_bringup.inspection.get_up_plot import plot_get_up
            from legged_bringup.inspection.run_plot import plot_run

            (plot_get_up if gets_up else plot_run)(result, draft)


def _assignment(text: str) -> tuple[str, object]:
    known = declared(*SETTINGS.values())
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, not {text!r}")
    check_known("setting", name, known)
    try:
        return name, value if isinstance(known[name].default, str) else json.loads(value.lower())
    except (ValueError, RecursionError):
        raise InputError(f"{name} takes a value like {known[name].default}: {value!r}") from None


def _settings(values: dict[str, Any]) -> dict[str, Any]:
    def fill(kind: type[Settings]) -> Settings:
        return kind(**{name: values[name] for name in declared(kind) if name in values})

    return {field: fill(kind) for field, kind in SETTINGS.items()}


def _summary(result: Run) -> dict[str, object]:
    cost = result.cost_of_transport
    return {
        "fell": result.fell,
        "seconds": round(result.final.time, 6),
        "position": result.position.round(6).tolist(),
        "mean_velocity": result.mean_velocity.round(6).tolist(),
        "steps": result.steps,
        "grades": list(result.grades),
        "reached_goal": result.reached_goal,
        "status": result.status,
        "touched_wall": result.final.touched_wall,
        "cost_of_transport": round(cost, 6) if math.isfinite(cost) else None,
        "heading": round(result.heading, 6),
        "got_up_at": result.got_up_at and round(result.got_up_at, 6),
    }


def _getting_up(result: Run) -> str:
    if result.got_up_at is None:
        return f"did not get up in {max(result.final.time - GET_UP_AT, 0):.2f} s"
    then = "fell at" if result.fell else "stayed up until"
    return f"got up in {result.got_up_at - GET_UP_AT:.2f} s, and {then} {result.final.time:.2f} s"


def _describe(result: Run, scenario: Scenario, cause: str | None) -> str:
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
    travels = any(scenario.velocity[:2]) and not (result.fell or BLOCKED in result.status)
    if travels and math.isfinite(result.cost_of_transport):
        lines.append(f"Energy         a cost of transport of {result.cost_of_transport:.2f}")
    if result.status:
        lines.append(f"{'Status' if scenario.goal is None else 'Goal':15}{result.status}")
    if result.final.touched_wall:
        lines.append("It touched a wall.")
    if cause:
        lines.append(f"Likely cause   {cause}")
    return "\n".join(lines)
