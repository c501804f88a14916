"""Reading a controller manager's YAML, and what its controllers are sent."""

import functools
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

from legged_balance.output.ros2_control.configuration import KEY, read_controllers, warnings_of
from legged_balance.output.ros2_control.targets import LEAD, Targets, points_take_efforts
from legged_balance.signals import JointCommand
from legged_balance.whole_body.gains import tracking_gains
from legged_bringup.commands.inspect import inspect
from legged_bringup.inspection.ros2_control import KINDS, controllers_text, urdf_block
from legged_model import InputError, load_robot
from support.ros2_controllers import load_controllers

SHARED = Path(__file__).parents[3] / "shared" / "robots"
loaded = functools.cache(load_robot)


def written(folder, change=None, kind="effort", per_leg=False):
    document = yaml.safe_load(controllers_text(loaded("quadruped"), kind, per_leg))
    if change:
        change(document["joint_controller"][KEY], document)
    (folder / "c.yaml").write_text(yaml.safe_dump(document))
    return folder / "c.yaml"


def trajectory(names, positions, efforts=(), velocities=()):
    zero = SimpleNamespace(sec=0, nanosec=0)
    fields = {
        "positions": list(positions),
        "effort": [] if efforts is None else list(efforts),
        "velocities": list(velocities),
    }
    point = SimpleNamespace(time_from_start=zero, **fields)
    return SimpleNamespace(joint_names=names, points=[point], header=SimpleNamespace(stamp=zero))


@pytest.mark.parametrize("per_leg", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_inspect_writes_files_that_agree_and_read_back(tmp_path, kind, per_leg):
    robot, path = loaded("quadruped"), tmp_path / "control.yaml"
    inspect("quadruped", as_json=True, ros2_control=path, controller=kind, per_leg=per_leg)
    controllers = read_controllers(str(path), robot)
    assert len(controllers) == (4 if per_leg else 1)
    assert all(each.times_out == (kind != "forward") for each in controllers)
    assert Targets(robot, controllers).are_servos == (kind != "effort")
    block = ElementTree.parse(path.with_suffix(".xml")).getroot()
    declared = {j.get("name"): j.find("command_interface").get("name") for j in block.iter("joint")}
    assert declared == {joint: each.interface for each in controllers for joint in each.joints}
    assert len(block.findall("sensor/state_interface")) == 10


def test_inspect_overwrites_nothing_and_writes_no_half(tmp_path):
    (tmp_path / "control.xml").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        inspect("quadruped", ros2_control=tmp_path / "control.yaml")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("name", "count", "interface"), [("hexapod_ws", 6, "position"), ("mini_pupper_2", 1, "effort")]
)
def test_real_files_are_read(name, count, interface):
    if not (SHARED / name).exists():
        pytest.skip("../shared/robots is absent")
    (path,) = (SHARED / name / "ros2_control").glob("*.yaml")
    robot = loaded(str(SHARED / name / f"{name}.urdf"))
    controllers = read_controllers(str(path), robot)
    assert Targets(robot, controllers).are_servos  # Mini Pupper's by the stiffness of its gains
    assert [each.interface for each in controllers] == [interface] * count
    assert not any(each.times_out for each in controllers)


def first_gains(values):
    return next(iter(values["gains"].values()))


def add_rival(values, document):
    kind = "position_controllers/JointGroupPositionController"
    document["/**/rival"] = {KEY: {"type": kind, "joints": list(values["joints"])}}


@pytest.mark.parametrize(
    ("change", "hint"),
    [
        (lambda values, _: values["joints"].pop(), "no controller has the joint rear_right"),
        (lambda values, _: values["joints"].append("tail"), "tail, which the URDF"),
        (lambda values, _: values.update(command_interfaces=["velocity"]), r"\[position\]"),
        (lambda values, _: values.pop("gains"), "p gain"),
        (lambda values, _: first_gains(values).update(d="soft"), r"\.d, not 'soft'"),
        (lambda _, document: document.pop("controller_manager"), "the type None"),
        (add_rival, "choose with controller_names"),
    ],
)
def test_a_file_that_would_not_work_is_refused(tmp_path, change, hint):
    with pytest.raises(InputError, match=hint):
        read_controllers(str(written(tmp_path, change)), loaded("quadruped"))


def test_an_integral_gain_as_champ_has_is_loaded_with_a_warning(tmp_path):
    def as_champ(values, _):
        gains = {"p": 100.0, "i": 0.2, "d": 1.0, "i_clamp": 2.5}
        values["gains"] = {joint: dict(gains) for joint in values["joints"]}

    (warning,) = warnings_of(
        read_controllers(str(written(tmp_path, as_champ)), loaded("quadruped"))
    )
    assert warning.startswith("joint_controller: an i gain")


def odd_robot(folder):
    """A mirrored servo, a joint with limits of zero, and a tail whose tip mimics it."""
    plain = loaded("quadruped")
    tree, (mirrored, unlimited) = ElementTree.fromstring(plain.urdf), plain.joint_names[2:4]
    tree.find(f"joint[@name='{unlimited}']/limit").attrib = dict.fromkeys(
        ("effort", "velocity"), "0"
    )
    for name, parent, extra in (
        ("tail", plain.base_link, ""),
        ("tip", "tail", '<mimic joint="tail"/>'),
    ):
        tree.append(ElementTree.Element("link", name=name))
        ends = f'<parent link="{parent}"/><child link="{name}"/><origin xyz="-0.1 0 0.05"/>'
        limit = '<limit lower="-1" upper="1" effort="1" velocity="5"/>'
        tree.append(
            ElementTree.fromstring(
                f'<joint name="{name}" type="revolute">{ends}{limit}{extra}</joint>'
            )
        )
    ElementTree.ElementTree(tree).write(folder / "odd.urdf")
    settings = {
        "version": 1,
        "description": "odd.urdf",
        "joints": {mirrored: {"direction": -1, "trim": 0.1}},
    }
    (folder / "odd.yaml").write_text(yaml.safe_dump(settings))
    return load_robot(folder / "odd.yaml")


@pytest.mark.parametrize("kind", ["position", "effort"])
def test_the_blocks_limits_hold_what_we_send_and_a_mimic_is_sent_nothing(tmp_path, kind):
    robot = odd_robot(tmp_path)
    (tmp_path / "c.yaml").write_text(controllers_text(robot, kind, per_leg=False))
    (controller,) = controllers = read_controllers(str(tmp_path / "c.yaml"), robot)
    block = {
        j.get("name"): j for j in ElementTree.fromstring(urdf_block(robot, kind)).iter("joint")
    }
    assert set(block) - set(controller.joints) == {"tip"}
    assert block["tip"].find("command_interface") is None
    # ros2_control would also clamp these to the URDF's own <limit>.
    assert all(joint.find("limits").get("enable") == "false" for joint in block.values())
    zeros, limits = 0 * robot.stance, robot.limits
    for end, sign in ((limits.lower, -1), (limits.upper, 1)):
        command = JointCommand(end, zeros, sign * limits.effort, zeros, zeros)
        (target,) = Targets(robot, controllers).of(command, end, zeros)
        for name, sent in zip(controller.joints, target[kind == "effort"]):
            low, high = (float(p.text) for p in block[name].findall("command_interface/param"))
            assert low <= sent <= high and high - low > 0.5


@pytest.mark.parametrize(
    ("version", "release", "takes"),
    [
        ("4.21.0", "jazzy", False),
        ("4.22.0", "jazzy", True),
        (None, "humble", False),
        (None, "rolling", True),
    ],
)
def test_efforts_are_sent_only_to_a_controller_that_takes_them(
    version, release, takes, tmp_path, monkeypatch
):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.setenv("ROS_DISTRO", release)
    if version:
        (share := tmp_path / "share" / "joint_trajectory_controller").mkdir(parents=True)
        (share / "package.xml").write_text(f"<package><version>{version}</version></package>")
    assert points_take_efforts() == takes


def test_humbles_block_says_which_joint_a_mimic_follows(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DISTRO", "humble")
    block = ElementTree.fromstring(urdf_block(odd_robot(tmp_path), "position"))
    assert block.findtext("joint[@name='tip']/param[@name='mimic']") == "tail"


def test_names_choose_between_rivals(tmp_path):
    (chosen,) = read_controllers(str(written(tmp_path, add_rival)), loaded("quadruped"), "rival")
    assert chosen.topic == "rival/commands"


def test_forwarded_efforts_are_refused(tmp_path):
    path = written(tmp_path, lambda values, _: values.update(interface_name="effort"), "forward")
    with pytest.raises(InputError, match="for ever"):
        read_controllers(str(path), loaded("quadruped"))


@pytest.mark.parametrize("sends_efforts", [True, False])
def test_fixed_gains_give_the_commands_torque_in_any_joint_order(tmp_path, sends_efforts):
    robot, random = loaded("quadruped"), np.random.default_rng(0)
    path = written(tmp_path, lambda values, _: values["joints"].reverse())
    controllers, (theirs,) = read_controllers(str(path), robot), load_controllers(path)[1].values()
    (q, wanted), dq = robot.stance + random.normal(0, 0.03, (2, 12)), random.normal(0, 1, 12)
    kp, kd = tracking_gains(robot) * random.uniform(0, 1, (2, 12))
    command = JointCommand(wanted, -dq, random.normal(0, 2, 12), kp, kd)
    (target,) = Targets(robot, controllers, sends_efforts).of(command, q, dq)
    assert (target.efforts is not None) == sends_efforts
    assert theirs.receive(trajectory(controllers[0].joints, *target), 1.0) is None
    q = q + LEAD * dq
    torque = kp * (wanted - q) - 2 * kd * dq + command.efforts
    assert theirs.update(q[::-1], dq[::-1], 1.0)[::-1] == pytest.approx(torque)
    assert theirs.update(q[::-1], 0 * dq, 1.2) == pytest.approx(0)  # timed out, it holds


def test_the_stand_in_rejects_what_the_real_controller_does(tmp_path):
    (theirs,) = load_controllers(written(tmp_path, kind="position"))[1].values()
    names, ones = theirs.joints, [1.0] * 12
    assert "match" in theirs.receive(trajectory(names[1:], ones[1:]), 0.0)
    assert "velocity" in theirs.receive(trajectory(names, ones, velocities=ones), 0.0)
    assert "effort" in theirs.receive(trajectory(names, ones, efforts=ones), 0.0)
