"""Each finding of `legged doctor`, from samples of a sound robot with one thing wrong."""

import dataclasses
import functools
import json
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from legged_bringup.doctor.examination import examine
from legged_bringup.doctor.samples import Endpoint, ImuSample, JointSample, Samples
from legged_bringup.doctor.wiring import links
from legged_bringup.graph import parse_arguments
from legged_model import load_robot
from legged_model.kinematics.legs import LegKinematics

LINKS = links(parse_arguments({"sim": "none"}), load_robot("quadruped"), ())
ROBOT = load_robot("quadruped")


@functools.cache
def readings(rocked):
    """Two seconds at 250 Hz, with the feet planted."""
    kinematics, imu, joints = LegKinematics(ROBOT), [], []
    feet, axis = kinematics.feet(ROBOT.stance), np.array([0.8, 0.6, 0.0]) * 0.1 * rocked
    R_body_imu = ROBOT.T_body_imu.rotation
    for t in np.arange(500) / 250:
        trunk = Rotation.from_rotvec(axis * math.sin(4 * t)).as_matrix()
        gyro, force = axis * 4 * math.cos(4 * t) @ R_body_imu, 9.81 * trunk[2] @ R_body_imu
        q = kinematics.solve(feet @ trunk, ROBOT.stance)
        imu.append(ImuSample(100.001 + t, 100 + t, "imu_link", gyro, force))
        joints.append(JointSample(100.001 + t, 100 + t, ROBOT.joint_names, q, np.zeros(12)))
    return imu, joints


def sound(rocked=False):
    ends = [Endpoint(k.topic, "driver", k.kind, not k.we_publish) for k in LINKS if k.if_absent]
    return Samples(2.0, ends, *map(list, readings(rocked)))


def faults(samples):
    findings = examine(ROBOT, LINKS, samples, needs_torques=True)
    return [each for each in findings if each.level != "ok"]


def edited(stream, **changes):
    def edit(samples):
        setattr(samples, stream, [_edited(each, changes) for each in getattr(samples, stream)])

    return edit


def _edited(sample, changes):
    values = {name: change(getattr(sample, name)) for name, change in changes.items()}
    return dataclasses.replace(sample, **values)


def turned(axis, degrees):
    turn = Rotation.from_euler(axis, degrees, degrees=True).apply
    return edited("imu", gyro=turn, acceleration=turn)


def endpoint(index, **changes):
    def edit(samples):
        samples.endpoints[index] = dataclasses.replace(samples.endpoints[index], **changes)

    return edit


def rename_imu(samples):
    endpoint(0, topic="/imu_broadcaster/imu")(samples)
    samples.imu.clear()


@pytest.mark.parametrize("rocked", [False, True])
def test_a_sound_robot_has_no_fault(rocked):
    assert faults(sound(rocked)) == []


def test_joints_may_come_in_a_message_a_leg():
    samples = sound()
    samples.joints = [
        _edited(each, dict.fromkeys(("names", "positions", "velocities"), lambda a, i=i: a[i::4]))
        for each in samples.joints
        for i in range(4)
    ]
    assert faults(samples) == []


@pytest.mark.parametrize(
    ("spoil", "check", "words"),
    [
        (rename_imu, "topic", "imu_topic:=/imu_broadcaster/imu"),
        (lambda s: s.endpoints.pop(), "topic", "nothing subscribes to /joint_command"),
        (endpoint(0, kind="geometry_msgs/msg/Vector3"), "type", "must use sensor_msgs/msg/Imu"),
        (endpoint(2, mismatch="transient local"), "qos", "transient local"),
        (lambda s: s.imu.clear(), "rate", "no message came on /imu/data"),
        (lambda s: setattr(s, "imu", s.imu[::25]), "rate", "10 Hz"),
        (lambda s: setattr(s, "joints", s.joints[::5]), "rate", "50 Hz"),
        (lambda s: setattr(s, "imu", s.imu[:100] + s.imu[130:]), "rate", "silent for 124 ms"),
        (edited("imu", stamp=lambda t: t + 3), "clock", "3 s ahead"),
        (edited("joints", stamp=lambda t: t - 0.2), "clock", "behind"),
        (edited("imu", stamp=lambda t: 0.0), "clock", "no stamps"),
        (edited("imu", stamp=lambda t: 100.0), "clock", "never changes"),
        (
            edited("joints", names=lambda n: (n[0] + "_1", *n[1:])),
            "joints",
            "meant",
        ),
        (edited("joints", positions=lambda q: q[:-1]), "joints", "a position for each name"),
        (edited("joints", positions=lambda q: q * np.nan), "joints", "not always finite"),
        (edited("joints", velocities=lambda dq: dq[:0]), "joints", "no velocities"),
        (edited("joints", positions=np.degrees), "units", "degrees"),
        (edited("joints", positions=lambda q: q * 652 + 2048), "units", "encoder counts"),
        (edited("joints", positions=np.negative), "limits", "its sign"),
        (edited("imu", acceleration=lambda a: a / 9.81), "units", "in g"),
        (edited("imu", acceleration=lambda a: a * 0), "units", "gravity left in"),
        (edited("imu", gyro=lambda w: w + 0.3), "units", "calibrate"),
        (edited("imu", gyro=lambda w: w * np.nan), "imu", "not finite"),
        (edited("imu", frame=lambda _: "camera_imu_link"), "mounting", "camera_imu_link"),
        (turned("x", 180), "mounting", "up is [0.0, 0.0, -1.0]"),
        (turned("y", 90), "mounting", "up is [1.0, 0.0, 0.0]"),
    ],
)
def test_one_fault_is_named_and_nothing_else_is_blamed(spoil, check, words):
    samples = sound()
    spoil(samples)
    found = faults(samples)
    assert {each.check for each in found} == {check} and words in found[0].message


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(turned("z", 90), "90° from the legs'"), (edited("imu", gyro=np.degrees), "not degrees")],
)
def test_rocking_the_trunk_shows_what_gravity_cannot(spoil, words):
    samples = sound(rocked=True)
    spoil(samples)
    (found,) = faults(samples)
    assert found.level == "error" and words in found.message


@pytest.mark.ros
def test_the_command_hears_a_qos_mismatch_and_a_renamed_topic():
    from support.graph import LEGGED, Probe  # skips without ROS

    from sensor_msgs.msg import Imu, JointState  # isort: skip

    from legged_msgs.msg import JointCommand
    from legged_ros.node import LATCHED

    with Probe() as probe:
        probe.node.create_publisher(Imu, "imu_raw", 1)
        probe.listen(JointCommand, "joint_command", LATCHED)
        joints = probe.node.create_publisher(JointState, "joint_states", 1)
        state = JointState(name=ROBOT.joint_names, position=np.degrees(ROBOT.stance))
        probe.node.create_timer(0.05, lambda: joints.publish(state))
        doctor = probe.start(*LEGGED, "doctor", "quadruped", "--json", "--wait", "1")
        doctor.may_end = True
        probe.until(lambda: doctor.has_ended)
        errors = {
            f["check"]: f["message"] for f in json.loads(doctor.output) if f["level"] == "error"
        }
    assert doctor.popen.returncode == 1
    assert "imu_topic:=/imu_raw" in errors["topic"] and "transient local" in errors["qos"].lower()
    assert "degrees" in errors["units"]
