"""`make_simulator`, and what every simulator offers."""

from legged_balance.signals import Actuation
from legged_model.errors import InputError, check_known
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain
from legged_sim.common.interface import Setup, Simulator, Truth
from legged_sim.conditions import TICK, Conditions
from legged_sim.scenes import slope_ahead

__all__ = ["SIMULATORS", "Simulator", "Truth", "make_simulator"]

SIMULATORS = ("mujoco", "kinematic", "gazebo")  # the names that `make_simulator` takes


def make_simulator(
    name: str,
    robot: Robot,
    terrain: Terrain | None = None,
    conditions: Conditions | None = None,
    seed: int = 0,
    actuation: Actuation = "impedance",
    tick: float = TICK,
    world: str = "",
) -> Simulator:
    """Put a robot in a simulated world, standing, and return the `Simulator` that runs it.

    `name` is one of `SIMULATORS`: `mujoco` and `gazebo` have physics, and `kinematic` plays the
    gait's plan back as it is. The ground is flat and the conditions are the standard ones unless
    you give others. The same `seed` gives the same noise. With `actuation` `position` the joints
    are servos that heed only a command's positions; otherwise they apply its gains and efforts too.
    `tick` is the seconds that one `advance` takes. `world` is an SDF file, for Gazebo to run in
    place of a terrain.
    """
    check_known("simulator", name, SIMULATORS)
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    terrain, conditions = terrain or Terrain(), conditions or Conditions()
    conditions.check_engine(name, actuation)
    if world:
        check_world_applies(name, terrain, conditions)
    if conditions.slope:
        if not terrain.is_flat:
            raise InputError(f"a slope needs flat ground to start from, not {terrain.name!r}")
        terrain = slope_ahead(robot, conditions.slope)
    setup = Setup(robot, Ground(terrain, robot.leg_length), conditions, seed, actuation, tick)
    # Imported late: MuJoCo and trimesh load slowly, and a robot's computer may lack them.
    if name == "kinematic":
        from legged_sim.physics.kinematic import KinematicSimulator

        return KinematicSimulator(setup)
    if name == "gazebo":
        from legged_sim.gazebo.simulator import GazeboSimulator

        return GazeboSimulator(setup, world)
    from legged_sim.physics.simulator import MujocoSimulator

    return MujocoSimulator(setup)


def check_world_applies(sim: str, terrain: Terrain, conditions: Conditions) -> None:
    """Raises `InputError` unless a world file can be run with these choices."""
    if sim != "gazebo":
        raise InputError(f"a world file is for Gazebo, but sim is {sim}: set sim to gazebo")
    if not terrain.is_flat or terrain.floor or conditions.slope:
        raise InputError("a world brings its own ground: leave out the terrain and the slope")
    if conditions.mapper == "elevation":
        raise InputError(
            "the simulated mapper sees a terrain, but not a world file: use terrain in place of "
            "world, or leave out mapper and publish elevation_map yourself"
        )
