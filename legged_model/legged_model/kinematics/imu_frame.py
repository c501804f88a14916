"""Where the IMU is, by the `frame_id` of its messages."""

import dataclasses
from typing import NamedTuple

from legged_model.description.rigid_bodies import TRUNK
from legged_model.kinematics.forward import link_pose, posed
from legged_model.robot import Robot


class ImuPlacement(NamedTuple):
    robot: Robot  # with that frame for its `imu_link`, if it has it
    warning: str = ""
    moves: bool = False  # a joint lies between it and the trunk
    waist: int | None = None  # that joint's place in a joint array, if one alone turns it


def place_imu(robot: Robot, frame_id: str) -> ImuPlacement:
    """The frame may have a prefix. One that a joint moves is placed as it is in the stance."""
    links = {frame.name: frame for frame in robot.model.frames if frame.type.name == "BODY"}
    named = [link for link in links if f"/{frame_id}".endswith(f"/{link}")]
    link = max(named, key=len, default=None)
    if not frame_id or link == robot.imu_link:
        return ImuPlacement(robot)
    if link is None:
        fault = f"the IMU's frame {frame_id[:100]!r} is not in the URDF"
        return ImuPlacement(robot, f"{fault}, so it is read as if in {robot.imu_link}")
    data = posed(robot)
    placed = dataclasses.replace(robot, imu_link=link, T_body_imu=link_pose(robot, data, link))
    if (joint := links[link].parentJoint) == TRUNK:
        return ImuPlacement(placed)
    index = joint - TRUNK - 1
    turns = robot.model.parents[joint] == TRUNK and data.J[3:, 6 + index].any()
    if turns and index not in robot.leg_joint_indices:
        return ImuPlacement(placed, "", True, index)
    fault = f"the IMU is on {link}, which a joint moves"
    return ImuPlacement(
        placed, f"{fault}; it is right only while that joint is at its stance", True
    )
