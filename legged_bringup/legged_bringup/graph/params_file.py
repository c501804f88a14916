"""Reads a ROS parameter file, and checks it before any node starts."""

import contextlib
import fnmatch
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from legged_bringup.graph.spec import NodeSpec
from legged_model.errors import InputError, unknown
from legged_model.files.yaml_file import ROS_KEY, read_ros_parameters
from legged_model.parameters import declared

Values = dict[str, Any]


def read_params_file(
    path: Path, nodes: Sequence[NodeSpec], namespace: str
) -> tuple[dict[str, Values], list[str]]:
    """Each node's parameters, and the sections that are for none of them.

    A section names a node with or without the namespace, or matches several with `*`.
    """
    found: dict[str, Values] = {node.name: {} for node in nodes}
    unused: dict[str, None] = {}
    entries = read_ros_parameters(path)
    try:
        for section, name, value in entries:
            if not section:
                raise InputError(f"expected `NODE: {ROS_KEY}: NAME: VALUE`, not `{name}`")
            matched = [node for node in nodes if _matches(section, namespace, node.name)]
            takers = [node for node in matched if not node.settings or name in _names(node)]
            if not matched:
                unused[section] = None
            elif not any(node.settings for node in takers) and any(n.settings for n in matched):
                valid = {each for node in matched for each in _names(node)}
                raise unknown(f"parameter of {section}", name, sorted(valid))
            for node in takers:
                found[node.name][name] = _checked(node, name, value)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return found, list(unused)


def _matches(section: str, namespace: str, name: str) -> bool:
    paths = (name, f"{namespace}/{name}")
    return any(fnmatch.fnmatchcase(path, section) for path in paths)


def _names(node: NodeSpec) -> set[str]:
    return {*declared(*node.settings), *node.parameters}


def _checked(node: NodeSpec, name: str, value: Any) -> Any:
    if (each := declared(*node.settings).get(name)) is None:
        return value
    if isinstance(each.default, float) and isinstance(value, str):
        with contextlib.suppress(ValueError):  # PyYAML takes 1e-3 for text
            value = float(value)
    each.check(value)
    return type(each.default)(value)  # ROS refuses 1 where it expects 1.0
