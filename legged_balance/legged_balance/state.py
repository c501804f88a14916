"""Why the robot stays up, or why it does not."""

from dataclasses import dataclass, field
from typing import Literal

import pinocchio as pin

from legged_gait.plan import Feedback
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.rotations import yaw_of

Mode = Literal["passive", "standing_up", "getting_up", "active", "lying_down", "stopped"]
Strategy = Literal["none", "ankle", "stepping", "flight", "fallen"]
Outcome = tuple[bool, str]  # whether a request was accepted, and why or why not


@dataclass(frozen=True, eq=False)
class BalanceState:
    """Points are in `odom`, whose origin is on the ground under the robot's start.

    Every number is finite. Margins are signed, positive inside the polygon, and zero in flight.
    """

    time: float  # s: the stamp of the reading
    body_position: Vector3  # m: of the body frame
    body_rotation: Rotation  # from body axes to world axes
    body_velocity: Vector3  # m/s, in world axes
    angular_velocity: Vector3  # rad/s, in world axes
    joint_positions: Array  # rad: measured; commanded, on a robot with no joint feedback
    com: Vector3  # m: the centre of mass
    com_velocity: Vector3  # m/s, in world axes
    com_projection: Vector3  # m: on the ground, along gravity
    zmp: Vector3  # m: the zero-moment point; `com_projection` when it is not valid
    zmp_valid: bool  # false when the feet bear under a tenth of the weight
    capture_point: Vector3  # m: where to step to come to rest
    support_polygon: Array  # (corners, 3), anticlockwise: none in flight, one, two or more
    static_margin: float  # m: of `com_projection`
    zmp_margin: float  # m: of the ZMP
    capture_margin: float  # m: of the capture point
    feet: Array  # (legs, 3): each foot's lowest point, or its sole's centre
    contacts: Flags  # which feet are on the ground
    footholds: Array  # (legs, 3): where a swinging foot will land; where the others stand
    strategy: Strategy  # what keeps it up: ankle, stepping, flight, fallen, or none if not active
    mode: Mode  # passive, standing_up, getting_up, active, lying_down or stopped
    tripped: bool  # a swinging foot has just hit something
    may_step: bool  # the robot is active, on the ground, and following the gait's plan
    steers_feet: bool  # the stabilizer moves footholds; if not, the plan is played as it is

    @property
    def T_odom_body(self) -> pin.SE3:
        """The pose of the body frame."""
        return pin.SE3(self.body_rotation, self.body_position)

    def feedback(self) -> Feedback:
        """The part that the gait generator uses."""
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
    values: dict[str, float] = field(default_factory=dict)  # by name and unit
