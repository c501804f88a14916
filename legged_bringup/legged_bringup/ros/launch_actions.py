"""The graph as `launch` actions. The launch files are each one call of `describe`."""

import atexit
import shutil
import tempfile
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    LogInfo,
    OpaqueFunction,
    Shutdown,
)
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from legged_bringup.graph import ARGUMENTS, Graph, NodeSpec, build_graph, parse_arguments
from legged_bringup.graph.arguments import implied_arguments
from legged_bringup.graph.processes import LYING_DOWN_TIME
from legged_bringup.graph.summary import summary
from legged_bringup.graph.viewers import rviz_obstacle
from legged_bringup.messages import ensure_messages
from legged_model.errors import InputError
from legged_setup.requirements import missing_libraries_named, refuse

QUIET = ("-m", "legged_setup.quiet")


def describe(**defaults: str) -> LaunchDescription:
    defaults = {"viewer": "rviz", **defaults}
    declarations = [
        DeclareLaunchArgument(
            name,
            default_value=defaults.get(name, str(each.default)),
            description=" ".join([each.description, ", ".join(each.choices)]).strip(),
        )
        for name, each in ARGUMENTS.items()
    ]
    # In a scope, so that our `params_file` or `use_sim_time` is not a later include's.
    first = [
        OpaqueFunction(function=_do_without_rviz),
        OpaqueFunction(function=_imply, args=[defaults]),
    ]
    actions = [*first, *declarations]
    return LaunchDescription([GroupAction([*actions, OpaqueFunction(function=_start)])])


def _do_without_rviz(context: LaunchContext) -> list[object]:
    """As over ssh, unless a viewer was asked for."""
    if "viewer" in context.launch_configurations or not (obstacle := rviz_obstacle()):
        return []
    context.launch_configurations["viewer"] = "none"
    return [LogInfo(msg=f"Note: {obstacle}; viewer:=web shows the robot in a browser")]


def _imply(context: LaunchContext, defaults: dict[str, str]) -> None:
    """Before the arguments are declared: after that, a default looks like a given value."""
    given = context.launch_configurations
    for name, value in implied_arguments({**defaults, **given}).items():
        given.setdefault(name, str(value))


def _start(context: LaunchContext) -> list[object]:
    given = context.launch_configurations
    texts = {name: given[name] for name in ARGUMENTS}
    if texts["sim"].lower() == "none":
        del texts["world"]  # that of an including file, which starts its own Gazebo
    if texts["viewer"].lower() == "rviz" and (obstacle := rviz_obstacle()):
        refuse(f"{obstacle}; use viewer:=web")
    folder = tempfile.mkdtemp(prefix="legged-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        with missing_libraries_named():
            graph = build_graph(
                parse_arguments(texts), Path(folder), given.get("ros_namespace", "")
            )
            ensure_messages(*graph.interfaces)
    except InputError as error:
        refuse(str(error))
    return [LogInfo(msg=summary(graph)), *(_action(graph, node) for node in graph.nodes)]


def _quietly(command: tuple[str, ...]) -> list[str]:
    """Its arguments. `launch` stops nodes with SIGINT: one that still imports prints a trace."""
    return [word for each in command[1:] for word in (QUIET if each == "-m" else [each])]


def _action(graph: Graph, node: NodeSpec) -> ExecuteProcess:
    arguments = graph.context.arguments
    options = {
        "additional_env": {**graph.environment, **node.environment},
        "on_exit": [Shutdown(reason=f"{node.name} ended")] if graph.is_vital(node) else None,
        "output": "screen",
        "sigterm_timeout": str(LYING_DOWN_TIME),
    }
    if not node.is_ros_node:
        return ExecuteProcess(cmd=list(node.command), name=node.name, **options)
    # Untyped, text such as a URDF would be read as YAML.
    parameters = {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in node.parameters.items()
    }
    return Node(
        executable=node.command[0],
        arguments=_quietly(node.command),
        name=node.name,
        exec_name=node.name,
        namespace=f"/{graph.context.namespace}",
        parameters=[parameters],
        remappings=list(arguments.remappings.items()),
        **options,
    )
