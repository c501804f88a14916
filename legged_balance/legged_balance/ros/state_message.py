"""`BalanceState` to and from its message."""

from typing import Any

import numpy as np

from legged_balance.state import BalanceState
from legged_msgs import msg
from legged_ros.conversions import (
    floats,
    point_messages,
    points_of,
    put_pose,
    put_xyz,
    se3_of,
    seconds_of,
    stamp_of,
    xyz_of,
)

VECTORS = ("com", "com_velocity", "com_projection", "zmp", "capture_point")
POINT_LISTS = ("support_polygon", "feet", "footholds")
SCALARS = {
    **dict.fromkeys(("static_margin", "zmp_margin", "capture_margin"), float),
    **dict.fromkeys(("zmp_valid", "tripped", "may_step", "steers_feet"), bool),
    **dict.fromkeys(("strategy", "mode"), str),
}


def state_message(state: BalanceState, frame: str) -> msg.BalanceState:
    """`frame` is the name of `odom`. The caller sets `origin_stamp`."""
    message = msg.BalanceState()
    message.header.stamp, message.header.frame_id = stamp_of(state.time), frame
    put_pose(message.body_pose, state.T_odom_body)
    put_xyz(message.body_twist.linear, state.body_velocity)
    put_xyz(message.body_twist.angular, state.angular_velocity)
    message.joint_positions = floats(state.joint_positions)
    message.contacts = state.contacts.tolist()
    for name in VECTORS:
        put_xyz(getattr(message, name), getattr(state, name))
    for name in POINT_LISTS:
        setattr(message, name, point_messages(getattr(state, name)))
    for name, kind in SCALARS.items():  # rclpy aborts on a NumPy bool
        setattr(message, name, kind(getattr(state, name)))
    return message


def state_of(message: msg.BalanceState) -> BalanceState:
    """The inverse of `state_message`."""
    body = se3_of(message.body_pose.position, message.body_pose.orientation)
    fields: dict[str, Any] = {name: getattr(message, name) for name in SCALARS}
    fields |= {name: xyz_of(getattr(message, name)) for name in VECTORS}
    fields |= {name: points_of(getattr(message, name)) for name in POINT_LISTS}
    return BalanceState(
        time=seconds_of(message.header.stamp),
        body_position=body.translation.copy(),
        body_rotation=body.rotation.copy(),
        body_velocity=xyz_of(message.body_twist.linear),
        angular_velocity=xyz_of(message.body_twist.angular),
        joint_positions=np.array(message.joint_positions),
        contacts=np.array(message.contacts, dtype=bool),
        **fields,
    )
