"""What `balance` tells the world, beside its command: state, odometry and TF."""

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from legged_balance.ros.state_message import state_message
from legged_balance.state import BalanceState
from legged_model.arrays import Array
from legged_model.numerics.rotations import yaw_of
from legged_msgs import msg
from legged_ros.conversions import floats, put_motion, stamp_of, transform_message
from legged_ros.node import TF_DEPTH, RobotNode

COMMANDED = "commanded"  # the frame_id of joint states that are ours, not measured
FOOTPRINT = "base_footprint"
# Standard deviations of the twist, so that a filter which fuses it does not trust it blindly.
SPEED_ERROR = 0.02  # in sqrt(g L)
SPIN_ERROR = 0.02  # rad/s


class Reports:
    """The publishers. Poses are in `odom`, and stamps are the sensors'."""

    def __init__(self, node: RobotNode, odom_tf: bool) -> None:
        self._node, self._robot = node, node.robot
        self._states = node.create_publisher(msg.BalanceState, "balance/state", 10)
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._tf = node.create_publisher(TFMessage, "/tf", TF_DEPTH) if odom_tf else None
        self._joint_states = None  # made when needed: a robot's own is the only one expected
        self._odom = Odometry(child_frame_id=node.frame(node.robot.base_link))
        self._odom.header.frame_id = node.frame("odom")
        errors = np.repeat([SPEED_ERROR * node.robot.speed_scale, SPIN_ERROR], 3)
        self._odom.twist.covariance = np.diag(errors**2).ravel()
        is_a_link = node.robot.model.existBodyName(FOOTPRINT)  # a frame has one parent
        self._footprint = None if is_a_link else node.frame(FOOTPRINT)

    def state(self, state: BalanceState, origin: Time) -> None:
        """On `balance/state`. `origin` is the stamp at which this `odom` began."""
        message = state_message(state, self._odom.header.frame_id)
        message.origin_stamp = origin
        self._states.publish(message)

    def motion(self, state: BalanceState, covariance: Array) -> None:
        """On `odom` and `/tf`. `covariance` is the pose's, 6 by 6."""
        odom, stamp = self._odom, stamp_of(state.time)
        base = state.T_odom_body * self._robot.T_body_base
        if self._tf:
            transforms = [transform_message(stamp, odom.header.frame_id, odom.child_frame_id, base)]
            if self._footprint:
                pose = base.actInv(_footprint(state, base))
                transforms += [transform_message(stamp, odom.child_frame_id, self._footprint, pose)]
            self._tf.publish(TFMessage(transforms=transforms))
        if self._odometry.get_subscription_count():
            spin = state.angular_velocity
            velocity = state.body_velocity + pin.skew(spin) @ (
                base.translation - state.body_position
            )
            odom.header.stamp, odom.pose.covariance = stamp, covariance.ravel()
            put_motion(odom, base, velocity, spin)
            self._odometry.publish(odom)

    def commanded_joints(self, state: BalanceState) -> None:
        """On `joint_states`, for a robot that does not report its joints."""
        self._joint_states = self._joint_states or self._node.create_publisher(
            JointState, "joint_states", 10
        )
        robot = self._robot
        message = JointState(
            name=[name for name in robot.joint_names if name not in robot.external]
        )
        message.header.stamp, message.header.frame_id = stamp_of(state.time), COMMANDED
        message.position = floats(state.joint_positions[~robot.is_external])
        self._joint_states.publish(message)


def _footprint(state: BalanceState, base: pin.SE3) -> pin.SE3:
    """In odom: level, on the ground under the base, and facing where the robot walks."""
    heading = pin.rpy.rpyToMatrix(0.0, 0.0, yaw_of(state.body_rotation))
    return pin.SE3(heading, np.array([*base.translation[:2], state.com_projection[2]]))
