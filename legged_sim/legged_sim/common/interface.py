"""What every simulator is given, and what it offers."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pinocchio as pin
from numpy.typing import ArrayLike

from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain
from legged_sim.conditions import Conditions

UPRIGHT = math.cos(math.radians(60))  # a robot that tilts further has fallen


class Setup(NamedTuple):
    """What an engine is asked to simulate."""

    robot: Robot
    ground: Ground
    conditions: Conditions
    seed: int
    actuation: Actuation
    tick: float  # s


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


def is_standing(robot: Robot, tilt_cosine: float, com_height: float) -> bool:
    """Whether a robot so tilted, with its centre of mass so many metres up, has not fallen."""
    return bool(tilt_cosine >= UPRIGHT and com_height >= robot.com_height / 2)
