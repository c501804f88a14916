"""Why the robot stays up, or why it does not."""

from dataclasses import dataclass
from typing import Literal

from legged_gait.plan import Feedback
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.rotations import yaw_of

Mode = Literal["passive", "standing_up", "active", "lying_down", "stopped"]
Strategy = Literal["none", "ankle", "stepping", "flight", "fallen"]


@dataclass(frozen=True, eq=False)
class BalanceState:
    """Points are in `odom`, whose origin is on the ground under the robot's start.

    Every number is finite. Margins are signed, positive inside the polygon, and zero in flight.
    """

    time: float
    body_position: Vector3  # of the body frame
    body_rotation: Rotation
    body_velocity: Vector3
    angular_velocity: Vector3
    joint_positions: Array  # measured; commanded, on a robot with no joint feedback
    com: Vector3
    com_velocity: Vector3
    com_projection: Vector3  # on the ground, along gravity
    zmp: Vector3  # `com_projection` when not valid
    zmp_valid: bool
    capture_point: Vector3
    support_polygon: Array  # (corners, 3), anticlockwise: none in flight, one, two or more
    static_margin: float
    zmp_margin: float
    capture_margin: float
    feet: Array  # (legs, 3): each foot's lowest point, or its sole's centre
    contacts: Flags
    footholds: Array  # (legs, 3): where a swinging foot will land; where the others stand
    strategy: Strategy
    mode: Mode
    tripped: bool
    may_step: bool
    steers_feet: bool

    def feedback(self) -> Feedback:
        return Feedback(
            time=self.time,
            com=self.com,
            com_velocity=self.com_velocity,
            yaw=yaw_of(self.body_rotation),
            feet=self.feet,
            contacts=self.contacts,
            capture_margin=self.capture_margin,
            tripped=self.tripped,
            may_step=self.may_step,
            steers_feet=self.steers_feet,
        )


@dataclass(frozen=True)
class Diagnostic:
    """One thing that an operator should know now."""

    name: str
    level: Literal["ok", "warning", "error"]
    message: str
