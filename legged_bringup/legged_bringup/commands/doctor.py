"""`legged doctor`: listens to a real robot before it moves."""

import json
import os
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text
from typer import Option

from legged_balance.output.ros2_control.configuration import read_controllers
from legged_bringup.commands.up import Words, split_word
from legged_bringup.doctor.examination import examine
from legged_bringup.doctor.joints import in_joint_angles
from legged_bringup.doctor.wiring import links
from legged_bringup.graph.arguments import parse_arguments
from legged_bringup.graph.discovery import discovery_environment
from legged_bringup.messages import ensure_messages
from legged_model import InputError, load_robot

COLOURS = {"ok": "green", "warning": "yellow", "error": "bold red"}
LONGEST = 120.0  # s


def doctor(
    words: Words = None,
    seconds: Annotated[float, Option(help="How long to listen.")] = 3.0,
    wait: Annotated[float, Option(help="Seconds to wait for the first messages.")] = 5.0,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Listen to a real robot before it moves, and name what is wrong. Errors give status 1.

    It takes the arguments of `legged up`: legged doctor robot:=mine.urdf imu_topic:=/imu
    """
    words = list(words or ())
    if words and ":=" not in words[0]:
        words[0] = f"robot:={words[0]}"
    arguments = parse_arguments({"sim": "none", **dict(map(split_word, words))})
    if not (0 < seconds <= LONGEST and 0 <= wait <= LONGEST):
        raise InputError(f"--seconds must be above 0, and it and --wait at most {LONGEST:g}")
    robot, file = load_robot(arguments.robot), arguments.controllers
    controllers = read_controllers(file, robot, arguments.controller_names) if file else ()
    ensure_messages()
    os.environ.update(discovery_environment(arguments.discovery, arguments.simulated))
    from legged_bringup.ros.listener import listen

    used = links(arguments, robot, controllers)
    samples = listen(used, seconds, wait, arguments.on_sim_time)
    if controllers:
        samples.joints = in_joint_angles(robot, samples.joints)
    servos = any(each.interface == "position" for each in controllers) or robot.wiring.pwm
    findings = examine(robot, used, samples, arguments.actuation == "impedance" and not servos)
    if as_json:
        print(json.dumps([each._asdict() for each in findings], indent=2))
    else:
        console = Console(soft_wrap=True)
        for level, check, message in findings:
            shown = "".join(each if each.isprintable() else "?" for each in message)
            console.print(Text.assemble((f"{level:8}", COLOURS[level]), f"{check:9}{shown}"))
    raise typer.Exit(any(each.level == "error" for each in findings))
