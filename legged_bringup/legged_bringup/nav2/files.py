"""Nav2's parameters as a file: to be written, edited and read back."""

from pathlib import Path
from typing import Any

import yaml

from legged_bringup.nav2.parameters import Values, nav2_parameters
from legged_model.errors import InputError, check_known
from legged_model.files.yaml_file import ROS_KEY, read_ros_parameters
from legged_model.robot import Robot

HEAD = """\
# Edit this, delete what you leave as it is if you like, and then:
#   legged up robot:=ROBOT nav2:=true nav2_params:=THIS_FILE
"""
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "a text"}


class _Dumper(yaml.SafeDumper):
    """ROS's parser refuses aliases, and lists read best on one line."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> Any:
        return super().represent_sequence(tag, sequence, flow_style=True)


def nav2_text(robot: Robot) -> str:
    """The file for a user to edit."""
    return HEAD + parameters_text(nav2_parameters(robot))


def parameters_text(nodes: dict[str, Values], namespace: str = "") -> str:
    """A ROS parameter file for nodes in this namespace."""
    tree: Values = {}
    for node, values in nodes.items():
        for name, value in values.items():
            *groups, last = name.split(".")
            keys = [*f"{namespace}/{node}".strip("/").split("/"), ROS_KEY, *groups]
            branch = tree
            for depth, key in enumerate(keys):
                branch = branch.setdefault(key, {})
                if not isinstance(branch, dict):
                    raise InputError(f"{node}: {keys[depth]} is a value, so it can't hold {name}")
            if isinstance(branch.get(last), dict):
                raise InputError(f"{node}: {name} is a group of parameters, not a value")
            branch[last] = value
    return yaml.dump(tree, Dumper=_Dumper, sort_keys=False, width=1000)


def with_edits(nodes: dict[str, Values], path: Path) -> dict[str, Values]:
    """With a user's file laid over them. A name that we do not set is passed on as it is."""
    edited = {node: dict(values) for node, values in nodes.items()}
    entries = read_ros_parameters(path)
    try:
        for node, name, value in entries:
            if not node:
                raise InputError(f"expected `NODE: {ROS_KEY}: NAME: VALUE`, not `{name}`")
            check_known("node of Nav2", node, nodes)
            edited[node][name] = _like(nodes[node].get(name), value, f"{node}: {name}")
        parameters_text(edited)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return edited


def _like(ours: Any, value: Any, what: str) -> Any:
    """The value in the type of ours. Nav2 would abort at any other, even at 1 for 1.0."""
    if value is None or value == []:
        raise InputError(f"{what} is empty, which ROS can't read; delete it")
    if isinstance(ours, list):
        if not isinstance(value, list):
            raise InputError(f"{what} must be a list, not {value!r}")
        return [_like(ours[0], each, f"each of {what}") for each in value]
    if isinstance(ours, float) and type(value) in (int, str):  # PyYAML takes 1e-3 for text
        try:
            return float(value)
        except ValueError:
            pass
    if ours is not None and type(value) is not type(ours):
        raise InputError(f"{what} must be {KINDS[type(ours)]}, not {value!r}")
    return value
