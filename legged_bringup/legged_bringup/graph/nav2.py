"""The nodes of `nav2:=true`: Nav2's own, with parameters for this robot."""

import functools
from pathlib import Path

from legged_bringup.graph.spec import Context, NodeSpec
from legged_bringup.nav2.envelope import BASE_FRAME
from legged_bringup.nav2.files import parameters_text, with_edits
from legged_bringup.nav2.parameters import Values, nav2_parameters
from legged_model.errors import InputError
from legged_model.files.packages import installed_packages, installed_program, is_there
from legged_model.files.writing import write_texts
from legged_ros.release import is_before

# Each program's package, in the order in which they are activated.
LOCALISATION = {"map_server": "nav2_map_server", "amcl": "nav2_amcl"}
NAVIGATION = {
    "controller_server": "nav2_controller",
    "planner_server": "nav2_planner",
    "behavior_server": "nav2_behaviors",
    "velocity_smoother": "nav2_velocity_smoother",
    "bt_navigator": "nav2_bt_navigator",
}
MANAGER = {"lifecycle_manager": "nav2_lifecycle_manager"}
PLUGINS = ("nav2_mppi_controller", "nav2_navfn_planner")  # packages with no program
DRIVERS = ("controller_server", "behavior_server", "velocity_smoother")  # which have a cmd_vel
GLOBAL_COSTMAP = "global_costmap/global_costmap"


def nav2(context: Context) -> list[NodeSpec]:
    """Nothing, unless the argument `nav2` asks."""
    arguments = context.arguments
    _check_arguments(context)
    if not arguments.nav2:
        return []
    managed = (LOCALISATION if arguments.nav2_map else {}) | NAVIGATION
    nodes = nav2_parameters(context.robot)
    nodes |= {"map_server": {}, "lifecycle_manager": {}}
    if arguments.nav2_params:
        nodes = with_edits(nodes, Path(arguments.nav2_params).expanduser())
    nodes["lifecycle_manager"] |= {"autostart": True, "node_names": list(managed)}
    for name in DRIVERS:  # one type from the start, whichever the release of Nav2 prefers
        nodes[name].setdefault("enable_stamped_cmd_vel", arguments.cmd_vel_stamped)
    if arguments.nav2_map:
        _use_map(nodes, Path(arguments.nav2_map).expanduser(), arguments.frame_prefix)
    placed = {name: _placed(context, values) for name, values in nodes.items()}
    path = context.folder / "nav2_params.yaml"
    write_texts({path: parameters_text(placed, context.namespace)})
    return [_node(context, name, package, path) for name, package in (managed | MANAGER).items()]


def nav2_notes(context: Context) -> list[str]:
    """What Nav2 will wait for, if nothing that we start gives it."""
    arguments = context.arguments
    has_own_base = context.robot.model.existBodyName(BASE_FRAME)
    lacks = {
        "a LaserScan on `scan`": not arguments.lidar,
        "map to odom on /tf (or give nav2_map, and AMCL publishes it)": not (
            arguments.nav2_map or (arguments.simulated and arguments.localiser)
        ),
        f"the frame {BASE_FRAME}": not (arguments.odom_tf or has_own_base),
    }
    return [
        f"Nav2 needs from you {what}" for what, is_so in lacks.items() if is_so and arguments.nav2
    ]


def _check_arguments(context: Context) -> None:
    arguments = context.arguments
    if not arguments.nav2:
        for name in arguments.changed("nav2_params", "nav2_map"):
            raise InputError(f"{name} is for Nav2: add nav2:=true")
    elif arguments.actuation == "none" and arguments.sim != "kinematic":
        raise InputError("actuation:=none only watches, so Nav2 has nothing to drive; drop nav2")
    elif arguments.goals:
        raise InputError("Nav2 and `gait` would both walk to goal_pose; drop goals:=true")
    elif arguments.nav2_map and arguments.simulated and arguments.localiser:
        raise InputError("AMCL and the simulator would both place odom; drop localiser:=true")


def _use_map(nodes: dict[str, Values], path: Path, frame_prefix: str) -> None:
    if not (is_there(path) and path.is_file() and path.suffix.lower() in (".yaml", ".yml")):
        raise InputError(f"nav2_map must be the YAML file of a saved map, and {path} is none")
    nodes["map_server"] |= {"yaml_filename": str(path.resolve()), "frame_id": f"{frame_prefix}map"}
    costmap = nodes[GLOBAL_COSTMAP]
    costmap["plugins"] = list(dict.fromkeys(["static_layer", *costmap["plugins"]]))
    costmap |= {"static_layer.plugin": "nav2_costmap_2d::StaticLayer", "rolling_window": False}
    costmap.setdefault("track_unknown_space", True)


def _placed(context: Context, values: Values) -> Values:
    """With the frames' prefix, and with the sensors' topics in the robot's namespace."""
    prefix, placed = context.arguments.frame_prefix, dict(values)
    for name, value in values.items():
        if isinstance(value, str) and name.endswith(("_frame", "_frame_id")):
            placed[name] = value and prefix + value.removeprefix(prefix)
        elif isinstance(value, str) and name.endswith(".topic"):
            placed[name] = _absolute(context, value)
    return placed


def _absolute(context: Context, topic: str) -> str:
    """A costmap has a namespace of its own, in which it would look for a relative name."""
    return topic if topic.startswith("/") else "/" + f"{context.namespace}/{topic}".lstrip("/")


def _node(context: Context, name: str, package: str, parameters: Path) -> NodeSpec:
    arguments = context.arguments
    # These come before the launcher's own rules, and of two that match, the first one counts.
    rules = {old: _absolute(context, new) for old, new in arguments.remappings.items()}
    rules |= {"cmd_vel": "cmd_vel_nav", "cmd_vel_smoothed": arguments.cmd_vel_topic}
    remaps = [word for old, new in rules.items() for word in ("-r", f"{old}:={new}")]
    program = installed_program(package, name) or (name,)
    command = (*program, "--ros-args", "--params-file", str(parameters), *remaps, "--")
    return NodeSpec(name, command, check=functools.partial(_check_installed, name, package))


def _check_installed(name: str, package: str) -> None:
    absent = [each for each in PLUGINS if not installed_packages(each)]
    if not installed_program(package, name) or absent:
        lacking = absent[0] if installed_program(package, name) else package
        raise InputError(
            f"Nav2's {lacking} is not installed: sudo apt install ros-$ROS_DISTRO-navigation2,"
            " and source ROS's setup.bash"
        )
    if is_before("jazzy"):
        raise InputError("the parameters for Nav2 are those of Jazzy and later; drop nav2")
