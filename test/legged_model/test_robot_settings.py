import numpy as np
import pytest
import yaml
from model_samples import assert_stands, homes, loaded, posed, tree_of, written

from legged_model import InputError, load_robot

HEAD = "version: 1\ndescription: quadruped\n"
LEGS = {
    "left_front": "front_left",
    "right_front": "front_right",
    "left_hind": "rear_left",
    "right_hind": "rear_right",
}


def with_settings(folder, text):
    return load_robot(written(folder, HEAD + text, "robot.yaml"))


def test_every_guess_can_be_overridden(tmp_path):
    robot = with_settings(
        tmp_path,
        "forward: [-1, 0, 0]\nheight: 0.3\nimu_link: trunk\ngait: {step_height: 3e-2}\n"
        "joints:\n  '*': {kp: 50, velocity: 7}\n"
        "  rear_left_knee: {kp: 20, effort: 9, lower: -2, trim: 0.1, direction: -1}\n",
    )
    knee = robot.joint_names.index("rear_left_knee")
    assert robot.legs[0].foot == "rear_right_foot"
    assert robot.leg_length == pytest.approx(0.3, abs=1e-4)
    assert (robot.imu_link, robot.preferences.step_height) == ("trunk", 0.03)
    assert (robot.kp[0], robot.kp[knee], robot.limits.velocity[knee]) == (50, 20, 7)
    assert (robot.limits.effort[knee], robot.limits.lower[knee]) == (9, -2)
    assert (robot.servo_trim[knee], robot.servo_direction[knee]) == (0.1, -1)
    assert (robot.servo_trim[0], robot.servo_direction[0]) == (0, 1)
    assert_stands(robot)


def test_named_feet_choose_the_legs(tmp_path):
    feet = [f"{side}_{row}_foot" for row in (1, 4) for side in ("left", "right")]
    path = written(tmp_path, f"version: 1\ndescription: spider\nfeet: {feet}", "robot.yaml")
    assert [leg.foot for leg in load_robot(path).legs] == feet


def test_stance_is_used_as_given(tmp_path):
    pose = dict(zip(loaded("quadruped").joint_names, [0.0, 0.9, -1.8] * 4))
    robot = with_settings(tmp_path, yaml.safe_dump({"stance": pose}))
    assert robot.stance.tolist() == list(pose.values())
    assert robot.leg_length == pytest.approx(0.44 * np.cos(0.9) + 0.022)


def test_srdf_pose_is_chosen_by_name(tmp_path):
    def state(name, knee):
        joints = "".join(
            f'<joint name="{leg}_knee" value="{knee}"/>'
            f'<joint name="{leg}_hip_pitch" value="{-knee / 2}"/>'
            for leg in LEGS.values()
        )
        return (
            f'<group_state name="{name}">{joints}<joint name="base" value="0 0 1"/></group_state>'
        )

    written(tmp_path, f"<robot>{state('rest', -2.5)}{state('standing', -1.2)}</robot>", "a.srdf")
    assert with_settings(tmp_path, "srdf: a.srdf").stance[2] == -1.2
    assert with_settings(tmp_path, "srdf: a.srdf\nsrdf_pose: rest").stance[2] == -2.5
    with pytest.raises(InputError, match="valid: rest, standing"):
        with_settings(tmp_path, "srdf: a.srdf\nsrdf_pose: sit")


@pytest.mark.parametrize("ros_2", [False, True])
def test_champ_files_in_both_layouts(ros_2, tmp_path):
    tree = tree_of("quadruped")
    for limit in tree.iter("limit"):
        limit.attrib.update(lower="-3", upper="3")
    urdf = written(tmp_path, tree)
    gait = {"knee_orientation": "<>", "nominal_height": 0.3, "max_linear_velocity_x": 0.4}
    joints = {k: [f"{v}_{j}" for j in ("hip_roll", "hip_pitch", "knee")] for k, v in LEGS.items()}
    links = {k: [f"{v}_{j}" for j in ("hip", "thigh", "shin", "foot")] for k, v in LEGS.items()}
    for name, section, keys in (
        ("gait", "gait", gait),
        ("joints", "joints_map", joints),
        ("links", "links_map", links | {"base": "base_link"}),
    ):
        data = {"/**": {"ros__parameters": {section: keys}}} if ros_2 else keys
        written(tmp_path, yaml.safe_dump(data), f"config/{name}/{name}.yaml")
    robot = load_robot(urdf, champ=tmp_path / "config")
    assert robot.leg_length == pytest.approx(0.3 + 0.022, abs=1e-4)
    assert robot.preferences.max_forward_speed == 0.4
    data = posed(robot)
    for leg in robot.legs:
        assert abs(data.oMi[int(leg.joint_indices[2]) + 2].translation[0]) > 0.3
    alone = load_robot(tmp_path / "config/gait/gait.yaml")
    np.testing.assert_array_equal(homes(alone), homes(robot))
    for key, value in (("swing_height", 40), ("nominal_height", 300), ("stance_duration", True)):
        written(tmp_path, yaml.safe_dump(gait | {key: value}), "config/gait/gait.yaml")
        with pytest.raises(InputError, match=f"gait.yaml.*: {key}: .*(in m|is s)$"):
            load_robot(urdf, champ=tmp_path / "config")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hieght: 0.3", "line 3: hieght: expected the keys .*height"),
        ("gait: {step_hight: 1}", "step_hight: expected the keys step_height"),
        ("joints: {knee: {kp: 1}}", "unknown joint 'knee'"),
        ("joints: {'*': {direction: 2}}", "1 or -1"),
        ("joints: {'*': {kp: -1}}", "greater than 0"),
        ("joints: {'*': {lower: 1, upper: 0}}", "below `upper`"),
        ("height: .nan", "height"),
        ("height: 0,3", "height: .*valid number"),
        ("height: 0.6", "miss the `height`"),
        ("height: 0.3\nheight: 0.2", "line 4: height is given twice"),
        ("feet: [paw, front_left_foot]", "unknown foot link 'paw'"),
        ("feet: [trunk, front_left_foot]", "at least two"),
        ("forward: [0, 0, 1]", "up axis"),
        ("forward: [0, 0, 0]", "no length"),
        ("imu_link: front_left_foot", "fixed to the trunk"),
        ("stance: {front_left_knee: 1}", "outside its limits"),
        ("stance: {front_left_knee: -2.5}", "above another"),
        ("srdf: gone.srdf", "no file"),
        ("feet: [", "not valid YAML"),
        ("feet: " + "[" * 1000, "nest"),
        ("height: yes", "height: expected a number.*unit is m"),
        ("joints: {'*': {direction: on}}", "direction: expected a number"),
        ("forward: [true, 0, 0]", "forward.0: expected a number"),
        ("height: 300", "robot.yaml: height: 300 m is out of all proportion"),
        ("foot_radius: 22", "foot_radius: 22 m"),
        ("sole: [200, 100]", "sole: 200 m"),
        ("gait: {step_height: 40}", "step_height: 40 m .* give .* in m"),
        ("gait: {stance_duration: 250}", "stance_duration: 250 s"),
        ("gait: {max_forward_speed: 500}", "max_forward_speed: 500 m/s"),
        ("gait: {max_sideways_speed: 50}", "max_sideways_speed: 50 m/s"),
        ("gait: {max_turn_rate: 45}", "max_turn_rate: 45 rad/s"),
        ("gait: {com_offset: 0.9}", "com_offset: 0.9 m"),
        ("joints: {front_left_knee: {lower: -150, upper: -10}}", "lower of front_left_knee.* rad"),
        ("joints: {'*': {effort: 40000}}", "effort of .* N m"),
        ("joints: {'*': {velocity: 360}}", "velocity of .* rad/s"),
        ("joints: {'*': {kp: 500000}}", "kp of .* N m/rad"),
        ("joints: {'*': {kd: 5000}}", "kd of .* N m s/rad"),
        ("joints: {'*': {trim: 90}}", "trim: .*unit is rad"),
        ("stance: {front_left_knee: -100}", "-100 rad, outside"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_setting_is_refused_with_its_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        with_settings(tmp_path, text)


def test_newer_version_is_refused_before_its_keys(tmp_path):
    with pytest.raises(InputError, match="reads version 1"):
        load_robot(written(tmp_path, "version: 2\nwings: 2", "robot.yaml"))
