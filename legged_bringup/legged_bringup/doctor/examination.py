"""Every check, in the order in which its fault should be mended."""

from collections import Counter
from collections.abc import Sequence

from legged_bringup.doctor.imu import check_imu
from legged_bringup.doctor.joints import check_joints
from legged_bringup.doctor.samples import Finding, Link, Samples
from legged_bringup.doctor.wiring import check_link, check_timing
from legged_model.robot import Robot


def examine(
    robot: Robot, links: Sequence[Link], samples: Samples, needs_torques: bool
) -> list[Finding]:
    """The first two `links` are the IMU and the joint states."""
    counts = Counter(name for each in samples.joints for name in each.names)
    heard = [joint for leg in robot.legs for joint in leg.joints if joint in counts]
    slowest = min(heard, key=counts.__getitem__, default=None)
    joints = [each for each in samples.joints if slowest is None or slowest in each.names]
    return [
        *(finding for link in links for finding in check_link(link, samples)),
        *check_timing(links[0], samples.imu, samples, needs_torques),
        *check_timing(links[1], joints, samples, needs_torques),
        *check_joints(robot, samples.joints),
        *check_imu(robot, samples.imu, samples.joints),
    ]
