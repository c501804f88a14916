import time

import pytest
from model_samples import loaded, written

from legged_balance.output.ros2_control.configuration import TRAJECTORY, read_controllers
from legged_model import InputError, load_robot
from legged_model.errors import apart
from legged_model.files.yaml_file import read_ros_parameters

HEAD = "version: 1\ndescription: quadruped\n"


def test_anchors_aliases_and_merge_keys_are_read(tmp_path):
    text = """servo: &servo {kp: 50, effort: &strong 30}
joints:
  front_left_knee: *servo
  front_right_knee: {<<: *servo, kp: 60}
  rear_left_knee: {effort: *strong}
"""
    robot = load_robot(written(tmp_path, HEAD + text, "robot.yaml"))
    assert robot.kp[[2, 5]].tolist() == [50, 60]
    assert robot.limits.effort[[2, 5, 8]].tolist() == [30] * 3


def test_an_anchor_does_not_excuse_a_misspelt_key(tmp_path):
    text = "hieght: &h 0.3\ngait: {stance_duration: *h}"
    with pytest.raises(InputError, match="hieght"):
        load_robot(written(tmp_path, HEAD + text, "robot.yaml"))


def test_nodes_share_parameters_by_alias(tmp_path):
    text = "common: &c {a: 1}\nleft: &l {ros__parameters: {<<: *c, b: {c: 2}}}\n/ns/right: *l"
    assert set(read_ros_parameters(written(tmp_path, text, "p.yaml"))) == {
        (node, *each) for node in ("left", "ns/right") for each in (("a", 1), ("b.c", 2))
    }


def test_a_controllers_gains_may_be_aliases_and_not_booleans(tmp_path):
    robot = loaded("quadruped")
    gains = ", ".join(f"{name}: *pid" for name in robot.joint_names)
    text = f"""pid: &pid {{p: 40, d: 1}}
legs:
  ros__parameters:
    type: {TRAJECTORY}
    joints: {list(robot.joint_names)}
    command_interfaces: [effort]
    gains: {{{gains}}}
"""
    assert read_controllers(str(written(tmp_path, text, "c.yaml")), robot)[0].p == (40,) * 12
    with pytest.raises(InputError, match="needs a number"):
        read_controllers(str(written(tmp_path, text.replace("40", "yes"), "c.yaml")), robot)


def generations(form, count):
    return "a0: &a0 {x: 1}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {form.replace('@', f'*a{n}')}\n" for n in range(count)
    )


@pytest.mark.parametrize(
    "text",
    [
        generations("[@, @, @, @, @, @, @, @, @, @]", 9),
        generations("{<<: [@, @, @, @, @, @, @, @, @, @]}", 9),
        generations("[@]", 2000),
        f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]",
        "a: &a [*a]",
        "a: &a {<<: *a}",
    ],
    ids=["lists", "merges", "depth", "long text", "itself", "merged into itself"],
)
def test_aliases_that_expand_too_far_are_refused_at_once(text, tmp_path):
    began = time.process_time()
    with pytest.raises(InputError, match=r"line \d+: .*aliases may add 500000"):
        read_ros_parameters(written(tmp_path, text, "p.yaml"))
    assert time.process_time() - began < 1


def test_numbers_in_a_message_can_be_told_apart():
    assert apart(1.8e9 + 30.004, 1.8e9) == ["1800000030", "1800000000"]
    assert apart(2.75, 2.75001, 1 / 3) == ["2.75", "2.75001", "0.333333"]
    assert apart(2**31 - 1, 2**31) == ["2147483647", "2147483648"]
