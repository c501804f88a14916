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
from legged_bringup.messages import ensure_messages
from legged_bringup.processes import LYING_DOWN_TIME
from legged_bringup.summary import summary
from legged_model.errors import InputError
from legged_setup.requirements import missing_libraries_named, refuse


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
    return LaunchDescription([GroupAction([*declarations, OpaqueFunction(function=_start)])])


def _start(context: LaunchContext) -> list[object]:
    given = context.launch_configurations
    texts = {name: given[name] for name in ARGUMENTS}
    if texts["sim"].lower() == "none":
        del texts["world"]  # that of an including file, which starts its own Gazebo
    folder = tempfile.mkdtemp(prefix="legged-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        with missing_libraries_named():
            graph = build_graph(
                parse_arguments(texts), Path(folder), given.get("ros_namespace", "")
            )
            ensure_messages()
    except InputError as error:
        refuse(str(error))
    return [LogInfo(msg=summary(graph)), *(_action(graph, node) for node in graph.nodes)]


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
        arguments=list(node.command[1:]),
        name=node.name,
        exec_name=node.name,
        namespace=f"/{graph.context.namespace}",
        parameters=[parameters],
        remappings=list(arguments.remappings.items()),
        **options,
    )
