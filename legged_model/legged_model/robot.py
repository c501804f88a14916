"""A legged robot, as the rest of the project sees it.

The **body frame** is fixed in the trunk. When the robot stands, its origin is the centre of mass,
x points forward and z up. It is the floating base of `Robot.model`, so nothing downstream has to
know how the URDF's root link is placed.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pinocchio as pin

from legged_model.arrays import GRAVITY, Array, Flags, Indices, Vector2, Vector3

HOBBY_MASS = 5.0  # kg


@dataclass(frozen=True, eq=False)
class Shape:
    """A collision shape. `size` is a radius, (radius, half length) or three half extents."""

    link: str
    kind: Literal["sphere", "cylinder", "box", "mesh"]
    T_link_shape: pin.SE3
    size: tuple[float, ...] = ()
    vertices: Array | None = None  # a mesh's convex hull, scaled, in the shape's frame


@dataclass(frozen=True, eq=False)
class Visual:
    """Something to draw. A mesh's `size` is its scale; one whose file is absent is left out."""

    link: str
    kind: Literal["sphere", "cylinder", "box", "mesh"]
    T_link_shape: pin.SE3
    size: tuple[float, ...]
    mesh: Path | None = None
    rgba: tuple[float, ...] | None = None


@dataclass(frozen=True, eq=False)
class Leg:
    """One leg. Positions are in the body frame, at the stance."""

    name: str
    joints: tuple[str, ...]
    foot: str  # the link that touches the ground
    joint_indices: Indices  # into every joint array, from the hip down
    frame: int  # in Robot.model: a round foot's centre or a sole's; body axes at the stance
    radius: float  # of a round foot; 0 for a sole
    sole: Vector2 | None  # half length and half width of a flat foot
    hip: Vector3
    home: Vector3  # where the foot touches the ground
    reach: float  # the greatest distance from `hip` to the foot's frame, within the joint limits
    side: int  # +1 left, -1 right
    row: int  # 0 at the front
    knee: int = 1  # which of `joints` folds the leg
    knee_range: tuple[float, float] = (-math.inf, math.inf)  # where it bends as at the stance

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

    lower: Array
    upper: Array
    effort: Array
    velocity: Array
    endless: Flags  # it turns and has no hard stops, so `lower` and `upper` are only estimates


@dataclass(frozen=True)
class Preferences:
    """What a settings file asks of the gait, in SI units. None leaves it to the gait generator."""

    step_height: float | None = None
    stance_duration: float | None = None
    max_forward_speed: float | None = None
    max_sideways_speed: float | None = None
    max_turn_rate: float | None = None
    com_offset: float = 0.0  # how far ahead of the URDF's the centre of mass really is
    servo_mode: Literal["auto", "dynamic", "kinematic"] = "auto"  # with actuation="position"


@dataclass(frozen=True, eq=False)
class Robot:
    """What `load_robot` understood. Every joint array is in the order of `joint_names`."""

    name: str
    urdf: str
    joint_names: tuple[str, ...]
    stance: Array
    legs: tuple[Leg, ...]  # front to rear, left before right
    base_link: str
    imu_link: str
    mass: float
    forward: Vector3  # in base_link
    leg_length: float
    kp: Array
    kd: Array
    model: pin.Model  # q = (position, quaternion xyzw, one angle a joint); rotor inertia included
    T_body_base: pin.SE3
    T_body_imu: pin.SE3
    com_height: float  # of the body frame above the ground, when standing
    limits: JointLimits
    shapes: tuple[Shape, ...]  # with a stand-in for each foot and trunk whose mesh is absent
    servo_trim: Array  # servo angle = servo_direction * joint angle + servo_trim
    servo_direction: Array
    preferences: Preferences = Preferences()
    warnings: tuple[str, ...] = ()
    visuals: tuple[Visual, ...] = ()
    sprawling: bool = False  # the legs reach out sideways, as an insect's do
    source: Path | None = None  # the URDF or xacro file
    published_urdf: str = ""  # `urdf` with our repairs, as urdfdom takes it
    mimics: tuple[str, ...] = ()  # joints that follow another, and so take no command

    @cached_property
    def weight(self) -> float:
        return self.mass * GRAVITY

    @cached_property
    def time_scale(self) -> float:
        """sqrt(L / g): the unit of every dimensionless duration."""
        return math.sqrt(self.leg_length / GRAVITY)

    @cached_property
    def speed_scale(self) -> float:
        """sqrt(g L): the speed at Froude 1."""
        return math.sqrt(self.leg_length * GRAVITY)

    @cached_property
    def has_soles(self) -> bool:
        return self.legs[0].sole is not None

    @cached_property
    def has_hobby_servos(self) -> bool:
        return implies_hobby_servos(self.mass, len(self.legs))

    @cached_property
    def foot_radii(self) -> Array:
        """The radius of each leg's foot in metres, which is zero for a sole."""
        return np.array([leg.radius for leg in self.legs])

    def to_servo_angles(self, joint_angles: Array) -> Array:
        """What the servos must be told in order to reach the URDF's joint angles, in radians."""
        return self.servo_direction * joint_angles + self.servo_trim

    def to_joint_angles(self, servo_angles: Array) -> Array:
        """The URDF's joint angles for what the servos report, in radians."""
        return self.servo_direction * (servo_angles - self.servo_trim)


def implies_hobby_servos(mass: float, leg_count: int) -> bool:
    """A light robot has stiff, geared servos, unless it is a biped, which could not balance so."""
    return mass < HOBBY_MASS and leg_count > 2
