"""What every simulator is given, and what it offers."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike

from legged_balance.signals import Actuation, JointCommand, Sensors
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_model.numerics.small_matrices import cross
from legged_model.robot import Robot
from legged_model.terrain import Ground, Terrain
from legged_sim.conditions import Conditions

UPRIGHT = math.cos(math.radians(60))  # a robot that tilts further has fallen


def _unknown() -> Array:
    return np.empty(0)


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
    """The real state of a simulated robot, which no sensor could give.

    It is for judging a controller or an estimator. Everything is in the map frame. The *body frame*
    is fixed in the trunk, at the standing robot's centre of mass; the *base* is the URDF's root
    link.
    """

    time: float  # s since the start
    base_position: Vector3  # m, of the URDF's root link
    base_rotation: Rotation  # 3 x 3, from the root link's axes to the map's
    base_velocity: Vector3  # m/s, of the root link's origin
    body_position: Vector3  # m, of the body frame
    body_rotation: Rotation  # 3 x 3, from the body's axes to the map's
    body_velocity: Vector3  # m/s, of the body frame's origin
    angular_velocity: Vector3  # rad/s, of the trunk
    com: Vector3  # m: the centre of mass of the whole robot
    com_velocity: Vector3  # m/s
    joint_positions: Array  # rad, in the order of Robot.joint_names
    contacts: Flags  # for each leg, whether its foot touches the ground
    normal_forces: Array  # N on each foot; zero in playback, and NaN in Gazebo
    feet: Array  # m, (legs, 3): a round foot's lowest point, or a sole's centre
    center_of_pressure: Vector3  # m, in MuJoCo while something bears weight; otherwise NaN
    fallen: bool  # it is tilted past 60°, is under half its height, or lies on its trunk
    touched_wall: bool  # whether it has touched a wall at any time since the start
    joint_torques: Array = field(default_factory=_unknown)  # N m, in MuJoCo
    work: float = math.nan  # J, in MuJoCo: the integral of Σ |torque × joint speed| so far
    mass: float = math.nan  # kg, in MuJoCo: with any payload
    joint_velocities: Array = field(default_factory=_unknown)  # rad/s, in MuJoCo
    squared_torques: Array = field(default_factory=_unknown)  # in MuJoCo: each ∫ torque² dt so far
    peak_torques: Array = field(default_factory=_unknown)  # N m, in MuJoCo: each greatest so far
    # A torque decays within a tick, so samples of its last value would miss up to 7% of the work.
    tick_torques: Array = field(default_factory=_unknown)  # the tick's mean size, and last sign

    def map_to_odom(self, position: Vector3, rotation: Rotation) -> pin.SE3:
        """The transform T_map_odom that a perfect localiser would give.

        `position` (m) and `rotation` are the body frame's estimated pose in odom. The transform
        turns only about the vertical, and takes the estimated position to the true one.
        """
        turn = yaw_rotation(yaw_of(self.body_rotation @ rotation.T))
        return pin.SE3(turn, self.body_position - turn @ position)


class Simulator(Protocol):
    """A robot in a world, stepped one tick at a time. `make_simulator` gives one.

    It starts at its stance, facing along the map's x axis. A control loop calls `sense`, works out
    a command, and passes it to `advance`.
    """

    terrain: Terrain  # the ground that it stands on
    controller_runs: bool  # false in a missed tick or a stall, whose command is not heard

    def sense(self) -> Sensors:
        """Return what the robot's sensors read now, with their noise, bias and lost messages."""

    def advance(self, command: JointCommand | None, plan: GaitPlan | None = None) -> None:
        """Run for one tick.

        The command takes effect at the next tick, as on a real robot, and None keeps the last one.
        Only kinematic playback reads the `plan`, and it reads nothing else.
        """

    def push(self, delta_v: ArrayLike) -> None:
        """Start a push at the centre of mass, which lasts 0.1 s.

        `delta_v` is the change of velocity that it would give a free body: x, y and z in m/s, in
        the map frame.
        """

    def reset(self) -> None:
        """Put the robot back at its start. Time runs on."""

    def truth(self) -> Truth:
        """Return the real state now."""


def trunk_truth(
    robot: Robot, position: Vector3, rotation: Rotation, velocity: Vector3, spin: Vector3
) -> dict[str, Any]:
    """The fields of `Truth` that follow from the body frame's motion in the map."""
    to_base = rotation @ robot.T_body_base.translation
    return {
        "base_position": position + to_base,
        "base_rotation": rotation @ robot.T_body_base.rotation,
        "base_velocity": velocity + cross(spin, to_base),
        "body_position": position,
        "body_rotation": rotation,
        "body_velocity": velocity,
        "angular_velocity": spin,
    }


def is_standing(robot: Robot, tilt_cosine: float, com_height: float) -> bool:
    """Whether a robot so tilted, with its centre of mass so many metres up, has not fallen."""
    return bool(tilt_cosine >= UPRIGHT and com_height >= robot.com_height / 2)
