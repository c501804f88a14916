"""What a settings file says of the hardware, and what the launcher makes of it."""

from pathlib import Path

import numpy as np
import pytest

from legged_balance import Controller, Sensors
from legged_balance.modes.descent import resting_pose
from legged_bringup.doctor.examination import examine
from legged_bringup.doctor.samples import Endpoint, Samples
from legged_bringup.doctor.wiring import links
from legged_bringup.graph import build_graph, parse_arguments
from legged_drivers import kinds
from legged_model import InputError, load_robot
from legged_model.loading import gather_overrides
from legged_model.settings.saving import settings_text

JOINTS = load_robot("quadruped").joint_names
FIRST, SECOND = JOINTS[:2]


def settings(folder, text="", key=None):
    joints = "".join(f"  {name}: {{{key}: {i}}}\n" for i, name in enumerate(JOINTS))
    path = folder / "robot.yaml"
    path.write_text(
        "version: 1\ndescription: quadruped\n" + f"joints:\n{joints}" * bool(key) + text
    )
    return path


def graph(folder, **texts):
    return build_graph(parse_arguments({"sim": "none", "viewer": "none", **texts}), folder)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"joints: {{{FIRST}: {{id: 3}}, {SECOND}: {{id: 3}}}}", f"{SECOND} both have id 3"),
        (f"joints: {{{FIRST}: {{channel: 0}}, {SECOND}: {{channel: 0}}}}", "both have channel 0"),
        ("joints: {'*': {id: 3}}", "give each joint its own"),
        (f"joints: {{{FIRST}: {{id: 254}}}}", "252"),
        (f"joints: {{{FIRST}: {{id: 1.5}}}}", "integer"),
        (f"joints: {{{FIRST}: {{channel: 1, min_pulse_us: 2600}}}}", "direction: -1"),
        (f"joints: {{{FIRST}: {{min_pulse_us: 0.5}}}}", "microseconds"),
        (f"joints: {{{FIRST}: {{travel: 180}}}}", "its unit is rad"),
        ("bus: {prot: /dev/ttyUSB0}", "port, baud"),
        ("imu: {chip: mpu9250}", "mpu6050"),
        ("imu: {rpy: [0, 0, 90]}", "its unit is rad"),
        ("rest: {tail: 0.1}", "unknown joint 'tail'"),
    ],
)
def test_bad_wiring_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load_robot(settings(tmp_path, text))


def test_saved_settings_keep_the_wiring(tmp_path):
    text = "  '*': {travel: 4.7}\nbus: {address: 0x41}\nimu: {chip: bno055, rpy: [0, 0, 1.5]}\n"
    path = settings(tmp_path, f"{text}rest: {{{FIRST}: 0.2}}", "channel")
    robot = load_robot(path)
    assert robot.wiring.pwm[SECOND] == (1, 500, 2500, 4.7) and robot.wiring.bus.address == 0x41
    saved = tmp_path / "saved.yaml"
    saved.write_text(settings_text(robot, gather_overrides(path, {}, None, None), tmp_path))
    assert load_robot(saved).wiring == robot.wiring


@pytest.mark.parametrize(
    ("key", "texts", "cause"),
    [
        ("id", {"driver": "feetech", "sim": "mujoco"}, "add sim:=none"),
        ("id", {"driver": "feetech", "actuation": "impedance"}, "take positions"),
        ("id", {"driver": "feetech"}, "no port is given"),
        (
            "id",
            {"driver": "pca9685"},
            "no `channel` is given for the joints: run `legged calibrate`",
        ),
        ("channel", {"driver": "dynamixel"}, "no `id` is given"),
        ("id", {"driver": "unitree"}, "as no Unitree robot does"),
    ],
)
def test_the_launcher_refuses_before_anything_starts(tmp_path, key, texts, cause):
    with pytest.raises(InputError, match=cause):
        graph(tmp_path, robot=str(settings(tmp_path, key=key)), **texts)


def test_a_missing_sdk_is_named_with_its_install_command_where_the_driver_runs(
    tmp_path, monkeypatch
):
    robot = str(settings(tmp_path, "bus: {port: /dev/ttyUSB0}", "id"))
    nodes = {node.name: node for node in graph(tmp_path, robot=robot, driver="dynamixel").nodes}
    assert nodes["balance"].parameters["actuation"] == "position" and nodes["driver"].essential
    monkeypatch.setitem(kinds.SDKS, "dynamixel", {"no_such_sdk.port": "dynamixel-sdk"})
    with pytest.raises(InputError, match="-m pip install dynamixel-sdk"):
        graph(tmp_path, robot=robot, driver="dynamixel")
    assert len(graph(tmp_path, robot=robot, driver="dynamixel", nodes="gait").nodes) == 1


@pytest.mark.parametrize(
    ("key", "driver", "level"),
    [("channel", "none", "ok"), ("channel", "pca9685", "ok"), ("id", "feetech", "error")],
)
def test_the_doctor_knows_that_pwm_servos_report_nothing(tmp_path, key, driver, level):
    robot = load_robot(settings(tmp_path, key=key))
    used = links(parse_arguments({"sim": "none", "driver": driver}), robot, ())
    heard = Samples(1.0, [Endpoint("/joint_command", "driver", used[-1].kind, False)])
    assert [each.level for each in examine(robot, used, heard, False)] == ["warning", level, "ok"]


@pytest.mark.parametrize("rest", ["", f"rest: {{{FIRST}: 0.3}}"])
def test_servos_that_report_nothing_rise_from_their_resting_pose_and_go_back_to_it(tmp_path, rest):
    robot = load_robot(settings(tmp_path, rest, "channel"))
    controller, targets, clock = (
        Controller(robot, "position", start="passive"),
        [],
        iter(range(9999)),
    )
    assert controller.step(Sensors(0.02 * next(clock))) is None
    for request, mode in ((controller.stand_up, "active"), (controller.lie_down, "passive")):
        assert request()[0]
        while controller.mode != mode:
            targets.append(controller.step(Sensors(0.02 * next(clock))).positions)
    resting = resting_pose(robot)
    assert np.abs(resting - robot.stance).max() > 0.5 and (not rest or resting[0] == 0.3)
    assert np.array([targets[0], targets[-1]]) == pytest.approx(np.array([resting] * 2), abs=0.015)
    assert np.abs(np.diff(targets, axis=0)).max() < 0.04


def test_a_real_robot_s_nodes_get_the_dds_profile_unless_the_user_has_one(tmp_path, monkeypatch):
    name = "FASTDDS_DEFAULT_PROFILES_FILE"
    monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("FASTRTPS_DEFAULT_PROFILES_FILE", raising=False)
    assert "fastdds.type_propagation" in Path(graph(tmp_path).environment[name]).read_text()
    assert name not in graph(tmp_path, sim="kinematic").environment
    monkeypatch.setenv(name, "mine.xml")
    assert name not in graph(tmp_path).environment


def test_a_real_robot_s_nodes_use_no_shared_memory_unless_the_user_asks(tmp_path, monkeypatch):
    name = "FASTDDS_BUILTIN_TRANSPORTS"
    monkeypatch.delenv(name, raising=False)
    assert graph(tmp_path).environment[name] == "UDPv4"
    monkeypatch.setenv(name, "LARGE_DATA")
    assert graph(tmp_path).environment[name] == "LARGE_DATA"


@pytest.mark.parametrize(("text", "warns"), [("", True), ("  '*': {trim: 0.01}\n", False)])
def test_servos_that_were_never_calibrated_get_a_warning(tmp_path, text, warns):
    robot = str(settings(tmp_path, text, "channel"))
    notes = graph(tmp_path, robot=robot, driver="pca9685").notes
    assert any("legged calibrate" in note for note in notes) == warns
