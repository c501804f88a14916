"""The graph of nodes, as data. The launch files and `legged up` start the same one."""

from legged_bringup.graph.arguments import ARGUMENTS, Arguments, parse_arguments
from legged_bringup.graph.nodes import build_graph
from legged_bringup.graph.spec import Graph, NodeSpec

__all__ = ["ARGUMENTS", "Arguments", "Graph", "NodeSpec", "build_graph", "parse_arguments"]
