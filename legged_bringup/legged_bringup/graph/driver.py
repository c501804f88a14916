"""The node that drives a real robot's bus."""

from legged_bringup.graph.spec import Context, NodeSpec
from legged_drivers.kinds import check_driver
from legged_drivers.settings import POSITION_SERVOS, DriverSettings
from legged_drivers.unitree.models import model_of
from legged_model.errors import InputError
from legged_ros.scheduling import Scheduling
from legged_setup.interpreter import python_module


def driver(context: Context) -> list[NodeSpec]:
    """None for `driver:=none`."""
    arguments, robot, kind = context.arguments, context.robot, context.arguments.driver
    if kind == "none":
        return []
    if arguments.simulated:
        raise InputError(f"driver:={kind} moves a real robot: add sim:=none")
    if arguments.controllers:
        raise InputError("give a driver or ros2_control's controllers, and not both")
    if kind in POSITION_SERVOS and arguments.actuation == "impedance":
        raise InputError(f"the servos of {kind} take positions: leave out actuation")
    parameters = {
        "robot": arguments.robot,
        "driver": kind,
        "watch_only": arguments.actuation == "none",
        **arguments.changed("cmd_vel_stamped"),
        # It must be able to stop a `balance` that spins.
        **({"priority": min(arguments.priority + 1, 99)} if arguments.priority else {}),
    }
    node = NodeSpec(
        "driver",
        python_module("legged_drivers.ros.driver_node"),
        parameters,
        settings=(DriverSettings, Scheduling),
        essential=True,
        interfaces=(model_of(robot).package, "unitree_api") if kind == "unitree" else (),
        check=lambda: check_driver(kind, robot),
    )
    return [node]


def driver_notes(context: Context) -> list[str]:
    """No real set of servos is mounted just as its URDF has it."""
    robot = context.robot
    is_stated = robot.servo_trim.any() or (robot.servo_direction < 0).any()
    if is_stated or context.arguments.driver not in POSITION_SERVOS:
        return []
    return [
        "no joint has a `trim` or a `direction`, and a mirrored leg would throw the robot over; "
        "run `legged calibrate` before stand_up"
    ]
