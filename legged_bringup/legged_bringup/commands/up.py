"""`legged up`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from legged_bringup.graph import ARGUMENTS, build_graph, parse_arguments
from legged_bringup.graph.processes import run_graph
from legged_bringup.graph.summary import summary
from legged_bringup.messages import ensure_messages
from legged_model.errors import InputError

Words = Annotated[list[str] | None, typer.Argument(metavar="NAME:=VALUE...", show_default=False)]


def up(
    words: Words = None,
    show_args: Annotated[bool, typer.Option("--show-args", help="List the arguments.")] = False,
) -> None:
    """Start the nodes, as `ros2 launch legged_bringup bringup.launch.py` does.

    For example: legged up robot:=biped gait:=walk
    """
    if show_args:
        for name, each in sorted(ARGUMENTS.items()):
            choices = f" [{', '.join(each.choices)}]" if each.choices else ""
            print(f"{name}:={each.default}\n    {each.description}{choices}")
        return
    arguments = parse_arguments(dict(map(split_word, words or ())))
    with tempfile.TemporaryDirectory(prefix="legged-") as folder:
        graph = build_graph(arguments, Path(folder))
        ensure_messages(*graph.interfaces)
        print(summary(graph), flush=True)
        raise typer.Exit(run_graph(graph))


def split_word(word: str) -> tuple[str, str]:
    """The name and the value in `NAME:=VALUE`."""
    name, separator, value = word.partition(":=")
    if not separator:
        raise InputError(f"{word!r} is not NAME:=VALUE; `legged up --show-args` lists the names")
    return name, value
