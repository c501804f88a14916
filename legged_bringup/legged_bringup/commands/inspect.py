"""`legged inspect`: what was understood of a robot."""

import contextlib
import io
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from legged_bringup.inspection.gazebo import ROUTES, gazebo_files
from legged_bringup.inspection.ros2_control import KINDS, controllers_text, urdf_block
from legged_bringup.inspection.summary import show, summary
from legged_model.errors import InputError, unknown
from legged_model.loading import YAML_SUFFIXES, build_robot, gather_overrides
from legged_model.robot import Robot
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
    if ros2_control is not None:
        kind = controller or "position"
        text, block = controllers_text(loaded, kind, per_leg), urdf_block(loaded, kind)
        _write_new({ros2_control: text, ros2_control.with_suffix(".xml"): block})
    if gazebo is not None:
        # Efforts come with soft gains, on which a biped topples before `stand_up`.
        kind = controller or ("position" if loaded.has_soles else "effort")
        texts = gazebo_files(loaded, overrides, gazebo, through, kind, per_leg)
        with contextlib.suppress(OSError):  # the first file's failure says why
            gazebo.mkdir(parents=True)
        _write_new(texts)
    if save is not None:
        _write(save, settings_text(loaded, overrides, save.parent).encode(), "xb")
    if plot is not None:
        _write(plot, _picture(loaded, plot.suffix[1:].lower()), "wb")
    if as_json:
        print(json.dumps(summary(loaded), indent=2))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may not be UTF-8
        show(loaded, Console(width=None if sys.stdout.isatty() else 120))


def _pairs(arguments: list[str]) -> dict[str, str]:
    for argument in arguments:
        if ":=" not in argument:
            raise InputError(f"a xacro argument is written NAME:=VALUE, not {argument!r}")
    return dict(argument.split(":=", 1) for argument in arguments)


def _write_new(texts: dict[Path, str]) -> None:
    # One that exists goes first, so that its refusal leaves nothing half written.
    for each in sorted(texts, key=os.path.lexists, reverse=True):
        _write(each, texts[each].encode(), "xb")


def _picture(robot: Robot, kind: str) -> bytes:
    from legged_bringup.inspection.stance_plot import stance_figure

    picture = io.BytesIO()
    stance_figure(robot).savefig(picture, format=kind, dpi=110)
    return picture.getvalue()


def _write(path: Path, content: bytes, mode: str) -> None:
    try:
        with path.open(mode) as file:
            file.write(content)
    except FileExistsError:
        raise InputError(f"{path} exists and may hold your edits; give a new name") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; give another path") from None
    print(f"wrote {path}", file=sys.stderr)
