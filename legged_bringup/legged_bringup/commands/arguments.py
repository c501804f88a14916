"""Arguments that several commands share: a robot, and the files to write."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from legged_model.errors import InputError, check_known

PLOT_FORMATS = (".png", ".svg", ".pdf")

RobotName = Annotated[
    str, typer.Argument(help="A built-in name, or a URDF, xacro, MJCF or settings file.")
]
XacroArguments = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help="Arguments for xacro.")
]


def pairs(arguments: list[str] | None) -> dict[str, str]:
    """The value of each xacro argument, by its name."""
    for argument in arguments or ():
        if ":=" not in argument:
            raise InputError(f"a xacro argument is written NAME:=VALUE, not {argument!r}")
    return dict(argument.split(":=", 1) for argument in arguments or ())


def check_outputs(**outputs: tuple[Path | None, Sequence[str]]) -> None:
    """Each option's file needs a name of its own, and one of its suffixes if any are given."""
    options: dict[str, str] = {}
    for option, (path, suffixes) in outputs.items():
        if path is None:
            continue
        if suffixes:
            check_known(f"{option} format", path.suffix.lower(), suffixes)
        if (other := options.setdefault(os.path.realpath(path), option)) != option:
            raise InputError(f"--{other} and --{option} are both {path}; give two names")
