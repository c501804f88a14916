"""The joint torques that holding the robot up needs."""

import numpy as np

from legged_model.arrays import Array
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_model.robot import Robot

UP = np.array([0.0, 0.0, 1.0])


def standing_torques(robot: Robot) -> Array:
    """Magnitudes, with every foot down and pressing straight down."""
    feet = np.array([[1.0, *leg.home[:2]] for leg in robot.legs])
    # The least forces that carry the weight and leave no moment about the centre of mass.
    shares = np.linalg.lstsq(feet.T, np.array([1.0, 0, 0]), rcond=1e-3)[0]
    return _torques(robot, np.outer(shares / shares.sum(), UP))


def stepping_torques(robot: Robot) -> Array:
    """Magnitudes, for a leg that stands while half the legs are in the air."""
    legs = len(robot.legs)
    if legs == 2:  # a lone foot must push toward the centre of mass, or the trunk would roll
        return _torques(robot, np.array([leg.home / leg.home[2] for leg in robot.legs]))
    return _torques(robot, np.tile(UP / ((legs + 1) // 2), (legs, 1)))


def _torques(robot: Robot, forces: Array) -> Array:
    """`forces` is one for each foot, in units of the robot's weight."""
    data = posed(robot)
    torques = data.nle.copy()  # at rest, that is gravity's alone
    for leg, force in zip(robot.legs, forces, strict=True):
        torques -= robot.weight * force @ foot_jacobian(robot, data, leg)[:3]
    return np.array(np.abs(torques[6:]))
