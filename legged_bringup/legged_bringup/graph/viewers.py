"""The node that shows the robot."""

import os
from pathlib import Path

import yaml

from legged_bringup.graph.drawing import drawable_urdf
from legged_bringup.graph.spec import Context, NodeSpec
from legged_cockpit.ros.settings import CockpitOptions
from legged_model.errors import InputError
from legged_model.files.packages import installed_program
from legged_setup.interpreter import python_module

RVIZ_CONFIG = Path(__file__).parents[1] / "rviz" / "legged.rviz"
SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
VIEW_DISTANCE = 6.0  # in L


def viewer(context: Context) -> list[NodeSpec]:
    """RViz, the cockpit or nothing, as the argument `viewer` asks."""
    if context.arguments.viewer == "rviz":
        return [_rviz(context)]
    return [_cockpit(context)] if context.arguments.viewer == "web" else []


def rviz_obstacle() -> str:
    """Why RViz can't open here, if it can't."""
    if installed_program("rviz2", "rviz2") is None:
        return "RViz is not installed"
    return "" if any(map(os.environ.get, SCREEN_VARIABLES)) else "there is no screen for RViz"


def _cockpit(context: Context) -> NodeSpec:
    arguments = context.arguments
    return NodeSpec(
        "cockpit",
        python_module("legged_cockpit.ros.cockpit_node"),
        {"robot": arguments.robot} | arguments.changed("host", "port", "cmd_vel_stamped"),
        settings=(CockpitOptions,),
        libraries=("viser",),
    )


def _rviz(context: Context) -> NodeSpec:
    command = installed_program("rviz2", "rviz2")
    if command is None:
        raise InputError("RViz is not installed: install and source it, or use viewer:=web")
    return NodeSpec("rviz", (*command, "--display-config", str(_fitted_config(context))))


def _fitted_config(context: Context) -> Path:
    """The config, with this robot's frames, size and looks."""
    prefix, robot = context.arguments.frame_prefix, context.robot
    config = yaml.safe_load(RVIZ_CONFIG.read_text())
    manager = config["Visualization Manager"]
    manager["Global Options"]["Fixed Frame"] = f"{prefix}odom"
    drawing = context.folder / "drawing.urdf"
    drawing.write_text(drawable_urdf(robot), encoding="utf-8")
    next(each for each in manager["Displays"] if each["Name"] == "Robot").update(
        {
            "Description Source": "File",
            "Description File": str(drawing),
            "TF Prefix": prefix.rstrip("/"),
        }
    )
    manager["Views"]["Current"] |= {
        "Target Frame": prefix + robot.base_link,
        "Distance": VIEW_DISTANCE * float(robot.leg_length),
    }
    path = context.folder / RVIZ_CONFIG.name
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    return path
