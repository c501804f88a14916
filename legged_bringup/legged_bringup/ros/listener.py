"""Collects what `legged doctor` examines. It sends the robot nothing."""

import os
import time
from collections.abc import Iterator, Sequence

import numpy as np
from rclpy.duration import Infinite
from rclpy.node import Node
from rclpy.qos import (
    LivelinessPolicy,
    QoSCompatibility,
    QoSProfile,
    ReliabilityPolicy,
    qos_check_compatible,
)
from sensor_msgs.msg import Imu, JointState

from legged_balance.ros.reports import COMMANDED
from legged_bringup.doctor.samples import Endpoint, ImuSample, JointSample, Link, Samples
from legged_ros.conversions import seconds_of, xyz_of
from legged_ros.node import LATCHED, SENSOR, client_node, spin_until

UNHURRIED = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)  # we lose none
ABSENT = -1  # in the first place of a covariance


def listen(links: Sequence[Link], seconds: float, patience: float, simulated: bool) -> Samples:
    """Wait up to `patience` for both sensors, then listen for `seconds`."""
    samples = Samples(seconds, simulated_clock=simulated)

    def on_imu(message: Imu) -> None:
        gyro, force = xyz_of(message.angular_velocity), xyz_of(message.linear_acceleration)
        covariances = (message.angular_velocity_covariance, message.linear_acceleration_covariance)
        if ABSENT in (covariances[0][0], covariances[1][0]):
            gyro[:] = np.nan
        stamp, frame = seconds_of(message.header.stamp), message.header.frame_id
        samples.imu.append(ImuSample(time.time(), stamp, frame, gyro, force))

    def on_joints(message: JointState) -> None:
        if message.header.frame_id != COMMANDED:
            values = (tuple(message.name), np.array(message.position), np.array(message.velocity))
            stamp = seconds_of(message.header.stamp)
            samples.joints.append(JointSample(time.time(), stamp, *values))

    owed = (not link.if_absent or link.if_absent.level == "error" for link in links)
    awaited = list(zip((samples.imu, samples.joints), owed))
    with client_node(lambda: Node(f"doctor_{os.getpid()}")) as node:
        node.create_subscription(Imu, links[0].topic, on_imu, UNHURRIED)
        node.create_subscription(JointState, links[1].topic, on_joints, UNHURRIED)
        spin_until(node, patience, lambda: all(heard for heard, is_owed in awaited if is_owed))
        spin_until(node, seconds)
        samples.endpoints = list(_endpoints(node))
    return samples


def _endpoints(node: Node) -> Iterator[Endpoint]:
    for topic, _ in node.get_topic_names_and_types():
        for info in node.get_publishers_info_by_topic(topic):
            ours = LATCHED if info.topic_type == "legged_msgs/msg/Terrain" else SENSOR
            mismatch = _mismatch(info.qos_profile, _as_discovered(ours))
            yield Endpoint(topic, info.node_name, info.topic_type, True, mismatch)
        for info in node.get_subscriptions_info_by_topic(topic):
            mismatch = _mismatch(_as_discovered(QoSProfile(depth=1)), info.qos_profile)
            yield Endpoint(topic, info.node_name, info.topic_type, False, mismatch)


def _as_discovered(qos: QoSProfile) -> QoSProfile:
    """Discovery reports a default duration as infinite, and ROS's check takes the two to differ."""
    return QoSProfile(
        depth=qos.depth,
        reliability=qos.reliability,
        durability=qos.durability,
        deadline=Infinite,
        liveliness=LivelinessPolicy.AUTOMATIC,
        liveliness_lease_duration=Infinite,
    )


def _mismatch(publisher: QoSProfile, subscription: QoSProfile) -> str:
    verdict, reason = qos_check_compatible(publisher, subscription)
    return reason.replace("ERROR: ", "").strip("; ") if verdict == QoSCompatibility.ERROR else ""
