"""A legged robot, as the rest of the project sees it.

The **body frame** is fixed in the trunk. When the robot stands, its origin is the centre of mass,
x points forward and z up. It is the floating base of `Robot.model`, so nothing downstream has to
know how the URDF's root link is placed.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pinocchio as pin

from legged_model.arrays import GRAVITY, Array, Flags, Indices, Vector2, Vector3
from legged_model.wiring import Wiring

HOBBY_MASS = 5.0  # kg


@dataclass(frozen=True, eq=False)
class Shape:
    """A collision shape. `size` is a radius, (radius, half length) or three half extents."""

    link: str
    kind: Literal["sphere", "cylinder", "box", "mesh"]
    T_link_shape: pin.SE3
    size: tuple[float, ...] = ()
    vertices: Array | None = field(default=None, kw_only=True)  # of a mesh's scaled convex hull


@dataclass(frozen=True, eq=False)
class Visual(Shape):
    """Something to draw. A mesh's `size` is its scale; one whose file is absent is left out."""

    mesh: Path | None = None
    rgba: tuple[float, ...] | None = None


@dataclass(frozen=True, eq=False)
class Leg:
    """One leg of a `Robot`: a chain of joints from the hip to a foot.

    Positions are in metres, in the body frame, with the robot at its stance. A foot is either
    round, with a `radius`, or flat, with a `sole`.
    """

    name: str  # where it is, such as front_left
    joints: tuple[str, ...]  # the names of its joints in the URDF, from the hip down
    foot: str  # the name of the link that touches the ground
    joint_indices: Indices  # its places in every joint array, from the hip down
    frame: int  # the index in Robot.model of the foot's centre, with body axes at the stance
    radius: float  # m, of a round foot; 0 for a sole
    sole: Vector2 | None  # m: half the length and half the width of a flat foot, or None
    hip: Vector3  # m: the origin of its first joint
    home: Vector3  # m: where the foot touches the ground
    reach: float  # m: the greatest distance from `hip` to the foot's centre, within the limits
    side: int  # +1 on the left, -1 on the right
    row: int  # its place along its side, from 0 at the front
    knee: int = 1  # the index in `joints` of the one that folds the leg
    knee_range: tuple[float, float] = (-math.inf, math.inf)  # rad: bent as at the stance

    @property
    def contact_points(self) -> Array:
        """The corners of the sole, anticlockwise, or the one point of a round foot.

        They are rows of x, y and z in metres, in the body frame, at the stance.
        """
        if self.sole is None:
            return np.array([self.home])
        corners = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)])
        return np.array(self.home + corners * np.append(self.sole, 0.0))


@dataclass(frozen=True, eq=False)
class JointLimits:
    """Finite limits for each joint: the URDF's, or an estimate where it has a placeholder."""

    lower: Array  # rad, or m for a sliding joint
    upper: Array  # rad, or m
    effort: Array  # N m, or N
    velocity: Array  # rad/s, or m/s
    endless: Flags  # it turns and has no hard stops, so `lower` and `upper` are only estimates


@dataclass(frozen=True, eq=False)
class Springs:
    """The linear spring that acts on each joint beside its motor."""

    stiffness: Array  # N m/rad, or N/m; zero for a joint with no spring
    reference: Array  # rad, or m: the position at which it is slack

    def torques(self, positions: Array) -> Array:
        """What the springs do to joints at these positions, in N m."""
        return self.stiffness * (self.reference - positions)


@dataclass(frozen=True)
class Preferences:
    """What a settings file asks of the gait, in SI units. None leaves it to the gait generator."""

    step_height: float | None = None  # m
    stance_duration: float | None = None  # s
    max_forward_speed: float | None = None  # m/s
    max_sideways_speed: float | None = None  # m/s
    max_turn_rate: float | None = None  # rad/s
    com_offset: float = 0.0  # m by which the centre of mass is really ahead of the URDF's
    servo_mode: Literal["auto", "dynamic", "kinematic"] = "auto"  # with actuation="position"


@dataclass(frozen=True, eq=False)
class Robot:
    """Everything that `load_robot` understood of a robot: its legs, stance, limits and dynamics.

    Every joint array is in the order of `joint_names`. A joint's position is in radians, or in
    metres if it slides. The *body frame* is fixed in the trunk: when the robot stands, its origin
    is the centre of mass, x points forward and z up. A transform `T_a_b` takes a point from frame b
    to frame a. Gains and thresholds everywhere are scaled by `mass`, `leg_length` and `time_scale`,
    which is how one controller fits robots of any size.
    """

    name: str  # as the URDF gives it
    urdf: str  # the text of the URDF as written, after xacro, or as made from an MJCF file
    joint_names: tuple[str, ...]  # of every joint that moves, in a leg or not
    stance: Array  # rad: the joint positions in which it stands
    legs: tuple[Leg, ...]  # from front to rear, left before right
    base_link: str  # the name of the URDF's root link
    imu_link: str  # the name of the link in whose axes the IMU reads
    mass: float  # kg
    forward: Vector3  # the unit vector along which it walks, in the axes of base_link
    leg_length: float  # m: L, the mean height of the hips above the ground when it stands
    kp: Array  # N m/rad: the stiffness of each joint as a position servo
    kd: Array  # N m s/rad: the damping of each joint as a position servo
    model: pin.Model  # Pinocchio's; q is the body's position, its quaternion xyzw, the joints
    T_body_base: pin.SE3  # the pose of base_link in the body frame
    T_body_imu: pin.SE3  # the pose of imu_link in the body frame
    com_height: float  # m: of the centre of mass above the ground, when it stands
    limits: JointLimits  # each joint's lower, upper (rad), effort (N m), velocity (rad/s)
    shapes: tuple[Shape, ...]  # for collisions, with stand-ins for a bare foot or trunk
    servo_trim: Array  # rad: what each servo reads when its joint is at zero
    servo_direction: Array  # +1 if a servo turns as its joint does, and -1 if against it
    preferences: Preferences = Preferences()  # what its settings file asks of the gait
    warnings: tuple[str, ...] = ()  # what was repaired or guessed while it was loaded
    visuals: tuple[Visual, ...] = ()  # what the URDF says to draw
    sprawling: bool = False  # the legs reach out sideways, as an insect's do
    source: Path | None = None  # the URDF, xacro or MJCF file that it was read from
    published_urdf: str = ""  # `urdf` with its repairs, for simulators and ROS's own tools
    mimics: tuple[str, ...] = ()  # the names of joints that follow another
    max_kp: Array = field(default_factory=lambda: np.array(np.inf))  # N m/rad: the most it is sent
    max_kd: Array = field(default_factory=lambda: np.array(np.inf))  # N m s/rad: the same
    wiring: Wiring = field(default_factory=Wiring)  # for drivers: `bus`, `imu`, ids and channels
    external: tuple[str, ...] = ()  # the names of joints that are left to another controller
    stated_motor_constants: Array = field(default_factory=lambda: np.array(np.nan))  # or NaN
    springs: Springs | None = None  # None if no joint has one
    unsprung: tuple[str, ...] = ()  # the names of joints whose spring the settings set to zero

    @cached_property
    def weight(self) -> float:
        """The force of gravity on the whole robot, m g, in newtons."""
        return self.mass * GRAVITY

    @cached_property
    def time_scale(self) -> float:
        """The natural unit of time, sqrt(L / g), in seconds. Durations are tuned in it."""
        return math.sqrt(self.leg_length / GRAVITY)

    @cached_property
    def speed_scale(self) -> float:
        """The natural unit of speed, sqrt(g L), in m/s. It is the speed at Froude number 1."""
        return math.sqrt(self.leg_length * GRAVITY)

    @cached_property
    def has_soles(self) -> bool:
        """Whether the feet are flat, and so can bear a moment as well as a force."""
        return self.legs[0].sole is not None

    @cached_property
    def has_hobby_servos(self) -> bool:
        """Whether it is taken to have stiff position servos: under 5 kg, with over two legs."""
        return implies_hobby_servos(self.mass, len(self.legs))

    @cached_property
    def foot_radii(self) -> Array:
        """The radius of each leg's foot in metres, which is zero for a sole."""
        return np.array([leg.radius for leg in self.legs])

    @property
    def homes(self) -> Array:
        """(legs, 3): where each foot touches the ground at the stance, in the body frame (m)."""
        return np.array([leg.home for leg in self.legs])

    @cached_property
    def knees(self) -> Indices:
        """For each leg, the index in its `joints` of the one that folds it."""
        return np.array([leg.knee for leg in self.legs], dtype=np.int64)

    @cached_property
    def leg_joint_indices(self) -> Indices:
        """The places of all the legs' joints in a joint array, leg by leg."""
        return np.concatenate([leg.joint_indices for leg in self.legs])

    @cached_property
    def is_external(self) -> Flags:
        """For each joint, whether it is among `external`."""
        return np.array([name in self.external for name in self.joint_names])

    @cached_property
    def motor_constants(self) -> Array:
        """For each joint, the torque at which its motor's winding loses one watt, in N m/√W.

        Unless the settings state it, it is that of a DC motor that stalls at the joint's effort
        limit and runs free at its velocity limit: sqrt(effort / velocity).
        """
        stated = self.stated_motor_constants
        return np.where(
            np.isnan(stated), np.sqrt(self.limits.effort / self.limits.velocity), stated
        )

    def against_springs(self, positions: Array) -> Array:
        """The torques, in N m, with which the motors hold their springs at these positions."""
        return -self.springs.torques(positions) if self.springs else np.zeros(len(positions))

    def to_servo_angles(self, joint_angles: Array) -> Array:
        """What the servos must be told in order to reach the URDF's joint angles, in radians."""
        return self.servo_direction * joint_angles + self.servo_trim

    def to_joint_angles(self, servo_angles: Array) -> Array:
        """The URDF's joint angles for what the servos report, in radians."""
        return self.servo_direction * (servo_angles - self.servo_trim)


def implies_hobby_servos(mass: float, leg_count: int) -> bool:
    """A light robot has stiff, geared servos, unless it is a biped, which could not balance so."""
    return mass < HOBBY_MASS and leg_count > 2
