"""Refuses a scene that the simulator would, before any node starts."""

from legged_bringup.graph.spec import Context
from legged_sim import load_terrain
from legged_sim.gazebo.install import find_gazebo
from legged_sim.gazebo.world import check_terrain


def check_scene(context: Context) -> None:
    arguments = context.arguments
    if not arguments.simulated:
        return
    terrain = load_terrain(arguments.terrain, context.robot, arguments.seed)
    if arguments.sim == "gazebo":
        find_gazebo()
        check_terrain(terrain)
