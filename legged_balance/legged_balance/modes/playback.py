"""The kinematic mode, for hobby servos: play the plan through IK, and level the body by the IMU."""

import numpy as np

from legged_balance.signals import JointCommand
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import body_pose
from legged_gait.plan import GaitPlan
from legged_model.arrays import Rotation
from legged_model.numerics.rotations import from_vector
from legged_model.robot import Robot

LEVELLING_TIME = 12.0  # in sqrt(L / g): slower than a stride, whose rocking a servo can't cancel
MOST_LEVELLING = 0.25  # rad, which the legs can reach


class Playback:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._motion = JointMotion(robot)
        self._levelling = np.zeros(3)
        self._zeros = np.zeros(len(robot.stance))

    def command(
        self, plan: GaitPlan, time: float, rotation: Rotation | None, seconds: float
    ) -> JointCommand:
        """`rotation` is the body's, as estimated; None plays the plan with no feedback."""
        robot = self._robot
        if rotation is not None:
            wanted_up, up = body_pose(plan, time)[1][2], rotation[2]  # in body axes
            tilt = np.array([wanted_up[1] - up[1], up[0] - wanted_up[0], 0.0])
            self._levelling += tilt * (seconds / (LEVELLING_TIME * robot.time_scale))
            np.clip(self._levelling, -MOST_LEVELLING, MOST_LEVELLING, out=self._levelling)
        positions = self._motion.positions(plan, time, from_vector(self._levelling))
        return JointCommand(positions, self._zeros, self._zeros, robot.kp, robot.kd)
