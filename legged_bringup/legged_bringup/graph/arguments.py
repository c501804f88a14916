"""The arguments of `legged up` and of the launch files."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from legged_balance.signals import Actuation
from legged_drivers.settings import DRIVERS, POSITION_SERVOS
from legged_logs.replay.settings import NAMESPACE as REPLAY_NAMESPACE
from legged_model.errors import InputError, check_known, unknown
from legged_model.parameters import Parameter, declared, parameter
from legged_sim import SIMULATORS, Conditions
from legged_sim.conditions import NAMED_CONDITIONS, implied_by

AUTOMATIC = ("auto", "true", "false")
ROS_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
GLOBAL_TOPICS = ("tf", "tf_static", "diagnostics")  # which a namespace does not move by itself
LONGEST_NAME = 100  # DDS allows 255 characters in all
TRUTH_VALUES = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Arguments(Conditions):
    """With the simulator's conditions, which it inherits."""

    robot: str = parameter("quadruped", "A built-in name, or a URDF, xacro, MJCF or settings file.")
    sim: str = parameter(
        "mujoco", "What to drive; `none` is a real robot.", choices=(*SIMULATORS, "none")
    )
    gait: str = parameter("auto", "The first gait; `auto` stands still, or chooses by speed.")
    gaits_file: str = parameter("", "A YAML file of more gaits.")
    terrain: str = parameter("flat", "A scene's name, a YAML file or a heightmap image.")
    actuation: str = parameter(
        "impedance", "What the joints take; `none` only watches.", choices=get_args(Actuation)
    )
    controllers: str = parameter(
        "", "With sim:=none: a ros2_control YAML file to send commands by."
    )
    controller_names: str = parameter("", "Which of that file's controllers, with commas between.")
    stabilizer: bool = parameter(True, "Off, the joints play the plan with no feedback.")
    viewer: str = parameter("web", "What shows the robot.", choices=("web", "rviz", "none"))
    host: str = parameter("127.0.0.1", "Where the web viewer listens; a network needs its token.")
    port: int = parameter(8080, "Of the web viewer.", (0, 65535))
    record: str = parameter("", "The path of a new bag to record.")
    recorder: str = parameter(
        "auto", "What records; auto: `ros2 bag`, if it is installed.", choices=("auto", "builtin")
    )
    namespace: str = parameter("", "Put before every topic, service and frame.")
    seed: int = parameter(0, "For the noise and the random scenes.", (0, 2**31 - 1))
    params_file: str = parameter("", "A ROS parameter file for the nodes.")
    lockstep: str = parameter(
        "auto", "The simulator waits for the controller; auto: on its clock.", choices=AUTOMATIC
    )
    use_sim_time: str = parameter(
        "auto", "Nodes follow /clock; auto: in simulation.", choices=AUTOMATIC
    )
    real_time_factor: float = parameter(1.0, "Simulated seconds a second, at most.", (0.0, 100.0))
    discovery: str = parameter(
        "auto",
        "How far DDS looks; auto keeps a simulation on this host.",
        choices=("auto", "localhost", "subnet"),
    )
    nodes: str = parameter("", "Start only these, with commas between: for a second machine.")
    odom_tf: bool = parameter(True, "Publish the transform from odom to the base.")
    robot_state_publisher: bool = parameter(True, "Start one; false if the robot has its own.")
    cmd_vel_stamped: bool = parameter(False, "cmd_vel is TwistStamped, until others publish Twist.")
    cmd_vel_topic: str = parameter("cmd_vel", "Renames cmd_vel.")
    imu_topic: str = parameter("imu/data", "Renames imu/data.")
    joint_states_topic: str = parameter("joint_states", "Renames joint_states.")
    foot_contacts_topic: str = parameter("foot_contacts", "Renames foot_contacts.")
    joint_command_topic: str = parameter("joint_command", "Renames joint_command.")
    joint_trajectory_topic: str = parameter("joint_trajectory", "Renames joint_trajectory.")
    clock_topic: str = parameter("clock", "A simulator's clock: /clock, but for a namespace.")
    tf: str = parameter(
        "prefixed",
        "A namespace goes before each frame; or /tf moves into it, as Nav2 expects.",
        choices=("prefixed", "namespaced"),
    )
    joy: bool = parameter(False, "Drive with a gamepad, from the topic joy.")
    goals: bool = parameter(True, "Walk to goal_pose; false leaves goals to another navigator.")
    localiser: bool = parameter(True, "The simulator publishes map to odom; false if yours does.")
    lidar: bool = parameter(False, "The simulator publishes scan, from a lidar on the trunk.")
    nav2: bool = parameter(False, "Start Nav2, set up for this robot; it then takes goal_pose.")
    nav2_params: str = parameter("", "A file of changes to Nav2's parameters.")
    nav2_map: str = parameter("", "The YAML file of a saved map, in which AMCL finds the robot.")
    world: str = parameter("", "With sim:=gazebo: an SDF file of the world to walk in.")
    estimator: str = parameter("", "ground_truth, or FILE.py:NAME for one of your own.")
    foothold_rule: str = parameter("", "FILE.py:NAME, in place of the MPC's footholds.")
    mpc_weights: str = parameter("", "FILE.py:NAME, in place of the built-in weights.")
    conditions: str = parameter(
        "standard", "A set of the simulator's conditions.", choices=tuple(NAMED_CONDITIONS)
    )
    priority: int = parameter(
        0, "Real-time priority and locked memory for the control nodes; 0 is none.", (0, 99)
    )
    driver: str = parameter(
        "none", "With sim:=none: the bus of the robot's motors.", choices=("none", *DRIVERS)
    )
    elevation_map_topic: str = parameter("elevation_map", "Renames elevation_map.")
    elevation_layer: str = parameter("elevation", "The layer of that map that has the heights.")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "namespace", self.namespace.strip("/"))
        if self.namespace:
            _check_name("namespace", self.namespace)
        if self.namespace == REPLAY_NAMESPACE and self.actuation != "none":
            raise InputError(f"the namespace {self.namespace} is kept for replays; choose another")
        for field in dataclasses.fields(self):
            if field.name.endswith("_topic"):
                _check_name(field.name, getattr(self, field.name))

    @property
    def simulated(self) -> bool:
        return self.sim != "none"

    @property
    def on_sim_time(self) -> bool:
        return TRUTH_VALUES.get(self.use_sim_time, self.simulated)

    @property
    def in_lockstep(self) -> bool:
        return TRUTH_VALUES.get(self.lockstep, self.on_sim_time)

    @property
    def frame_prefix(self) -> str:
        return f"{self.namespace}/" if self.namespace and self.tf == "prefixed" else ""

    @property
    def remappings(self) -> dict[str, str]:
        renamed = {
            str(each.default): getattr(self, each.name)
            for each in self.parameters()
            if each.name.endswith("_topic") and each.name != "clock_topic"
        }
        if self.simulated or self.changed("clock_topic"):
            renamed["/clock"] = self.clock_topic  # two simulators can't share a clock
        if self.tf == "namespaced":
            renamed |= {f"/{name}": name for name in GLOBAL_TOPICS}
        return {old: new for old, new in renamed.items() if old != new}

    def changed(self, *names: str) -> dict[str, Any]:
        """Those of the named arguments that are not at their defaults."""
        return {n: getattr(self, n) for n in names if getattr(self, n) != ARGUMENTS[n].default}


ARGUMENTS = declared(Arguments)


def parse_arguments(texts: Mapping[str, str]) -> Arguments:
    """From the text after each `NAME:=`. Raises `InputError` for a bad name or value."""
    for name in texts:
        check_known("argument", name, sorted(ARGUMENTS))
    given = {name: _parse(ARGUMENTS[name], text) for name, text in texts.items()}
    return Arguments(**implied_arguments(texts) | given)


def implied_arguments(texts: Mapping[str, str]) -> dict[str, Any]:
    """The defaults that `conditions`, `servo`, `driver` and `nav2` change."""
    on_servos = (
        {"actuation": "position"} if texts.get("driver", "").lower() in POSITION_SERVOS else {}
    )
    conditions = implied_by(texts.get("conditions", ""), texts.get("servo", "none"))
    return conditions | on_servos | _implied_by_nav2(texts)


def _implied_by_nav2(texts: Mapping[str, str]) -> dict[str, Any]:
    if not TRUTH_VALUES.get(texts.get("nav2", "").lower()):
        return {}
    simulated = texts.get("sim", "").lower() != "none"
    return {"goals": False, "lidar": simulated, "localiser": not texts.get("nav2_map")}


def _check_name(what: str, name: str) -> None:
    if len(name) > LONGEST_NAME or not ROS_NAME.fullmatch(name):
        raise InputError(
            f"{what} {name!r} is not a ROS name: use up to {LONGEST_NAME} letters, digits, _ and /,"
            " and start each part with a letter"
        )


def _parse(argument: Parameter, text: str) -> Any:
    kind = type(argument.default)
    if kind is bool:
        if text.lower() not in TRUTH_VALUES:
            raise unknown(argument.name, text, ("true", "false"))
        return TRUTH_VALUES[text.lower()]
    if text.lower() in argument.choices:
        return text.lower()
    try:
        return kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{argument.name} must be {wanted}, not {text!r}") from None
