"""`legged inspect --gazebo`: the files for a Gazebo that the user runs."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
import yaml

from legged_balance.output.ros2_control.configuration import read_controllers
from legged_bringup.commands.inspect import inspect
from legged_model import InputError, load_robot
from support.springs import KNEE, SLACK, sprung_knee

OLD_DRIVERS = """
<ros2_control name="old" type="system"/>
<gazebo>
  <plugin name="control" filename="libgazebo_ros2_control.so"/>
  <plugin name="mine" filename="mine"/>
</gazebo>
"""


def test_the_graph_is_given_the_same_robot_less_its_servos_mounting(tmp_path):
    settings, folder = tmp_path / "robot.yaml", tmp_path / "new" / "files"
    joints = {"*": {"direction": -1, "trim": 0.3}, "front_left_knee": {"effort": 30}}
    stated = {"version": 1, "description": "quadruped", "height": 0.3, "joints": joints}
    settings.write_text(yaml.safe_dump(stated))
    inspect(str(settings), gazebo=folder, through="ros2_control", per_leg=True)
    real, simulated = load_robot(settings), load_robot(folder / "robot.yaml")
    assert np.all(simulated.servo_direction == 1) and not simulated.servo_trim.any()
    assert simulated.warnings == () and simulated.limits.effort[2] == 30
    for ours, theirs in zip(real.model.inertias, simulated.model.inertias, strict=True):
        np.testing.assert_allclose(theirs.inertia, ours.inertia, atol=1e-4)  # no second rotor
    starts = ET.parse(folder / "robot.urdf").findall(".//param[@name='initial_value']")
    assert [float(each.text) for each in starts] == pytest.approx(real.stance)
    assert simulated.stance == pytest.approx(real.stance, abs=1e-4)
    for controller in read_controllers(str(folder / "controllers.yaml"), simulated):
        assert controller.name in (folder / "README.txt").read_text()


def test_a_spring_is_given_to_gazebo_and_to_the_graph(tmp_path):
    folder, real = tmp_path / "files", sprung_knee(tmp_path)
    inspect(str(tmp_path / "sprung.yaml"), gazebo=folder)
    (spring,) = ET.parse(folder / "robot.urdf").findall("gazebo[springStiffness]")
    assert spring.get("reference") == KNEE and float(spring.findtext("springReference")) == SLACK
    assert np.array_equal(
        load_robot(folder / "robot.yaml").springs.stiffness, real.springs.stiffness
    )


def test_the_whole_description_has_one_driver_and_only_files_that_exist(tmp_path):
    root = ET.fromstring(load_robot("quadruped").urdf.replace("</robot>", f"{OLD_DRIVERS}</robot>"))
    (tmp_path / "trunk.stl").write_text("solid empty\nendsolid empty\n")
    for part, file in (("visual", "trunk.stl"), ("collision", "absent.stl")):
        geometry = root.find(f"link[@name='trunk']/{part}/geometry")
        geometry[:] = [ET.Element("mesh", filename=f"package://mine/{file}")]
    ET.ElementTree(root).write(tmp_path / "mine.urdf")
    inspect(str(tmp_path / "mine.urdf"), gazebo=tmp_path / "first")
    inspect(str(tmp_path / "first" / "robot.urdf"), gazebo=tmp_path / "second")
    written = ET.parse(tmp_path / "second" / "robot.urdf")
    plugins = [each.get("name").rpartition("::")[2] for each in written.iter("plugin")]
    assert plugins == ["mine", "Imu", "JointStatePublisher", "JointTrajectoryController"]
    assert written.find("ros2_control") is None and len(written.findall("gazebo/sensor")) == 1
    assert [m.get("filename") for m in written.iter("mesh")] == [f"file://{tmp_path}/trunk.stl"]
    assert len(written.findall("link[@name='trunk']/collision/geometry/box")) == 1  # a stand-in


@pytest.mark.parametrize(("name", "interface"), [("quadruped", "effort"), ("biped", "position")])
def test_gazebos_controller_has_the_gains_that_balance_reckons_with(name, interface, tmp_path):
    inspect(name, gazebo=tmp_path)
    robot, additions = load_robot(name), ET.parse(tmp_path / "additions.xml")
    (controller,) = read_controllers(str(tmp_path / "controllers.yaml"), robot)
    assert controller.interface == interface and not controller.times_out
    gains = {"position": controller.p or robot.kp, "velocity": controller.d or robot.kd}
    for kind, values in gains.items():
        stated = [float(each.text) for each in additions.iter(f"{kind}_p_gain")]
        assert stated == pytest.approx(values, rel=1e-4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"through": "brige"}, "bridge, ros2_control"),
        ({"controller": "forward"}, "--through ros2_control"),
        ({}, "bridge.yaml exists"),
    ],
)
def test_a_refusal_writes_nothing(options, words, tmp_path):
    (tmp_path / "bridge.yaml").write_text("mine")
    with pytest.raises(InputError, match=words):
        inspect("quadruped", gazebo=tmp_path, **options)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_what_only_gazebo_refuses_is_mended(tmp_path):
    plain = load_robot("quadruped")
    leg, colour = plain.legs[0], "<material><ambient>255 0 0 1</ambient></material>"
    extra = f'<gazebo reference="{plain.base_link}"><visual>{colour}</visual></gazebo></robot>'
    text = plain.urdf.replace(f'"{leg.foot}"', f'"{leg.joints[0]}"').replace("</robot>", extra)
    (tmp_path / "odd.urdf").write_text(text)
    inspect(str(tmp_path / "odd.urdf"), as_json=True, gazebo=tmp_path / "sim")
    written = ET.parse(tmp_path / "sim" / "robot.urdf")
    assert written.find(".//ambient") is written.find(f"link[@name='{leg.joints[0]}']") is None
    assert load_robot(tmp_path / "sim" / "robot.yaml").joint_names == plain.joint_names


@pytest.mark.gazebo
def test_gazebo_holds_the_stance_and_has_each_topic_that_is_bridged(tmp_path):
    from support.own_gazebo import OwnGazebo

    robot = load_robot("spider")  # its straight legs are the first to shake
    inspect("spider", gazebo=tmp_path, controller="position")
    topics = {
        each["ros_topic_name"]: each
        for each in yaml.safe_load((tmp_path / "bridge.yaml").read_text())
    }
    with OwnGazebo(tmp_path, pace=1.0) as gazebo:
        file = tmp_path / "robot.urdf"
        gazebo.start_world(f"<include><uri>{file}</uri><pose>0 0 0.2 0 0 0</pose></include>")
        gazebo.until(lambda: "dynamic_pose" in gazebo.gz("topic", "--list"), "the world")
        gazebo.until(lambda: gazebo.truth()[0] > 1.5, "the robot to settle")
        joints = gazebo.echo(topics["joint_states"]["gz_topic_name"])["joint"]
        force = gazebo.echo(topics["imu/data"]["gz_topic_name"])["linearAcceleration"]
        for each in topics.values():
            assert each["gz_type_name"] in gazebo.gz("topic", "-i", "-t", each["gz_topic_name"])
    angles = {each["name"]: each["axis1"].get("position", 0.0) for each in joints}
    assert [angles[name] for name in robot.joint_names] == pytest.approx(robot.stance, abs=0.1)
    assert force["z"] == pytest.approx(9.8, abs=0.3)


@pytest.mark.gazebo
@pytest.mark.parametrize("through", ["bridge", "ros2_control"])
def test_the_written_commands_make_it_walk(through, tmp_path):
    from support.own_gazebo import OwnGazebo

    inspect("quadruped", gazebo=tmp_path, through=through)
    with OwnGazebo(tmp_path, pace=0.25) as gazebo:  # nothing waits for a busy machine
        gazebo.follow_readme()
        start = gazebo.truth()[1]
        gazebo.run(2.0, speed=0.35)
        gazebo.run(0.5)
        assert gazebo.truth()[1] - start == pytest.approx((0.7, 0, 0), abs=0.15)
        assert gazebo.states[-1].mode == "active"
