"""Refuses a scene that the simulator would, before any node starts."""

from legged_bringup.graph.spec import Context
from legged_model.errors import InputError
from legged_sim import load_terrain
from legged_sim.gazebo.ground import GroundModel
from legged_sim.gazebo.install import find_gazebo
from legged_sim.gazebo.user_world import UserWorld
from legged_sim.simulator import check_world_applies


def check_scene(context: Context) -> None:
    """Raises `InputError` for a terrain or a world that can't be loaded, or for no Gazebo."""
    arguments, robot = context.arguments, context.robot
    if not arguments.simulated:
        if arguments.world:
            raise InputError(
                "sim:=none starts no world: use sim:=gazebo, or leave out world and see "
                "`legged inspect --gazebo` for a Gazebo that you run yourself"
            )
        return
    terrain = load_terrain(arguments.terrain, robot, arguments.seed)
    if arguments.world:
        check_world_applies(arguments.sim, terrain, arguments)
        UserWorld(arguments.world, robot, arguments)
    if arguments.sim == "gazebo":
        find_gazebo()
        GroundModel(terrain, robot)
