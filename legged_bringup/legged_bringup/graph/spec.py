"""What a launcher needs to know of a node, and of the graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from legged_bringup.graph.arguments import Arguments
from legged_model.parameters import Settings
from legged_model.robot import Robot


@dataclass(frozen=True)
class NodeSpec:
    """One process of a `Graph`: how to start it, and what its end means.

    The launcher adds the namespace and the remappings, which all nodes share.
    """

    name: str  # of the node, and of its section in a parameter file
    command: tuple[str, ...]  # the program and its own arguments
    parameters: Mapping[str, Any] = field(default_factory=dict)  # these win over `params_file`
    defaults: Mapping[str, Any] = field(default_factory=dict)  # `params_file` wins over these
    settings: tuple[type[Settings], ...] = ()  # what `params_file` is checked against
    essential: bool = False  # on a real robot its end is the graph's; in simulation, any node's
    expendable: bool = False  # its end is never the graph's
    stops_first: bool = False  # the others run on until it has ended
    is_ros_node: bool = True  # if not, `command` is run just as it is
    environment: Mapping[str, str] = field(default_factory=dict)  # variables for it alone
    libraries: tuple[str, ...] = ()  # that it imports, and that a robot's computer may lack
    interfaces: tuple[str, ...] = ()  # packages of messages that it alone needs
    check: Callable[[], None] = lambda: None  # raises `InputError` if it can't run on this machine


@dataclass(frozen=True)
class Context:
    """What the functions that describe nodes are given."""

    arguments: Arguments
    robot: Robot
    folder: Path  # for files that nodes need; it lasts as long as they do
    pushed_namespace: str = ""  # by a launch file that includes ours

    @property
    def namespace(self) -> str:
        """The nodes' own, with no outer slash. One that is pushed and passed too counts once."""
        outer, own = self.pushed_namespace.strip("/"), self.arguments.namespace
        return outer if f"/{outer}".endswith(f"/{own}") else f"{outer}/{own}".strip("/")


@dataclass(frozen=True)
class Graph:
    """All the nodes that one set of launch arguments asks for, as data that a launcher starts."""

    context: Context  # the arguments and the robot that it was built for
    nodes: tuple[NodeSpec, ...]  # each with all of its `parameters`
    environment: Mapping[str, str]  # variables for every node
    notes: tuple[str, ...] = ()  # remarks to show to the user

    @property
    def interfaces(self) -> tuple[str, ...]:
        """The packages of messages that its nodes need beside ours."""
        return tuple(package for node in self.nodes for package in node.interfaces)

    def is_vital(self, node: NodeSpec) -> bool:
        """Whether the whole graph must stop when this node ends."""
        return node.essential or (self.context.arguments.simulated and not node.expendable)
