"""Commands for joints whose gains are fixed."""

import numpy as np

from legged_balance.signals import JointCommand
from legged_model.robot import Robot


def plays_kinematically(robot: Robot, position_only: bool) -> bool:
    """Whether the robot gets the kinematic mode even when it has every sensor."""
    if min(len(leg.joints) for leg in robot.legs) < 3:  # such a leg can't aim its force
        return True
    mode = robot.preferences.servo_mode
    return position_only and (mode == "kinematic" or (mode == "auto" and robot.has_hobby_servos))


def as_positions(command: JointCommand, robot: Robot) -> JointCommand:
    """Offset each position so that a servo of the assumed gains gives the wanted torque."""
    offset = (command.efforts + robot.kd * command.velocities) / robot.kp
    zeros = np.zeros(len(offset))
    return JointCommand(command.positions + offset, zeros, zeros, robot.kp, robot.kd)
