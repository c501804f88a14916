"""What every simulator offers."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike

from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.errors import InputError, unknown
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain
from legged_sim.conditions import TICK, Conditions
from legged_sim.scenes import slope_ahead

SIMULATORS = ("mujoco", "kinematic", "gazebo")
UPRIGHT = math.cos(math.radians(60))  # a robot that tilts further has fallen
MAX_PUSH = 100.0  # m/s; the physics is not to be trusted with more


@dataclass(frozen=True, eq=False)
class Truth:
    """The real state, in the map frame. It is for tests: no controller may see it."""

    time: float
    base_position: Vector3  # of base_link
    base_rotation: Rotation
    base_velocity: Vector3
    body_position: Vector3  # of the body frame
    body_rotation: Rotation
    body_velocity: Vector3
    angular_velocity: Vector3
    com: Vector3
    com_velocity: Vector3
    joint_positions: Array
    contacts: Flags
    normal_forces: Array  # one a leg
    feet: Array  # (legs, 3): a round foot's lowest point, or a sole's centre
    center_of_pressure: Vector3  # NaN when nothing bears weight
    fallen: bool
    touched_wall: bool  # at any time since the start

    def map_to_odom(self, position: Vector3, rotation: Rotation) -> pin.SE3:
        """What a perfect localiser would say, given the body frame's estimated pose in odom."""
        turn = yaw_rotation(yaw_of(self.body_rotation @ rotation.T))
        return pin.SE3(turn, self.body_position - turn @ position)


class Simulator(Protocol):
    """A robot in a world. It starts at its stance, facing along the map's x axis."""

    terrain: Terrain

    def sense(self) -> Sensors:
        """What the robot's sensors read now."""

    def advance(self, command: JointCommand | None, plan: GaitPlan | None = None) -> None:
        """Run for one tick. The command takes effect at the next; None keeps the last one."""

    def push(self, delta_v: ArrayLike) -> None:
        """Start a push at the centre of mass that changes its velocity, in the map frame."""

    def reset(self) -> None:
        """Put the robot back at its start. Time runs on."""

    def truth(self) -> Truth:
        """The real state now."""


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
    """One of `SIMULATORS`, on flat ground and under the standard conditions unless told.

    `world` is an SDF file, for Gazebo to run in place of a terrain.
    """
    if name not in SIMULATORS:
        raise unknown("simulator", name, SIMULATORS)
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    terrain, conditions = terrain or Terrain(), conditions or Conditions()
    if world:
        check_world_applies(name, terrain, conditions)
    if conditions.slope:
        if not terrain.is_flat:
            raise InputError(f"a slope needs flat ground to start from, not {terrain.name!r}")
        terrain = slope_ahead(robot, conditions.slope)
    ground = Ground(terrain, robot.leg_length)
    if name == "kinematic":
        from legged_sim.physics.kinematic import KinematicSimulator

        return KinematicSimulator(robot, ground, conditions, seed, tick)
    if name == "gazebo":
        from legged_sim.gazebo.simulator import GazeboSimulator

        return GazeboSimulator(robot, ground, conditions, seed, actuation, tick, world)
    from legged_sim.physics.simulator import MujocoSimulator

    return MujocoSimulator(robot, ground, conditions, seed, actuation, tick)


def check_world_applies(sim: str, terrain: Terrain, conditions: Conditions) -> None:
    if sim != "gazebo":
        raise InputError(f"a world file is for Gazebo, but sim is {sim}: set sim to gazebo")
    if not terrain.is_flat or terrain.floor or conditions.slope:
        raise InputError("a world brings its own ground: leave out the terrain and the slope")


def start_feet(robot: Robot, conditions: Conditions) -> Array:
    """Each foot, or the corners of each sole, in the map; z is from the body frame."""
    corners = np.array([[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]])
    feet = np.concatenate(
        [leg.home + corners * (0 if leg.sole is None else [*leg.sole, 0]) for leg in robot.legs]
    )
    feet[:, :2] += conditions.start_x, conditions.start_y
    return feet


def start_position(robot: Robot, ground: Ground, conditions: Conditions) -> Vector3:
    """Of the body frame: as low as it can be with no foot in the ground.

    The robot starts on the height function, or on what covers it up to the height of its hips.
    """
    start = np.array([conditions.start_x, conditions.start_y, 0.0])
    feet = start_feet(robot, conditions)
    feet[:, 2] = ground.terrain.floor
    hips = max(0.0, ground.height_below(feet).max()) + robot.leg_length
    feet[:, 2] = hips
    height = ground.height_below(feet).max()
    if height >= hips:
        where = f"({start[0]:g}, {start[1]:g})"
        raise InputError(f"the robot would start inside an obstacle at {where}; move one of them")
    start[2] = height + robot.com_height
    return start


def checked_push(delta_v: ArrayLike) -> Vector3:
    change = np.array(delta_v, dtype=float)
    if change.shape != (3,) or not np.all(np.abs(change) <= MAX_PUSH):
        raise InputError(f"a push is three numbers within {MAX_PUSH:g} m/s, not {change.tolist()}")
    return change
