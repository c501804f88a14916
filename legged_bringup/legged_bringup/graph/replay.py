"""The graph of `legged replay`: a player and a viewer, shut off from every robot."""

import dataclasses
from pathlib import Path

from legged_bringup.graph.arguments import Arguments
from legged_bringup.graph.nodes import build_graph
from legged_bringup.graph.spec import Graph, NodeSpec
from legged_bringup.graph.viewers import viewer
from legged_logs.replay.settings import NAMESPACE, PlayerOptions, PlayerSettings
from legged_setup.interpreter import python_module


def replay_graph(
    shown: Arguments,
    options: PlayerOptions,
    settings: PlayerSettings,
    needs_estimator: bool,
    folder: Path,
) -> Graph:
    """`shown` names the robot and the viewer, and the namespace that the bag was recorded in."""
    enclosed = Arguments(
        robot=shown.robot,
        sim="none",
        actuation="none",
        viewer="none",
        namespace=NAMESPACE,
        tf="namespaced",
        clock_topic=f"/{NAMESPACE}/clock",
        use_sim_time="true",
        discovery="localhost",
    )
    graph = build_graph(enclosed, folder)
    shared = {"use_sim_time": True, "frame_prefix": shown.frame_prefix}
    if shown.viewer == "web":  # the cockpit reads the bag too, for what came before any moment
        shared |= {name: getattr(options, name) for name in ("bag", "imu_topic", "joints_topic")}
    viewers = [
        dataclasses.replace(node, parameters={**node.parameters, **shared}, essential=True)
        for node in viewer(dataclasses.replace(graph.context, arguments=shown))
    ]
    parameters = {**dataclasses.asdict(options), **dataclasses.asdict(settings)}
    command = python_module("legged_logs.ros.player_node")
    player = NodeSpec("player", command, parameters, essential=True)
    nodes = (player, *viewers, *(graph.nodes if needs_estimator else ()))
    environment = {**graph.environment, "ROS_STATIC_PEERS": ""}
    return dataclasses.replace(graph, nodes=nodes, environment=environment)
