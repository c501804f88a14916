"""The body's true state from the topic `ground_truth`, for a user who asks for it."""

import math

import numpy as np
import pinocchio as pin
from nav_msgs.msg import Odometry

from legged_balance.parts import BodyState, Reading, TrueState
from legged_balance.ros.settings import GROUND_TRUTH
from legged_ros.conversions import se3_of, xyz_of
from legged_ros.node import SENSOR, RobotNode

OLDEST = 0.1  # s; an older state is no state, which stops the robot


class GroundTruth(TrueState):
    """A simulator or motion capture publishes the pose and the twist of `base_link`."""

    def __init__(self, node: RobotNode) -> None:
        super().__init__(self._newest)
        self._T_base_body = node.robot.T_body_base.inverse()
        self._pose, self._twist, self.age = pin.SE3.Identity(), pin.Motion.Zero(), math.inf
        node.listen(Odometry, GROUND_TRUTH, self._on_truth, SENSOR)

    def predict(self, reading: Reading) -> BodyState:
        state = super().predict(reading)
        self.age += reading.elapsed
        return state

    def _on_truth(self, message: Odometry) -> None:
        pose, twist = message.pose.pose, message.twist.twist
        self._pose, self.age = se3_of(pose.position, pose.orientation) * self._T_base_body, 0.0
        self._twist = self._T_base_body.actInv(
            pin.Motion(xyz_of(twist.linear), xyz_of(twist.angular))
        )

    def _newest(self) -> BodyState:
        """Carried forward at its own twist, through ticks that brought no message."""
        twist = self._twist
        pose = self._pose * pin.exp6(twist * min(self.age, OLDEST))
        position = pose.translation if self.age <= OLDEST else np.full(3, np.nan)
        rotation = pose.rotation
        return BodyState(position, rotation, rotation @ twist.linear, rotation @ twist.angular)
