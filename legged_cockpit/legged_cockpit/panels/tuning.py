"""The nodes' live parameters as controls, and as a file that `params_file` takes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import yaml

from legged_cockpit.web.requests import Value
from legged_model.errors import InputError

HEADING = "# Saved from the cockpit. Use it with: legged up params_file:=THIS_FILE\n"
# Not the simulator, whose saved pause would start one that never moves.
SAVED_NODES = ("gait", "balance")
UNSAVED = ("gait",)  # a button: a saved gait would have the robot step as soon as it starts
KINDS = {"switch": bool, "whole": int, "number": float, "text": str}


@dataclass(frozen=True)
class Control:
    """A parameter, as its node describes it."""

    node: str
    name: str
    kind: Literal["switch", "whole", "number", "text"]
    description: str
    bounds: tuple[float, float] | None
    choices: tuple[str, ...]
    default: Value

    def typed(self, value: Value) -> Value:
        """JSON writes 1.0 as 1, which ROS would refuse. The node itself checks the rest."""
        kind = KINDS[self.kind]
        is_small = type(value) is not int or abs(value) < 2**53
        if is_small and (type(value) is kind or (kind is float and type(value) is int)):
            return float(value) if kind is float else value
        raise InputError(f"{self.name} takes a {kind.__name__}, not {value!r:.40}")


def params_file(controls: Iterable[Control], values: Mapping[str, Mapping[str, Value]]) -> str:
    """The values that differ from their defaults. Sections match a node in any namespace."""
    sections: dict[str, dict[str, dict[str, Value]]] = {}
    for each in controls:
        value = values[each.node].get(each.name, each.default)
        if each.node in SAVED_NODES and each.name not in UNSAVED and value != each.default:
            section = sections.setdefault(f"/**/{each.node}", {"ros__parameters": {}})
            section["ros__parameters"][each.name] = value
    if not sections:
        raise InputError("There is nothing to save: every setting has its default.")
    return HEADING + yaml.safe_dump(sections, sort_keys=False)
