"""Are the topics there, can they connect, and do messages come often and on time?"""

import dataclasses
import posixpath
from collections.abc import Iterator, Sequence

import numpy as np

from legged_balance.output.ros2_control.configuration import JointController
from legged_balance.settings import BalanceSettings
from legged_bringup.doctor.samples import Finding, ImuSample, JointSample, Link, Samples
from legged_bringup.graph.arguments import Arguments
from legged_drivers.settings import POSITION_SERVOS
from legged_model.robot import Robot

GOOD_RATE, LEAST_RATE = 200.0, 45.0  # Hz: for torques, and for position servos
MOST_SKEW = 0.05  # s; TF and a second machine's nodes need stamps that agree to about this
TRAJECTORY = "trajectory_msgs/msg/JointTrajectory"
COMMAND = "legged_msgs/msg/JointCommand"


def links(arguments: Arguments, robot: Robot, controllers: Sequence[JointController]) -> list[Link]:
    """With full names: the IMU, the joint states, then the others."""

    def link(topic: str, kind: str, we_publish: bool, argument: str = "", risk: str = "") -> Link:
        topic = posixpath.join("/", arguments.namespace, topic)  # an absolute one stays as it is
        end = "subscribes to" if we_publish else "publishes"
        absent = Finding("error", "topic", f"nothing {end} {topic}, so {risk}") if risk else None
        return Link(topic, kind, we_publish, argument, absent)

    def named(argument: str, kind: str, we_publish: bool, risk: str = "") -> Link:
        return link(getattr(arguments, argument), kind, we_publish, argument, risk)

    blind, idle = "the robot would run open loop", "no joint would move"
    found = [
        named("imu_topic", "sensor_msgs/msg/Imu", False, blind),
        named("joint_states_topic", "sensor_msgs/msg/JointState", False, blind),
        named("foot_contacts_topic", "legged_msgs/msg/FootContacts", False),
        link("terrain", "legged_msgs/msg/Terrain", False),
        named("elevation_map_topic", "grid_map_msgs/msg/GridMap", False),
    ]
    is_pwm = arguments.driver == "pca9685" or (arguments.driver == "none" and robot.wiring.pwm)
    if is_pwm:
        normal = Finding("ok", "joints", "PWM servos report nothing, which is normal")
        found[1] = dataclasses.replace(found[1], if_absent=normal)
    if (is_pwm or arguments.driver in POSITION_SERVOS) and not robot.wiring.imu.chip:
        lack = Finding("warning", "topic", f"the settings have no `imu`, so {blind}")
        found[0] = dataclasses.replace(found[0], if_absent=lack)
    if is_pwm or arguments.driver != "none":
        return [*found, named("joint_command_topic", COMMAND, True, idle)]
    for each in controllers:
        kind = TRAJECTORY if each.takes_trajectories else "std_msgs/msg/Float64MultiArray"
        found.append(link(each.topic, kind, True, "", idle))
    if not controllers and arguments.actuation == "position":
        found.append(named("joint_trajectory_topic", TRAJECTORY, True, idle))
    elif not controllers and arguments.actuation == "impedance":
        found.append(named("joint_command_topic", COMMAND, True, idle))
    return found


def check_link(link: Link, samples: Samples) -> Iterator[Finding]:
    """Check that the topic has another end, with the right type and a QoS that fits."""
    others = [each for each in samples.endpoints if each.publishes != link.we_publish]
    partners = [each for each in others if each.topic == link.topic]
    if link.if_absent and link.if_absent.level == "ok":
        yield link.if_absent
        return
    if not partners and link.if_absent and link.if_absent.level == "warning":
        yield link.if_absent
    elif not partners and link.if_absent:
        alike = sorted({each.topic for each in others if each.kind == link.kind})
        fix = "start the driver, and check ROS_DOMAIN_ID and the namespace"
        if alike and link.argument:
            fix = "try " + " or ".join(f"{link.argument}:={topic}" for topic in alike[:3])
        yield link.if_absent._replace(message=f"{link.if_absent.message}; {fix}")
    for each in partners:
        where = f"{each.node} on {link.topic}"
        if each.kind != link.kind:
            yield Finding("error", "type", f"{where} uses {each.kind}; it must use {link.kind}")
        elif each.mismatch:
            yield Finding("error", "qos", f"{where} can't connect: {each.mismatch}; change its QoS")
        else:
            yield Finding("ok", "topic", f"{link.topic} connects to {each.node}")


def check_timing(
    link: Link, stream: Sequence[ImuSample | JointSample], samples: Samples, needs_torques: bool
) -> Iterator[Finding]:
    """`stream` has one sample a reading, where a reading is split over several messages."""
    topic = link.topic
    if not stream:
        is_owed = not link.if_absent or link.if_absent.level != "ok"
        if is_owed and any(each.topic == topic and each.publishes for each in samples.endpoints):
            yield Finding("error", "rate", f"no message came on {topic}; check its driver")
        return
    stamps, arrivals = np.array([(each.stamp, each.arrived) for each in stream]).T
    if not stamps.any():
        yield Finding("warning", "clock", f"{topic} has no stamps; stamp each reading when taken")
    elif len(stamps) > 1 and np.ptp(stamps) == 0:
        yield Finding("error", "clock", f"the stamp of {topic} never changes; stamp each reading")
    elif abs(skew := (stamps - arrivals).max()) > MOST_SKEW and not samples.simulated_clock:
        side = "ahead of" if skew > 0 else "behind"
        fault = f"the stamps of {topic} are {abs(skew):.3g} s {side} this machine's clock"
        yield Finding("warning", "clock", f"{fault}; synchronise the clocks, with chrony or PTP")
    # By stamps where there are some, so that our own lateness is not blamed on the robot.
    times = np.sort(stamps) if np.ptp(stamps) > 0 else arrivals
    rate = (len(times) - 1) / np.ptp(times) if np.ptp(times) > 0 else 1 / samples.seconds
    heard = f"{topic} comes at {rate:.0f} Hz"
    if rate < LEAST_RATE or (needs_torques and rate < GOOD_RATE):
        fault = f"{heard}, which is too slow; raise it to 250 Hz"
        yield Finding("error" if rate < LEAST_RATE else "warning", "rate", fault)
    elif (gap := np.diff(times).max()) > BalanceSettings.sensor_timeout:
        fault = f"{topic} fell silent for {1e3 * gap:.0f} ms, which would stop the robot"
        yield Finding("warning", "rate", f"{fault}; find the stall, or raise sensor_timeout")
    else:
        yield Finding("ok", "rate", heard)
