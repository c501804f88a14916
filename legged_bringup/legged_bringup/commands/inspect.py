"""`legged inspect`: what was understood of a robot."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from legged_bringup.commands.arguments import RobotName, XacroArguments, pairs
from legged_bringup.inspection.gazebo import ROUTES, gazebo_files
from legged_bringup.inspection.ros2_control import KINDS, controllers_text, urdf_block
from legged_bringup.inspection.summary import show, summary
from legged_bringup.nav2.files import nav2_text
from legged_model.description.saving import repaired_urdf
from legged_model.errors import InputError, check_known, unknown
from legged_model.files.writing import output_file, write_texts
from legged_model.loading import YAML_SUFFIXES, build_robot, gather_overrides
from legged_model.settings.saving import settings_text
from legged_sim.servos import SERVOS, servo_key

PICTURES = (".png", ".svg", ".pdf", ".jpg")


def inspect(
    robot: RobotName,
    xacro_args: XacroArguments = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the stance into this picture.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write a new settings file to edit.")] = None,
    save_urdf: Annotated[
        Path | None, typer.Option(help="Write the repaired description, and list what changed.")
    ] = None,
    walk: Annotated[
        bool, typer.Option("--try", help="Walk it in simulation, and report its speed.")
    ] = False,
    servo: Annotated[
        str, typer.Option(help=f"With --try, the model of its servos: {', '.join(SERVOS)}.")
    ] = "none",
    srdf: Annotated[Path | None, typer.Option(help="Stand in this SRDF's standing pose.")] = None,
    champ: Annotated[Path | None, typer.Option(help="A folder with CHAMP's YAML files.")] = None,
    ros2_control: Annotated[
        Path | None,
        typer.Option(help="Write new controllers' YAML, and beside it the URDF's block as .xml."),
    ] = None,
    gazebo: Annotated[
        Path | None, typer.Option(help="Write into this folder the files for a Gazebo of your own.")
    ] = None,
    through: Annotated[
        str, typer.Option(help=f"How that Gazebo is reached: {' or '.join(ROUTES)}.")
    ] = ROUTES[0],
    controller: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(KINDS)}; position, or with --gazebo what suits."),
    ] = None,
    per_leg: Annotated[bool, typer.Option("--per-leg", help="One controller a leg.")] = False,
    nav2: Annotated[Path | None, typer.Option(help="Write Nav2's parameters to edit.")] = None,
) -> None:
    """Show the legs, feet, stance and gaits that were found, and what had to be guessed."""
    check_known("servo", servo := servo_key(servo), ("none", *SERVOS))
    if servo != "none" and not walk:
        raise InputError("--servo is for the simulated walk; add --try")
    for path, suffixes in (
        (plot, PICTURES),
        (save, YAML_SUFFIXES),
        (save_urdf, (".urdf",)),
        (ros2_control, YAML_SUFFIXES),
        (nav2, YAML_SUFFIXES),
    ):
        if path is not None and path.suffix.lower() not in suffixes:
            raise InputError(f"cannot write {path}: {unknown('suffix', path.suffix, suffixes)}")
    overrides = gather_overrides(robot, pairs(xacro_args), srdf, champ)
    loaded = build_robot(overrides)
    texts: dict[Path, str] = {}
    if ros2_control is not None:
        kind = controller or "position"
        texts[ros2_control] = controllers_text(loaded, kind, per_leg)
        texts[ros2_control.with_suffix(".xml")] = urdf_block(loaded, kind)
    if gazebo is not None:
        # Efforts come with soft gains, on which a biped topples before `stand_up`.
        kind = controller or ("position" if loaded.has_soles else "effort")
        texts |= gazebo_files(loaded, overrides, gazebo, through, kind, per_leg)
        with contextlib.suppress(OSError):  # the first file's failure says why
            gazebo.mkdir(parents=True)
    outputs = [*texts, *filter(None, (save, save_urdf, nav2))]
    for path in (path for path in outputs if outputs.count(path) > 1):
        raise InputError(f"two outputs are both {path}; give two names")
    if nav2 is not None:
        texts[nav2] = nav2_text(loaded)
    changes: list[str] = []
    extras: dict[str, object] = {}
    if save_urdf is not None:
        texts[save_urdf], changes = repaired_urdf(loaded, save_urdf.parent)
        extras["changes"], changes = changes, changes or ["nothing"]
    if save is not None:
        texts[save] = settings_text(loaded, overrides, save.parent)
    with contextlib.ExitStack() as stack:
        if plot is not None:
            from legged_bringup.inspection.stance_plot import stance_figure

            stance_figure(loaded).savefig(stack.enter_context(output_file(plot)), dpi=110)
        write_texts(texts, replaces=None)
    for path in filter(None, (*texts, plot)):
        print(f"wrote {path}", file=sys.stderr)
    verdicts = []
    if walk:
        from legged_bringup.inspection.trial import trials, verdict

        tried = trials(loaded, servo)
        extras["trials"], verdicts = [each._asdict() for each in tried], list(map(verdict, tried))
    if as_json:
        print(json.dumps(summary(loaded) | extras, indent=2))
    else:
        show(loaded, Console(width=None if sys.stdout.isatty() else 120), changes, verdicts)
