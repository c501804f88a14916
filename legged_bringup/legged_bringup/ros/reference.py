"""Prints the manual's reference page, from the commands and from real nodes that never spin.

./run python -m legged_bringup.ros.reference > docs/reference.md
"""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import rclpy
import typer.main

from legged_balance.ros.balance_node import BalanceNode
from legged_balance.ros.markers_node import MarkersNode
from legged_bringup.cli import COMMANDS, make_app
from legged_bringup.graph.arguments import Arguments
from legged_bringup.ros.gamepad_node import GamepadNode
from legged_cockpit.ros.settings import CockpitOptions
from legged_drivers.settings import DriverSettings
from legged_gait.ros.gait_node import GaitNode
from legged_model.parameters import Parameter
from legged_ros.node import CHOICES, BaseNode
from legged_sim.conditions import Conditions
from legged_sim.ros.elevation import ElevationOutput
from legged_sim.ros.scans import ScanOutput
from legged_sim.ros.simulator_node import SimulatorNode

NAMESPACE = "/legged_reference"
OF_EVERY_NODE = ("/parameter_events", "/rosout", "use_sim_time", "start_type_description_service")
HEADING = """# Reference

Generated from the code by `./run python -m legged_bringup.ros.reference`. [ROS 2](ros.md)
explains how the parts fit, and the files in `legged_msgs/` describe each field of a message."""


def page(nodes: Sequence[BaseNode]) -> str:
    parts = [HEADING, "## Commands", *(_command(name) for name in COMMANDS)]
    parts += ["## Arguments of `legged up` and the launch files", _settings(Arguments.parameters())]
    parts += ["## Topics and services", _interfaces(nodes), "## Parameters"]
    for node in nodes:
        parts += [f"### `{node.get_name()}`", _parameters(node)]
    parts += ["### `driver`", _settings(DriverSettings.parameters())]
    parts += ["### `cockpit`", _settings(CockpitOptions.parameters())]
    return "\n\n".join(parts)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def _value(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else value
    return "" if value in (None, "") else f"`{text}`"


def _command(name: str) -> str:
    group: Any = typer.main.get_command(make_app([name]))
    rows = [
        (
            f"`{each.opts[0]}`" if each.opts[0].startswith("-") else f"`{each.name.upper()}`",
            _value(each.default),
            getattr(each, "help", None) or "",
        )
        for each in group.commands[name].params
    ]
    table = _table(("Takes", "Default", "Meaning"), rows)
    return f"### `legged {name}`\n\n{COMMANDS[name]}\n\n{table}"


def _settings(parameters: Sequence[Parameter]) -> str:
    def valid(each: Parameter) -> str:
        return "{:g} to {:g}".format(*each.bounds) if each.bounds else ", ".join(each.choices)

    rows = [(f"`{p.name}`", _value(p.default), valid(p), p.description) for p in parameters]
    return _table(("Name", "Default", "Valid", "Meaning"), rows)


def _parameters(node: BaseNode) -> str:
    rows = []
    for name, parameter in node.get_parameters_by_prefix("").items():
        if name not in OF_EVERY_NODE:
            about = node.describe_parameter(name)
            ranges = (*about.floating_point_range, *about.integer_range)
            valid = "".join(f"{each.from_value:g} to {each.to_value:g}" for each in ranges)
            valid += about.additional_constraints.removeprefix(CHOICES)
            live = "" if about.read_only else "yes"
            rows.append((f"`{name}`", _value(parameter.value), valid, live, about.description))
    return _table(("Name", "Default", "Valid", "Live", "Meaning"), rows)


def _interfaces(nodes: Sequence[BaseNode]) -> str:
    users: dict[tuple[str, str], tuple[set[str], set[str]]] = {}
    for node in nodes:
        ends = [(end.topic_name, end.msg_type, 0) for end in node.publishers]
        ends += [(end.topic_name, end.msg_type, 1) for end in node.subscriptions]
        ends += [(end.srv_name, end.srv_type, 0) for end in node.services]
        for name, kind, side in ends:
            package = kind.__module__.split(".")[0]
            if name not in OF_EVERY_NODE and not package.endswith("_interfaces"):
                key = (name.removeprefix(f"{NAMESPACE}/"), f"{package}/{kind.__name__}")
                users.setdefault(key, (set(), set()))[side].add(node.get_name())
    rows = [
        (f"`{name}`", f"`{kind}`", *(", ".join(sorted(names)) for names in sides))
        for (name, kind), sides in sorted(users.items())
    ]
    return _table(("Name", "Type", "Published or served by", "Read by"), rows)


def main() -> None:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "OFF"
    rclpy.init(args=["--ros-args", "-r", f"__ns:={NAMESPACE}", "--log-level", "error"])
    simulator = SimulatorNode()  # first, since it would not start beside a real robot's `balance`
    ScanOutput(simulator)  # its topics, which only `lidar` would bring
    ElevationOutput(simulator, Conditions())
    print(page([GaitNode(), BalanceNode(), MarkersNode(), simulator, GamepadNode()]))
    rclpy.shutdown()


if __name__ == "__main__":
    main()
