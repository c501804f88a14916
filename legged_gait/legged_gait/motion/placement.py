"""Where the plan's frame lies in the map."""

import math
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from legged_gait.plan import Feedback
from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError
from legged_model.numerics.rotations import wrap_angle, yaw_of, yaw_rotation
from legged_model.numerics.small_matrices import clamp
from legged_model.terrain import Ground

# A plan that is played as it is has a frame of its own, which stays put in the map unless the
# localiser finds the robot further than this from where the plan has it.
SLACK = 0.25  # L
YAW_SLACK = 0.15  # rad


class Placement:
    """A turn about the vertical, then a shift: both frames have gravity along z."""

    def __init__(self, yaw: float = 0.0, offset: Vector3 | None = None) -> None:
        self.yaw = yaw
        self.rotation = yaw_rotation(yaw)
        self.offset = np.zeros(3) if offset is None else offset

    def to_map(self, points: Array) -> Array:
        """Points (..., 3) of the plan's frame, in the map."""
        return points @ self.rotation.T + self.offset

    def from_map(self, points: Array) -> Array:
        """Points (..., 3) of the map, in the plan's frame."""
        return (points - self.offset) @ self.rotation


class PlacedGround(NamedTuple):
    """The ground, which is in the map, and where the plan's frame lies on it."""

    ground: Ground
    placement: Placement


class Localisation:
    """`plan` places plans in the map. It is the localiser's word whenever `balance` steers."""

    def __init__(self, leg_length: float) -> None:
        self._slack = SLACK * leg_length
        self._odom: Placement | None = None
        self.plan = Placement()

    @property
    def map_in_odom(self) -> Placement:
        """With no localiser, they are one."""
        odom = self._odom or self.plan
        return Placement(-odom.yaw, odom.from_map(np.zeros(3)))

    @property
    def plan_in_odom(self) -> Placement:
        """They are one, unless a plan that is played as it is has strayed."""
        odom = self._odom or self.plan
        return Placement(self.plan.yaw - odom.yaw, odom.from_map(self.plan.offset))

    def reset(self) -> None:
        """The next transform from the localiser places the plan anew."""
        self._odom = None

    def assume(self, T_map_odom: pin.SE3) -> None:
        """Place the plan so, unless a localiser has spoken."""
        if self._odom is None:
            self.plan = _placement(T_map_odom)

    def localise(self, T_map_odom: pin.SE3) -> None:
        """Take a localiser's word. Only its yaw and its translation count."""
        odom = _placement(T_map_odom)
        if self._odom is None:
            self.plan = odom
        self._odom = odom

    def follow(self, feedback: Feedback, position: Vector3, yaw: float) -> None:
        """`position` and `yaw` are where the plan has the body now."""
        odom = self._odom
        if odom is None:
            return
        if feedback.steers_feet:
            self.plan = odom
            return
        planned = self.plan.to_map(position)
        error = odom.to_map(feedback.com) - planned
        turn = wrap_angle(odom.yaw + feedback.yaw - self.plan.yaw - yaw)
        distance = math.hypot(*error)
        if distance > self._slack or abs(turn) > YAW_SLACK:
            planned += error * (1 - self._slack / max(distance, self._slack))
            turned = self.plan.yaw + turn - clamp(turn, -YAW_SLACK, YAW_SLACK)
            self.plan = Placement(turned, planned - yaw_rotation(turned) @ position)


def _placement(T_map_odom: pin.SE3) -> Placement:
    if not np.isfinite(T_map_odom.homogeneous).all():
        raise InputError("the transform from map to odom must be finite")
    return Placement(yaw_of(T_map_odom.rotation), T_map_odom.translation.copy())
