"""Reads the YAML file that configures a controller manager."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from legged_model.errors import InputError, check_known, listed
from legged_model.files.yaml_file import ROS_KEY, read_ros_parameters
from legged_model.robot import Robot

KEY = ROS_KEY
TRAJECTORY = "joint_trajectory_controller/JointTrajectoryController"
FORWARD = "forward_command_controller/ForwardCommandController"
POSITION_GROUP = "position_controllers/JointGroupPositionController"  # a forward one
NODE_NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)

Values = dict[str, Any]


@dataclass(frozen=True)
class JointController:
    """A controller of ros2_control that `balance` sends to. Gains are in SI units, by joint."""

    name: str
    takes_trajectories: bool  # if not, a plain array
    joints: tuple[str, ...]
    interface: str  # position or effort
    p: tuple[float, ...] = ()  # with the effort interface
    d: tuple[float, ...] = ()
    times_out: bool = False
    integrates: bool = False  # it has an i gain

    @property
    def topic(self) -> str:
        """On which it takes commands."""
        return f"{self.name}/{'joint_trajectory' if self.takes_trajectories else 'commands'}"


def read_controllers(file: str, robot: Robot, names: str = "") -> tuple[JointController, ...]:
    """Those that drive the robot's joints. `names`, with commas between, chooses among them."""
    path = Path(file).expanduser()
    nodes: dict[str, Values] = {}
    for node, key, value in read_ros_parameters(path):
        if node:
            nodes.setdefault(node.rpartition("/")[2], {})[key] = value
    manager = nodes.pop("controller_manager", {})
    wanted = [name.strip() for name in names.split(",") if name.strip()]
    found, refusals, ours = [], [], set(robot.joint_names) - set(robot.external)
    try:
        for name in dict.fromkeys(wanted or nodes):
            check_known("controller", name, nodes)
            values = nodes[name]
            if wanted or ours.intersection(_texts(values.get("joints"))):
                try:
                    kind = manager.get(f"{name}.type", values.get("type"))
                    found.append(_controller(name, kind, values, robot))
                except InputError as error:
                    refusals.append(f"{name} {error}")  # it matters only if no other will do
        _check_cover(found, refusals, robot)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return tuple(found)


def warnings_of(controllers: Sequence[JointController]) -> list[str]:
    """What the user should know of these controllers before the robot moves."""
    risks = {
        "no cmd_timeout, so the driver needs a watchdog for when `balance` dies": [
            each.name for each in controllers if not each.times_out
        ],
        "an i gain adds a torque that `balance` does not know of; 0 is best": [
            each.name for each in controllers if each.integrates
        ],
    }
    return [f"{', '.join(names)}: {risk}" for risk, names in risks.items() if names]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else ()


def _controller(name: str, kind: object, values: Values, robot: Robot) -> JointController:
    if kind not in (TRAJECTORY, FORWARD, POSITION_GROUP):
        raise InputError(f"has the type {kind}; use {TRAJECTORY} or {FORWARD}")
    if not NODE_NAME.fullmatch(name):
        raise InputError("is not a ROS name; use letters, digits and _")
    joints = _texts(values.get("joints"))
    if strangers := [joint for joint in joints if joint not in robot.joint_names]:
        raise InputError(f"has the {listed('joint', strangers)}, which the URDF does not drive")
    if kind != TRAJECTORY:
        if values.get("interface_name", "position") != "position":
            raise InputError("must forward positions: it would keep any other command for ever")
        return JointController(name, False, joints, "position")
    interfaces = _texts(values.get("command_interfaces"))
    if interfaces not in (("position",), ("effort",)):
        raise InputError("must have the command_interfaces [position] or [effort]")
    times_out = _number(values, "cmd_timeout") > _number(values, "constraints.goal_time")
    if interfaces == ("position",):
        return JointController(name, True, joints, "position", times_out=times_out)
    p, i, d = (tuple(_number(values, f"gains.{each}.{gain}") for each in joints) for gain in "pid")
    if not all(p):
        raise InputError("needs a p gain above 0 for every joint, to hold it when commands stop")
    return JointController(name, True, joints, "effort", p, d, times_out, any(i))


def _number(values: Values, key: str) -> float:
    try:
        number = float(str(values.get(key, 0.0)))  # PyYAML takes 1e-3 for text, and yes for 1
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(f"needs a number of 0 or more for {key}, not {values[key]!r}")
    return number


def _check_cover(found: Sequence[JointController], refusals: list[str], robot: Robot) -> None:
    for each in found:  # it takes a command for all of its joints or for none
        if external := [joint for joint in each.joints if joint in robot.external]:
            cause = f"{each.name} has the external {listed('joint', external)}"
            raise InputError(f"{cause}; move each to a controller that has no other joints")
    uses = Counter(joint for each in found for joint in each.joints)
    driven = {*uses, *robot.mimics}
    if missing := [joint for leg in robot.legs for joint in leg.joints if joint not in driven]:
        cause = f"no controller has the {listed('joint', missing)}; add them under `joints`"
        raise InputError(refusals[0] if refusals else cause)
    if twice := next((joint for joint, count in uses.items() if count > 1), None):
        rivals = " and ".join(each.name for each in found if twice in each.joints)
        raise InputError(f"{twice} is listed twice, in {rivals}; choose with controller_names")
    if len({each.interface for each in found}) > 1:
        raise InputError("some controllers take positions and some efforts; use one kind")
