"""NumPy to and from the common messages.

Setting a field costs far less than passing it to a constructor, so the `put_` functions fill a
message that exists.
"""

import array
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Transform, TransformStamped
from nav_msgs.msg import Odometry
from numpy.typing import ArrayLike
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from legged_model.arrays import Array, Vector3
from legged_model.errors import InputError

try:
    from tf_transformations import quaternion_from_matrix, quaternion_matrix
except ImportError:  # the wheels of ROS lack it
    from legged_ros.transformations import quaternion_from_matrix, quaternion_matrix

NANOSECONDS = 1_000_000_000


def seconds_of(stamp: Time) -> float:
    """On the stamp's own clock."""
    return float(stamp.sec + stamp.nanosec / NANOSECONDS)


def stamp_of(seconds: float) -> Time:
    """To the nearest nanosecond."""
    stamp = Time()
    carry, stamp.nanosec = divmod(round(seconds % 1 * NANOSECONDS), NANOSECONDS)
    stamp.sec = int(seconds // 1) + carry
    return stamp


def floats(values: ArrayLike) -> "array.array[float]":
    """For a `float64[]` field."""
    return array.array("d", np.asarray(values, dtype=float).tobytes())


def xyz_of(message: Any) -> Vector3:
    """Of a `Point` or a `Vector3`."""
    return np.array((message.x, message.y, message.z))


def put_xyz(message: Any, vector: ArrayLike) -> None:
    """Into a `Point` or a `Vector3`."""
    message.x, message.y, message.z = np.asarray(vector, dtype=float).tolist()


def points_of(messages: Sequence[Point]) -> Array:
    """(points, 3)"""
    return np.array([(each.x, each.y, each.z) for each in messages]).reshape(-1, 3)


def point_messages(points: Array) -> list[Point]:
    """One for each row of x, y and z."""
    return [Point(x=x, y=y, z=z) for x, y, z in points.tolist()]


def se3_of(position: Any, orientation: Any) -> pin.SE3:
    """Of a `Pose`'s or a `Transform`'s two fields. A quaternion of zeros means no rotation."""
    q = orientation
    values = np.array((position.x, position.y, position.z, q.x, q.y, q.z, q.w))
    if not np.all(np.abs(values) < 1e100):
        raise InputError(f"a pose is seven finite numbers, not {values.tolist()}")
    return pin.SE3(quaternion_matrix(values[3:])[:3, :3], values[:3])


def put_pose(message: Pose, pose: pin.SE3) -> None:
    """The position is in metres."""
    _put_se3(message.position, message.orientation, pose)


def put_transform(message: Transform, pose: pin.SE3) -> None:
    """`pose` is T_parent_child, in metres."""
    _put_se3(message.translation, message.rotation, pose)


def transform_message(stamp: Time, parent: str, child: str, pose: pin.SE3) -> TransformStamped:
    """`pose` is T_parent_child, in metres."""
    message = TransformStamped()
    message.header.stamp, message.header.frame_id, message.child_frame_id = stamp, parent, child
    put_transform(message.transform, pose)
    return message


def put_motion(message: Odometry, pose: pin.SE3, velocity: Vector3, spin: Vector3) -> None:
    """The velocities are given in the parent's axes; `Odometry` has them in the child's."""
    put_pose(message.pose.pose, pose)
    put_xyz(message.twist.twist.linear, velocity @ pose.rotation)
    put_xyz(message.twist.twist.angular, spin @ pose.rotation)


def streamed_positions(names: Sequence[str], positions: Array) -> JointTrajectory:
    """One point with no stamp and no duration, which a trajectory controller takes at once."""
    point = JointTrajectoryPoint()
    point.positions = floats(positions)
    return JointTrajectory(joint_names=list(names), points=[point])


def _put_se3(position: Any, orientation: Any, pose: pin.SE3) -> None:
    put_xyz(position, pose.translation)
    q, matrix = orientation, pose.homogeneous
    # It finds an eigenvector, which raises an error for NaN.
    values = quaternion_from_matrix(matrix) if np.isfinite(matrix).all() else [math.nan] * 4
    q.x, q.y, q.z, q.w = map(float, values)
