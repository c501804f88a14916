"""Reads a ROS parameter file, and checks it before any node starts."""

import fnmatch
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import RootModel

from legged_bringup.graph.spec import NodeSpec
from legged_model.errors import InputError, unknown
from legged_model.files.yaml_file import read_yaml

MAX_BYTES = 1_000_000
KEY = "ros__parameters"

Values = dict[str, Any]


def read_params_file(
    path: Path, nodes: Sequence[NodeSpec], namespace: str
) -> tuple[dict[str, Values], list[str]]:
    """Each node's parameters, and the sections that are for none of them.

    A section names a node with or without the namespace, or matches several with `*`.
    """
    found: dict[str, Values] = {node.name: {} for node in nodes}
    unused: dict[str, None] = {}
    document = read_yaml(path, RootModel[dict[str, Values]], MAX_BYTES).root
    try:
        for section, name, value in _entries(document):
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


def _entries(value: object, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, str, Any]]:
    """The section, the name and the value of each parameter."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _entries(each, (*keys, str(key)))
    elif KEY in keys[1:-1]:
        split = keys.index(KEY)
        yield "/".join(key.strip("/") for key in keys[:split]), ".".join(keys[split + 1 :]), value
    elif value is not None:
        raise InputError(f"expected `NODE: {KEY}: NAME: VALUE`, not `{': '.join(keys)}`")


def _matches(section: str, namespace: str, name: str) -> bool:
    paths = (name, f"{namespace}/{name}")
    return any(fnmatch.fnmatchcase(path, section) for path in paths)


def _names(node: NodeSpec) -> set[str]:
    return {each.name for kind in node.settings for each in kind.parameters()} | {*node.parameters}


def _checked(node: NodeSpec, name: str, value: Any) -> Any:
    for each in (each for kind in node.settings for each in kind.parameters()):
        if each.name == name:
            if isinstance(each.default, float) and isinstance(value, str):
                value = _number(value)
            each.check(value)
            return type(each.default)(value)  # ROS refuses 1 where it expects 1.0
    return value


def _number(text: str) -> float | str:
    """PyYAML takes 1e-3 for text, where ROS takes it for a number."""
    try:
        return float(text)
    except ValueError:
        return text
