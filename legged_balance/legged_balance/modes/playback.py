"""The kinematic mode, for hobby servos: play the plan through IK, and level the body by the IMU."""

import numpy as np

from legged_balance.modes.easing import EASING, share_left
from legged_balance.sensing.validator import Reading
from legged_balance.signals import JointCommand
from legged_gait.motion.joints import JointMotion
from legged_gait.motion.sampling import body_pose
from legged_gait.plan import GaitPlan
from legged_model.arrays import Rotation
from legged_model.numerics.rotations import from_vector
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

LEVELLING_TIME = 12.0  # in sqrt(L / g): slower than a stride, whose rocking a servo can't cancel
MOST_LEVELLING = 0.25  # rad, which the legs can reach


def plays_kinematically(robot: Robot, servos: bool) -> bool:
    """Whether the robot gets this mode even when it has every sensor."""
    if min(len(leg.joints) for leg in robot.legs) < 3:  # such a leg can't aim its force
        return True
    mode = robot.preferences.servo_mode
    return servos and (mode == "kinematic" or (mode == "auto" and robot.has_hobby_servos))


class Playback:
    """There is no MPC, and no step to recover."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._motion = robot, JointMotion(robot)
        self._levelling, self._zeros = np.zeros(3), np.zeros(len(robot.stance))
        self.release()

    def release(self) -> None:
        """Forget the last positions: something else drives the joints."""
        self._positions, self._offset, self._eased_for = self._robot.stance, self._zeros, EASING
        self._planner = ""

    def command(
        self, reading: Reading, plan: GaitPlan, planner: str, rotation: Rotation | None
    ) -> JointCommand:
        """`planner` made the plan. `rotation` is the body's; None plays with no feedback."""
        robot, time, seconds = self._robot, reading.time, reading.elapsed
        if rotation is not None:
            x, y, _ = (body_pose(plan, time)[1][2] - rotation[2]).tolist()  # of up, in body axes
            for axis, tilt in enumerate((y, -x)):
                angle = self._levelling[axis] + tilt * seconds / (LEVELLING_TIME * robot.time_scale)
                self._levelling[axis] = clamp(angle, -MOST_LEVELLING, MOST_LEVELLING)
        positions = self._motion.positions(plan, time, from_vector(self._levelling))
        if self._planner not in ("", planner):  # the two may differ in their footholds too
            self._offset, self._eased_for = self._positions - positions, 0.0
        if self._eased_for < EASING:
            positions += self._offset * share_left(self._eased_for)
            self._eased_for += seconds
        self._positions, self._planner = positions, planner
        return JointCommand(positions, self._zeros, self._zeros, robot.kp, robot.kd)
