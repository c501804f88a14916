"""Forward kinematics of the whole robot, by Pinocchio."""

import functools

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array
from legged_model.robot import Leg, Robot


def configuration(joints: Array, T_world_body: pin.SE3 | None = None) -> Array:
    """Pinocchio's q for these joint positions. With no pose, the world is the body frame."""
    pose = pin.SE3.Identity() if T_world_body is None else T_world_body
    return np.concatenate((pin.SE3ToXYZQUAT(pose), joints))


def posed(
    robot: Robot, joints: Array | None = None, T_world_body: pin.SE3 | None = None
) -> pin.Data:
    """Every placement, Jacobian and inertia of the robot at rest; by default, at its stance."""
    model, data = robot.model, robot.model.createData()
    q = configuration(robot.stance if joints is None else joints, T_world_body)
    pin.computeAllTerms(model, data, q, np.zeros(model.nv))
    pin.updateFramePlacements(model, data)
    return data


def link_pose(robot: Robot, data: pin.Data, link: str) -> pin.SE3:
    """T_world_link, from what `posed` gave."""
    return data.oMf[robot.model.getFrameId(link, pin.BODY)].copy()


def foot_centres(robot: Robot, data: pin.Data) -> Array:
    """(legs, 3): the origin of each `Leg.frame` in the world, once the joints are placed."""
    frames = (pin.updateFramePlacement(robot.model, data, leg.frame) for leg in robot.legs)
    return np.array([frame.translation for frame in frames])


def foot_jacobian(robot: Robot, data: pin.Data, leg: Leg) -> Array:
    """(6, generalized velocities): the foot frame's linear and angular velocity, in world axes."""
    return np.array(pin.getFrameJacobian(robot.model, data, leg.frame, pin.LOCAL_WORLD_ALIGNED))


@functools.lru_cache(maxsize=8)
def locked_turns(robot: Robot) -> Array:
    """(3, 3): projects onto the axes about which a sole can't turn while it stays in its place.

    They are in body axes, at the stance. A leg of six joints has none, and one with no ankle roll
    has x: its sole is a line of contact.
    """
    leg = robot.legs[0]
    jacobian = foot_jacobian(robot, posed(robot), leg)[:, 6 + leg.joint_indices]
    in_place = np.linalg.svd(jacobian[:3])[2][3:]
    axes, gains, _ = np.linalg.svd(jacobian[3:] @ in_place.T)
    locked = axes[:, np.count_nonzero(gains > 0.05) :]
    return np.asarray(locked @ locked.T * robot.has_soles)


def link_frame(robot: Robot, link: str) -> pin.Frame:
    """The joint that carries a link, as `parentJoint`, and T_joint_link, as `placement`."""
    return robot.model.frames[robot.model.getFrameId(link, pin.BODY)]
