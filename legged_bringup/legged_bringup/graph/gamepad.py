"""The nodes of `joy:=true`: ours, and ROS's driver of the pad."""

from legged_bringup.gamepad.settings import GamepadSettings
from legged_bringup.graph.spec import Context, NodeSpec
from legged_model.errors import InputError
from legged_model.files.packages import installed_program
from legged_setup.interpreter import python_module

# It has one layout for every pad, while that of `joy_node` differs from pad to pad.
DRIVER = ("joy", "game_controller_node")
# It repeats its message only while no event comes, and a stick that trembles inside its deadzone
# makes events but no messages. That would seem a lost pad, so the deadzone is left to our node.
DRIVER_DEFAULTS = {"autorepeat_rate": 50.0, "deadzone": 0.0}
# It times the repeats by its own clock. A sticky dead-man button would never be let go.
DRIVER_PARAMETERS = {"use_sim_time": False, "sticky_buttons": False}


def gamepad(context: Context) -> list[NodeSpec]:
    """Nothing, unless the argument `joy` asks."""
    arguments = context.arguments
    if not arguments.joy:
        return []
    if arguments.actuation == "none" and arguments.sim != "kinematic":
        raise InputError("actuation:=none only watches, so a pad has nothing to drive; drop joy")
    ours = NodeSpec(
        "gamepad",
        python_module("legged_bringup.ros.gamepad_node"),
        {"robot": arguments.robot} | arguments.changed("cmd_vel_stamped"),
        settings=(GamepadSettings,),
    )
    if (driver := installed_program(*DRIVER)) is None:
        return [ours]
    return [ours, NodeSpec("joy", driver, DRIVER_PARAMETERS, DRIVER_DEFAULTS, expendable=True)]


def gamepad_notes(context: Context) -> list[str]:
    """What the user must know if nothing that we start reads the pad."""
    if not context.arguments.joy or installed_program(*DRIVER):
        return []
    return [
        f"ROS's {DRIVER[1]} is not installed, so nothing here reads a pad. Install and source the "
        "package joy (sudo apt install ros-$ROS_DISTRO-joy), or publish `joy` from elsewhere."
    ]
