"""What goes into the control loop and what comes out."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from legged_model.arrays import Array

Actuation = Literal["impedance", "position", "none"]


@dataclass(frozen=True, eq=False)
class Sensors:
    """One reading. A field that the robot lacks, or that has no news this tick, is None."""

    time: float  # s, on any clock
    joint_positions: ArrayLike | None = None  # rad, in the order of `Robot.joint_names`
    joint_velocities: ArrayLike | None = None  # rad/s; if absent, positions are differentiated
    angular_velocity: ArrayLike | None = None  # rad/s, in imu_link
    linear_acceleration: ArrayLike | None = None  # m/s², in imu_link; +g at rest
    foot_contacts: ArrayLike | None = None  # one bool a leg
    joint_age: float | None = None  # s: of the oldest position, where joints report separately


@dataclass(frozen=True, eq=False)
class JointCommand:
    """A joint applies kp (position - q) + kd (velocity - dq) + effort."""

    positions: Array  # rad, in the order of `Robot.joint_names`
    velocities: Array  # rad/s
    efforts: Array  # N m
    kp: Array  # N m / rad
    kd: Array  # N m s / rad
