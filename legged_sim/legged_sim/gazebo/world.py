"""An SDF world that we can step. It uses only what Gazebo Harmonic has too."""

import re

from legged_model.arrays import GRAVITY
from legged_sim.gazebo.sdf import Element, add, add_system, new_sdf

NEEDED = ("Physics", "Imu", "ApplyLinkWrench", "UserCommands")


def empty_world() -> Element:
    """The root element."""
    root = new_sdf()
    world = add(root, "world", {"gravity": (0, 0, -GRAVITY)}, name="legged")
    add(world, "light", {"direction": (-0.5, 0.1, -0.9)}, name="sun", type="directional")
    return root


def make_steppable(world: Element, timestep: float, for_window: bool) -> None:
    """Set the pace, and add the systems that the world lacks. All else stays as it is."""
    # Through the bridge, the name is part of ROS names.
    world.set("name", re.sub(r"[\W_]+|^(?=\d)|^$", "_", world.get("name", ""), flags=re.ASCII))
    if world.find("physics") is None:
        add(world, "physics", name="stepped", type="dart")
    for physics in world.findall("physics"):
        # Whoever steps it sets the pace.
        for tag, value in {"max_step_size": timestep, "real_time_factor": 0}.items():
            physics[:] = [each for each in physics if each.tag != tag]
            add(physics, tag, value)
    present = {plugin.get("name", "").rpartition("::")[2] for plugin in world.findall("plugin")}
    for system in (*NEEDED, *["SceneBroadcaster"] * for_window):
        if system not in present:
            add_system(world, system)
