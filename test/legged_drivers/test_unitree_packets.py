"""The bytes that a Unitree robot takes, and which motor is which joint."""

import dataclasses
import struct

import numpy as np
import pytest

from legged_bench.trials.robots import EXAMPLE_FOLDER, SHARED
from legged_drivers.unitree.health import MotorWatch
from legged_drivers.unitree.models import model_of
from legged_drivers.unitree.packets import COMMANDS, STATES, Packet, crc_of
from legged_drivers.unitree.remote import remote_state
from legged_model import InputError, load_robot


def test_the_crc_is_the_bitwise_one():
    for data in np.random.default_rng(0).integers(0, 2**32, (20, 12), np.uint32):
        crc = 0xFFFFFFFF
        for word in data[:-1].tolist():
            crc ^= word
            for _ in range(32):
                crc = (crc << 1 ^ 0x04C11DB7 * (crc >> 31)) & 0xFFFFFFFF
        assert crc_of(data.tobytes()) == crc


@pytest.mark.parametrize(
    ("package", "sizes", "from_the_sdk"),
    [("unitree_go", (812, 1180), 0x6E67F3D9), ("unitree_hg", (1004, 2092), 0x76FB24B6)],
)
def test_a_command_has_the_crc_that_the_maker_s_sdk_gives_it(package, sizes, from_the_sdk):
    assert (COMMANDS[package].itemsize, STATES[package].itemsize) == sizes
    packet = Packet(COMMANDS[package])
    motors = packet.fields["motor_cmd"]
    index = np.arange(len(motors))
    motors["q"], motors["tau"] = 0.25 * index, 0.5 * index
    motors["mode"], motors["dq"], motors["kp"], motors["kd"] = 1, -1.0, 40.0, 2.0
    assert packet.pack()[-4:] == struct.pack("<I", from_the_sdk)


@pytest.mark.slow  # it builds the messages
@pytest.mark.parametrize("package", COMMANDS)
def test_the_records_are_what_ros_serializes(package):
    from rclpy.serialization import deserialize_message, serialize_message

    from legged_bringup.messages import ensure_messages

    ensure_messages(package)
    messages = pytest.importorskip(f"{package}.msg")
    state, packet = messages.LowState(tick=77, crc=5), Packet(STATES[package])
    state.motor_state[0].mode, state.motor_state[0].q, state.motor_state[19].dq = 3, 0.5, -2.0
    state.imu_state.accelerometer[2], state.wireless_remote[39] = 9.0, 4
    wire = serialize_message(state)
    assert packet.fits(wire) and not packet.fits(wire[:-20])
    packet.unpack(wire)
    fields, motors = packet.fields, packet.fields["motor_state"]
    assert (motors["mode"][0], motors["q"][0], motors["dq"][19]) == (3, 0.5, -2)
    assert (fields["tick"], fields["crc"], fields["wireless_remote"][39]) == (77, 5, 4)
    assert struct.unpack_from("<6f", wire, packet.offset("imu_state", "gyroscope"))[5] == 9

    packet = Packet(COMMANDS[package])
    packet.fields["motor_cmd"]["mode"], packet.fields["motor_cmd"]["kd"][11] = 1, 2.5
    command = deserialize_message(packet.pack(), messages.LowCmd)
    assert {motor.mode for motor in command.motor_cmd} == {1}
    assert (command.motor_cmd[11].kd, command.crc) == (2.5, packet.crc)


@pytest.mark.parametrize(
    ("path", "name", "motors"),
    [
        (
            EXAMPLE_FOLDER / "go2_description/urdf/go2.urdf",
            "Go2 or B2",
            {"FR_hip": 0, "FL_thigh": 4, "RR_calf": 8, "RL_hip": 9},
        ),
        (
            SHARED / "makers/g1/g1_29dof.urdf",
            "G1",
            {"left_hip_yaw": 2, "right_knee": 9, "waist_pitch": 14, "right_wrist_yaw": 28},
        ),
        (
            SHARED / "makers/h1/h1.urdf",
            "H1",
            {"right_hip_roll": 0, "left_hip_yaw": 7, "left_ankle": 10, "left_elbow": 19},
        ),
    ],
)
def test_the_maker_s_description_tells_the_model(path, name, motors):
    if not path.exists():
        pytest.skip("the maker's description is absent")
    model = model_of(load_robot(path))
    assert model.name == name
    assert {joint: model.motor_of(f"{joint}_joint") for joint in motors} == motors


@pytest.mark.parametrize(("order", "name"), [("pitch roll yaw", "G1"), ("yaw pitch roll", "H1-2")])
def test_g1_and_h1_2_are_told_apart_by_the_order_of_their_hips(order, name):
    robot = load_robot("biped")
    joints = [*(f"hip_{axis}" for axis in order.split()), "knee", "ankle_pitch", "ankle_roll"]
    legs = [
        dataclasses.replace(leg, joints=tuple(f"{leg.name}_{joint}_joint" for joint in joints))
        for leg in robot.legs
    ]
    assert model_of(dataclasses.replace(robot, legs=tuple(legs))).name == name


def test_another_robot_is_refused():
    with pytest.raises(InputError, match="as no Unitree robot does"):
        model_of(load_robot("spider"))


def test_the_remote_s_sticks_go_forward_and_left_and_nonsense_goes_nowhere():
    def remote(buttons=0, left_x=0.0, right_x=0.0, left_y=0.0):
        return remote_state(struct.pack("<2xH5f16x", buttons, left_x, right_x, 0, 0, left_y))

    assert dict(remote(0, -1, 1, 1).sticks) == {"forward": 1, "left": 1, "turn": -1}
    assert remote(0x0204).held == {"B", "START"}
    assert remote(0, 0.05, np.nan, 1e9).sticks == ()


def test_a_motor_that_goes_off_or_loses_packet_after_packet_is_in_error():
    state, watch = Packet(STATES["unitree_go"]).fields, MotorWatch(20)
    motors = state["motor_state"]
    motors["mode"][:3], motors["lost"] = 1, 900  # the others are as a simulator leaves them
    assert not any(each.error for each in watch.look(state, motors, True))
    motors["mode"][0] = 0
    for _ in range(2):
        motors["lost"][1:3] += np.array([15, 1], np.uint32)
        found = watch.look(state, motors, True)
    assert [i for i, each in enumerate(found) if each.error] == [0, 1]


def test_a_humanoid_s_winding_may_be_hotter_than_its_casing():
    state = Packet(STATES["unitree_hg"]).fields
    motors = state["motor_state"][:2]
    motors["temperature"], motors["motorstate"] = [(50, 100), (86, 100)], (0, 0x40)
    cool, hot = MotorWatch(2).look(state, motors, False)
    assert (cool[:2], hot[:2], hot.warning) == ((100, 120), (86, 85), "code 0x40")
