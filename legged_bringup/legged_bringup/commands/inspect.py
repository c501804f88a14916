"""`legged inspect`: what was understood of a robot."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from legged_bringup.inspection.gazebo import ROUTES, gazebo_files
from legged_bringup.inspection.ros2_control import KINDS, controllers_text, urdf_block
from legged_bringup.inspection.summary import show, summary
from legged_model.errors import InputError, unknown
from legged_model.files.writing import output_file, write_texts
from legged_model.loading import YAML_SUFFIXES, build_robot, gather_overrides
from legged_model.settings.saving import settings_text

PICTURES = (".png", ".svg", ".pdf", ".jpg")


def inspect(
    robot: Annotated[str, typer.Argument(help="A built-in name, or a URDF, xacro or YAML file.")],
    xacro_args: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help="Arguments for xacro.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the stance into this picture.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write a new settings file to edit.")] = None,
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
) -> None:
    """Show the legs, feet, stance and gaits that were found, and what had to be guessed."""
    for path, suffixes in ((plot, PICTURES), (save, YAML_SUFFIXES), (ros2_control, YAML_SUFFIXES)):
        if path is not None and path.suffix.lower() not in suffixes:
            raise InputError(f"cannot write {path}: {unknown('suffix', path.suffix, suffixes)}")
    overrides = gather_overrides(robot, _pairs(xacro_args or []), srdf, champ)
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
    if save is not None:
        if save in texts:
            raise InputError(f"two outputs are both {save}; give two names")
        texts[save] = settings_text(loaded, overrides, save.parent)
    with contextlib.ExitStack() as stack:
        if plot is not None:
            from legged_bringup.inspection.stance_plot import stance_figure

            stance_figure(loaded).savefig(stack.enter_context(output_file(plot)), dpi=110)
        write_texts(texts, replaces=None)
    for path in filter(None, (*texts, plot)):
        print(f"wrote {path}", file=sys.stderr)
    if as_json:
        print(json.dumps(summary(loaded), indent=2))
    else:
        show(loaded, Console(width=None if sys.stdout.isatty() else 120))


def _pairs(arguments: list[str]) -> dict[str, str]:
    for argument in arguments:
        if ":=" not in argument:
            raise InputError(f"a xacro argument is written NAME:=VALUE, not {argument!r}")
    return dict(argument.split(":=", 1) for argument in arguments)
