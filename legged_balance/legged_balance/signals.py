"""What goes into the control loop and what comes out."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from legged_model.arrays import Array

Actuation = Literal["impedance", "position", "none"]


@dataclass(frozen=True, eq=False)
class Sensors:
    """One reading. A field that the robot lacks, or that has no news this tick, is None."""

    time: float
    joint_positions: ArrayLike | None = None
    joint_velocities: ArrayLike | None = None
    angular_velocity: ArrayLike | None = None  # in imu_link
    linear_acceleration: ArrayLike | None = None  # in imu_link; +g at rest
    foot_contacts: ArrayLike | None = None  # one bool a leg
    joint_age: float | None = None  # s: of the oldest position, where joints report separately


@dataclass(frozen=True, eq=False)
class JointCommand:
    """A joint applies kp (position - q) + kd (velocity - dq) + effort."""

    positions: Array
    velocities: Array
    efforts: Array
    kp: Array
    kd: Array
