"""The `legged` command."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

import typer

from legged_setup.programs import ONE_THREAD
from legged_setup.requirements import BAD_INPUT

# Each is the function of that name in the module of that name under `commands`.
COMMANDS = {
    "up": "Start the nodes: a robot stands, ready to be driven.",
    "drive": "Drive, push or change the gait of a robot that is up.",
    "doctor": "Listen to a real robot before it moves, and name what is wrong.",
    "calibrate": "Find a real robot's servos, their trims and its IMU, in a dialogue.",
    "new": "Describe a dog, a hexapod or a biped from a few measurements.",
    "inspect": "Show what was understood of a robot.",
    "simulate": "Make one repeatable run, without ROS.",
    "sweep": "Make many runs, on every core, and tabulate and plot them.",
    "analyze": "Explain a bag or a CSV file: gait, margins, slips and falls.",
    "replay": "Play a bag in the cockpit or RViz.",
    "bench": "Measure every figure that the manual states.",
}
ELSEWHERE = {"bench": "legged_bench.command"}  # a package that a robot's computer can do without


def make_app(arguments: Sequence[str]) -> typer.Typer:
    """The application, with only the command that `arguments` name imported: some load slowly."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Gait and balance for robots with two to eight legs.")(lambda: None)
    for name, summary in COMMANDS.items():
        if name in arguments[:1]:
            module = importlib.import_module(ELSEWHERE.get(name, f"legged_bringup.commands.{name}"))
            app.command(name)(getattr(module, name))
        else:
            app.command(name, help=summary)(lambda: None)
    return app


def _unwind(*_: object) -> None:
    """Ctrl-C, once there may be drafts to remove. Libraries turn it into errors of any kind."""
    sys.excepthook, sys.unraisablehook = lambda *_: None, lambda _: None
    raise KeyboardInterrupt


def main() -> None:
    os.environ.update({**ONE_THREAD, **os.environ})
    from legged_model.errors import InputError

    arguments = sys.argv[1:]
    if arguments[:1] == ["--"]:
        del arguments[0]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may not be UTF-8
    app = make_app(arguments)
    signal.signal(signal.SIGINT, _unwind)
    try:
        app(arguments, prog_name="legged")
    except InputError as error:
        print(f"legged: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)


if __name__ == "__main__":
    main()
