"""Which nodes run for given arguments. Each of `PARTS` describes those of one concern."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from legged_balance.output.ros2_control.configuration import (
    JointController,
    read_controllers,
    warnings_of,
)
from legged_balance.output.ros2_control.targets import Targets
from legged_balance.parts import Parts
from legged_balance.ros.settings import GROUND_TRUTH, BalanceOptions
from legged_balance.settings import BalanceSettings
from legged_bringup.graph.arguments import Arguments
from legged_bringup.graph.discovery import discovery_environment
from legged_bringup.graph.driver import driver, driver_notes
from legged_bringup.graph.gamepad import gamepad, gamepad_notes
from legged_bringup.graph.nav2 import nav2, nav2_notes
from legged_bringup.graph.params_file import read_params_file
from legged_bringup.graph.recorder import recorder
from legged_bringup.graph.spec import Context, Graph, NodeSpec
from legged_bringup.graph.viewers import viewer
from legged_gait.generator import GaitGenerator
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.ros.settings import DrivingSettings, GaitOptions
from legged_gait.settings import GaitSettings
from legged_model import load_robot
from legged_model.errors import InputError, check_known
from legged_model.files.packages import installed_program
from legged_model.parameters import declared
from legged_ros.scheduling import Scheduling
from legged_setup.interpreter import python_module
from legged_setup.programs import ONE_THREAD
from legged_setup.requirements import require
from legged_sim import SIMULATORS, Conditions, load_terrain, make_simulator
from legged_sim.conditions import maker_model
from legged_sim.gazebo.ground import GroundModel
from legged_sim.gazebo.install import find_gazebo
from legged_sim.gazebo.user_world import UserWorld
from legged_sim.ros.settings import PaceSettings, SimulatorOptions
from legged_sim.simulator import check_world_applies


def _control(context: Context) -> list[NodeSpec]:
    arguments = context.arguments
    played_back = arguments.sim == "kinematic"
    simulated = arguments.simulated
    shared = {"robot": arguments.robot, "simulated": simulated, "interlock": simulated}
    gait = NodeSpec(
        "gait",
        python_module("legged_gait.ros.gait_node"),
        shared
        | arguments.changed("gait", "gaits_file", "cmd_vel_stamped", "goals", "elevation_layer")
        | ({"servos": True} if arguments.actuation == "position" else {})
        # A plan can wait for a tick.
        | ({"priority": max(arguments.priority - 1, 1)} if arguments.priority else {}),
        settings=(GaitSettings, ImproviseSettings, DrivingSettings, GaitOptions, Scheduling),
        essential=False,  # without plans `balance` brings the robot to a stand, and keeps it up
    )
    balance = NodeSpec(
        "balance",
        python_module("legged_balance.ros.balance_node"),
        shared
        | {"actuation": "none" if played_back else arguments.actuation}
        | arguments.changed("stabilizer", "odom_tf", "controllers", "controller_names")
        | arguments.changed(*Parts._fields, "priority")
        | ({"driver": True} if arguments.driver != "none" else {}),
        # A controller's states are in the angles that it is sent.
        defaults={"servo_feedback": True} if arguments.controllers else {},
        settings=(BalanceSettings, BalanceOptions, Scheduling),
        essential=True,
        stops_first=not simulated,
    )
    return [balance] if arguments.actuation == "none" and not played_back else [gait, balance]


def _simulator(context: Context) -> list[NodeSpec]:
    arguments = context.arguments
    _check_scene(context)
    if arguments.sim not in SIMULATORS:
        return []
    parameters = {
        "robot": arguments.robot,
        "sim": arguments.sim,
        "actuation": arguments.actuation,
        "lockstep": arguments.in_lockstep,
        **arguments.changed("terrain", "world", "seed", "real_time_factor", "localiser", "lidar"),
        **arguments.changed(*declared(Conditions), "priority"),
        **({"truth_every_tick": True} if arguments.estimator == GROUND_TRUTH else {}),
    }
    command = python_module("legged_sim.ros.simulator_node")
    settings = (SimulatorOptions, PaceSettings, Conditions, Scheduling)
    libraries = ("mujoco",) if arguments.sim == "mujoco" else ()
    return [NodeSpec("simulator", command, parameters, settings=settings, libraries=libraries)]


def _display(context: Context) -> list[NodeSpec]:
    markers = python_module("legged_balance.ros.markers_node")
    nodes = [NodeSpec("markers", markers, {"robot": context.arguments.robot})]
    if context.arguments.robot_state_publisher:
        name = "robot_state_publisher"
        command = installed_program(name, name) or python_module(f"legged_bringup.ros.{name}")
        urdf = context.robot.urdf if context.arguments.as_written else context.robot.published_urdf
        nodes.append(NodeSpec(name, command, {"robot_description": urdf}))
    return nodes


PARTS = (_simulator, driver, _control, _display, viewer, gamepad, nav2, recorder)


def build_graph(arguments: Arguments, folder: Path, pushed_namespace: str = "") -> Graph:
    """Raises `InputError` for what a node would refuse, so that nothing has started by then."""
    robot = load_robot(arguments.robot)
    mjcf = maker_model(arguments.mjcf, arguments.conditions, robot.source)
    arguments = dataclasses.replace(arguments, mjcf=mjcf)
    context = Context(arguments, robot, folder, pushed_namespace)
    shared = {"use_sim_time": arguments.on_sim_time, "frame_prefix": arguments.frame_prefix}
    nodes = [
        dataclasses.replace(node, parameters={**shared, **node.parameters})
        for part in PARTS
        for node in part(context)
    ]
    from_file: dict[str, dict[str, Any]] = {}
    notes = [*context.robot.warnings, *driver_notes(context), *gamepad_notes(context)]
    notes += nav2_notes(context)
    if arguments.params_file:
        path = Path(arguments.params_file).expanduser()
        from_file, unused = read_params_file(path, nodes, context.namespace)
        notes += [f"{path} has parameters for {name!r}, which is not started" for name in unused]
    values = {n.name: {**n.defaults, **from_file.get(n.name, {}), **n.parameters} for n in nodes}
    _check_gait(context, values.get("gait", {}))
    if controllers := _controllers(context, values["balance"]):
        notes += warnings_of(controllers)
        if "gait" in values and Targets(context.robot, controllers).are_servos:
            values["gait"]["servos"] = True
    nodes = [dataclasses.replace(node, parameters=values[node.name]) for node in nodes]
    environment = ONE_THREAD | discovery_environment(arguments.discovery, arguments.simulated)
    chosen = _chosen(nodes, arguments.nodes)
    for node in chosen:
        node.check()
    for library in (library for node in chosen for library in node.libraries):
        require(library)
    return Graph(context, chosen, environment, tuple(notes))


def _check_gait(context: Context, parameters: Any) -> None:
    name, file = parameters.get("gait", context.arguments.gait), parameters.get("gaits_file")
    if name != "auto" or file:
        GaitGenerator(context.robot, None, file).set_gait(name)


def _controllers(context: Context, parameters: Any) -> Sequence[JointController]:
    file, names = parameters.get("controllers"), parameters.get("controller_names", "")
    if not file:
        return []
    if context.arguments.simulated:
        raise InputError("controllers are those of a real robot: add sim:=none")
    return read_controllers(file, context.robot, names)


def _chosen(nodes: list[NodeSpec], names: str) -> tuple[NodeSpec, ...]:
    by_name = {node.name: node for node in nodes}
    wanted = dict.fromkeys(name.strip() for name in names.split(",")) if names else by_name
    for name in wanted:
        check_known("node", name, by_name)
    return tuple(by_name[name] for name in wanted)


def _check_scene(context: Context) -> None:
    """Raises `InputError` for a terrain, world or model that can't be loaded, or for no Gazebo."""
    arguments, robot = context.arguments, context.robot
    if not arguments.simulated:
        if arguments.world:
            raise InputError(
                "sim:=none starts no world: use sim:=gazebo, or leave out world and see "
                "`legged inspect --gazebo` for a Gazebo that you run yourself"
            )
        if arguments.lidar:
            raise InputError(
                "sim:=none simulates no lidar: drop it, and have your lidar's driver publish scan"
            )
        if arguments.mapper == "elevation" or arguments.drift:
            raise InputError(
                "sim:=none simulates no mapper and no drift: drop them; a map that your own mapper "
                "publishes on elevation_map is read in any case"
            )
        return
    options = SimulatorOptions(**arguments.changed("world", "lidar", "localiser"))
    options.check_drift(arguments.drift)
    terrain = load_terrain(arguments.terrain, robot, arguments.seed)
    arguments.check_engine(arguments.sim, arguments.actuation)
    if arguments.mjcf:
        make_simulator(arguments.sim, robot, conditions=arguments, actuation="position")
    if arguments.world:
        check_world_applies(arguments.sim, terrain, arguments)
        UserWorld(arguments.world, robot, arguments)
    if arguments.sim == "gazebo":
        find_gazebo()
        GroundModel(terrain, robot)
