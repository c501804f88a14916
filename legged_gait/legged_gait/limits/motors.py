"""What the joints' limits allow a foot, at the stance: along each body axis, for the worst leg."""

from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_model.robot import Robot


class FootLimits(NamedTuple):
    """Zero along an axis that a leg can't follow, as a two-joint leg can't go sideways."""

    speed: Vector3  # m/s
    acceleration: Vector3  # m/s², in a swing
    force: Vector3  # N


def foot_limits(robot: Robot) -> FootLimits:
    """Each is reached when the first joint meets its limit."""
    data, rows, found = posed(robot), 6 if robot.has_soles else 3, []
    for leg in robot.legs:
        joints = leg.joint_indices
        jacobian = foot_jacobian(robot, data, leg)[:rows, 6 + joints]
        if len(joints) == 2:  # such a leg is given its height first, and then fore and aft
            jacobian[1] = 0.0
        rates = np.asarray(np.linalg.pinv(jacobian, rcond=1e-3)[:, :3], float)  # per m/s
        followed = np.diag(jacobian[:3] @ rates) > 0.5
        inertia, effort = data.M[np.ix_(6 + joints, 6 + joints)], robot.limits.effort[joints]
        speed = _most(rates, robot.limits.velocity[joints])
        found.append(
            followed * [speed, _most(inertia @ rates, effort), _most(jacobian[:3].T, effort)]
        )
    return FootLimits(*np.min(found, axis=0))


def _most(needs: Array, limits: Array) -> Vector3:
    """`needs` is what each joint must give, for a unit along each axis."""
    return np.asarray(1 / np.maximum((np.abs(needs) / limits[:, None]).max(axis=0), 1e-9))
