"""The joint torques that holding the robot up needs."""

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array
from legged_model.robot import Robot


def standing_torques(robot: Robot) -> Array:
    """Magnitudes, with every foot down and pressing straight down."""
    feet = np.array([[1.0, *leg.home[:2]] for leg in robot.legs])
    # The least forces that carry the weight and leave no moment about the centre of mass.
    shares = np.linalg.lstsq(feet.T, np.array([1.0, 0, 0]), rcond=1e-3)[0]
    return _torques(robot, shares / shares.sum())


def stepping_torques(robot: Robot) -> Array:
    """Magnitudes, for a leg that stands while half the legs are in the air."""
    legs = len(robot.legs)
    return _torques(robot, np.full(legs, 1 / ((legs + 1) // 2)))


def _torques(robot: Robot, shares: Array) -> Array:
    model, data = robot.model, robot.model.createData()
    configuration = np.concatenate([pin.neutral(model)[:7], robot.stance])
    torques = pin.computeGeneralizedGravity(model, data, configuration).copy()
    for leg, share in zip(robot.legs, shares, strict=True):
        jacobian = pin.computeFrameJacobian(
            model, data, configuration, leg.frame, pin.LOCAL_WORLD_ALIGNED
        )
        torques -= jacobian[2] * share * robot.weight
    return np.array(np.abs(torques[6:]))
