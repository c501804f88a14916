"""The graph as data: arguments, parameter files and refusals. No node is started."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from legged_bringup import cli
from legged_bringup.graph import build_graph, parse_arguments
from legged_bringup.graph.discovery import RANGE, discovery_environment
from legged_bringup.graph.processes import command_line
from legged_bringup.graph.viewers import drawable_urdf
from legged_bringup.inspection.ros2_control import controllers_text
from legged_model import load_robot
from legged_model.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "legged_bringup" / "params" / "example.yaml"


@pytest.fixture
def build(tmp_path):
    def nodes(**texts):
        graph = build_graph(parse_arguments({"viewer": "none", **texts}), tmp_path)
        return graph, {node.name: node for node in graph.nodes}

    return nodes


@pytest.mark.parametrize(
    ("word", "hint"),
    [
        ("robot:=horse", "quadruped, biped, spider"),
        ("gait:=moonwalk", "trot"),
        ("terrain:=moon", "stairs"),
        ("sim:=bullet", "mujoco"),
        ("robbot:=biped", "robot"),
        ("biped", "NAME:=VALUE"),
        ("seed:=1.5", "whole number"),
        ("friction:=nan", "finite"),
        ("port:=70000", "65535"),
        ("odom_tf:=maybe", "true, false"),
        ("namespace:=2 fast", "ROS name"),
        ("nodes:=gait,brain", "balance"),
        ("params_file:=absent.yaml", "absent.yaml"),
    ],
)
def test_a_bad_argument_gets_one_message_and_status_2(word, hint, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["legged", "up", "viewer:=none", word])
    with pytest.raises(SystemExit) as ending:
        cli.main()
    message = capsys.readouterr().err
    assert ending.value.code == 2
    assert hint in message and message.count("\n") == 1


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"mapper": "elevation", "sim": "none"}, "simulates no mapper"),
        ({"drift": "0.1", "sim": "none"}, "no drift"),
        ({"drift": "0.1", "localiser": "false"}, "localiser, which is off"),
        ({"mapper": "elevation", "sim": "gazebo", "world": "any.sdf"}, "not a world file"),
    ],
)
def test_a_mapper_or_a_drift_that_cannot_be_simulated_is_refused(build, texts, cause):
    with pytest.raises(InputError, match=cause):
        build(**texts)


def test_hardware_is_not_called_simulated_and_outlives_its_display(build):
    graph, nodes = build(sim="none")
    assert "simulator" not in nodes
    assert not nodes["gait"].parameters.get("simulated")
    assert not nodes["balance"].parameters["use_sim_time"]
    assert graph.is_vital(nodes["balance"]) and not graph.is_vital(nodes["markers"])


@pytest.mark.parametrize(("kind", "servos"), [("forward", True), ("effort", False)])
def test_gait_is_told_when_the_controllers_take_positions(build, tmp_path, kind, servos):
    path = tmp_path / "controllers.yaml"
    path.write_text(controllers_text(load_robot("quadruped"), kind, False))
    _, nodes = build(sim="none", controllers=str(path))
    assert nodes["gait"].parameters.get("servos", False) == servos


def test_named_conditions_give_way_to_any_value_that_is_stated():
    built = parse_arguments({"conditions": "as_built", "backlash": "0"})
    assert (built.backlash, built.self_collision, built.actuation) == (0, True, "impedance")
    for servos in ({"conditions": "hobby"}, {"servo": "mx64"}):
        assert parse_arguments(servos).actuation == "position"


def test_watching_needs_no_gait_and_adds_no_tf(build):
    _, nodes = build(sim="none", actuation="none", odom_tf="False", robot_state_publisher="false")
    assert set(nodes) == {"balance", "markers"}
    assert nodes["balance"].parameters["odom_tf"] is False


def test_the_classic_failures_reach_their_nodes(build):
    _, nodes = build(payload="0.5", friction="0.3", delay="0.02", stabilizer="false")
    assert nodes["simulator"].parameters.items() >= {("payload", 0.5), ("friction", 0.3)}
    assert nodes["balance"].parameters["stabilizer"] is False
    assert "payload" not in nodes["balance"].parameters


def test_arguments_win_over_the_file_and_the_file_over_defaults(build, tmp_path):
    path = tmp_path / "mine.yaml"
    text = "/**:\n  ros__parameters: {gait: crawl, max_froude: 1, speed: 5e-1}\n"
    path.write_text(text + "giat: {ros__parameters: {speed: 2}}", "utf-8-sig", newline="\r\n")
    graph, nodes = build(sim="none", gait="trot", params_file=str(path))
    chosen = nodes["gait"].parameters
    assert (chosen["gait"], chosen["speed"], repr(chosen["max_froude"])) == ("trot", 0.5, "1.0")
    assert any("giat" in note for note in graph.notes)
    assert build(params_file=str(EXAMPLE))[1]["gait"].parameters["step_height"] == 1.2


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("gait: {ros__parameters: {step_hieght: 1.0}}", "step_height"),
        ("/**: {ros__parameters: {step_hieght: 1.0}}", "step_height"),
        ("gait: {ros__parameters: {ride_height: 7}}", "must be from"),
        ("gait: {ros__parameters: {gait: moonwalk}}", "trot"),
        ("gait: {speed: 1.0}", "ros__parameters"),
        ("gait: [", "line"),
    ],
)
def test_a_bad_parameter_file_is_refused(build, tmp_path, text, hint):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=hint):
        build(params_file=str(tmp_path / "bad.yaml"))


def test_text_stays_text_in_a_nodes_parameter_file(build):
    graph, nodes = build(namespace="y")
    words = command_line(graph, nodes["robot_state_publisher"])
    written = yaml.safe_load(Path(words[words.index("--params-file") + 1]).read_text())
    assert written["/**"]["ros__parameters"] == nodes["robot_state_publisher"].parameters
    assert "__ns:=/y" in words


def test_rviz_gets_this_robots_frames(build, tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    with pytest.raises(InputError, match="viewer:=web"):
        build(viewer="rviz")
    (tmp_path / "lib" / "rviz2").mkdir(parents=True)
    (tmp_path / "lib" / "rviz2" / "rviz2").touch()
    config = Path(build(viewer="rviz", namespace="rex")[1]["rviz"].command[-1]).read_text()
    assert "Fixed Frame: rex/odom" in config and "TF Prefix: rex" in config


def test_rviz_draws_collision_shapes_in_the_place_of_meshes_that_are_absent(tmp_path):
    tree = ElementTree.fromstring(load_robot("quadruped").urdf)
    (tmp_path / "there.stl").touch()
    links = tree.findall("link[collision][visual]")
    for link, name in zip(links, ("package://lost/gone.stl", "there.stl")):
        for geometry in link.findall("visual/geometry"):
            geometry[:] = [ElementTree.Element("mesh", filename=name)]
    ElementTree.ElementTree(tree).write(tmp_path / "robot.urdf")
    drawn = ElementTree.fromstring(drawable_urdf(load_robot(tmp_path / "robot.urdf")))
    assert {mesh.get("filename") for mesh in drawn.iter("mesh")} == {f"file://{tmp_path}/there.stl"}
    assert len(drawn.findall("link[visual]")) == len(tree.findall("link[visual]"))


def test_rviz_draws_sticks_for_a_robot_with_no_shapes(tmp_path):
    tree = ElementTree.fromstring(load_robot("quadruped").urdf)
    for link in tree.findall("link"):
        link[:] = link.findall("inertial")
    ElementTree.ElementTree(tree).write(tmp_path / "robot.urdf")
    drawn = ElementTree.fromstring(drawable_urdf(load_robot(tmp_path / "robot.urdf")))
    assert len(drawn.findall("link/visual/geometry/cylinder")) >= 12


@pytest.mark.parametrize(
    ("release", "namespace", "flags"),
    [
        ("humble", "", {"--all", "--use-sim-time"}),
        ("jazzy", "", {"--all-topics", "--disable-keyboard-controls", "--use-sim-time"}),
        ("kilted", "rex", {"--all-topics", "--disable-keyboard-controls"}),
    ],
)
def test_the_recorder_gets_its_releases_flags(
    release, namespace, flags, build, tmp_path, monkeypatch
):
    (share := tmp_path / "share" / "rosbag2_storage_mcap").mkdir(parents=True)
    (share / "package.xml").write_text("<package><version>1.0.0</version></package>")
    (tmp_path / "ros2bag.py").touch()
    (tmp_path / "ros2").touch(0o755)
    monkeypatch.syspath_prepend(tmp_path)
    for name, value in {
        "PATH": tmp_path,
        "AMENT_PREFIX_PATH": tmp_path,
        "ROS_DISTRO": release,
    }.items():
        monkeypatch.setenv(name, str(value))
    command = build(record=str(tmp_path / "bag"), namespace=namespace)[1]["recorder"].command
    assert set(command[3 : command.index("--storage")]) == flags


def test_humble_is_kept_on_this_host_by_its_own_variable(monkeypatch):
    monkeypatch.delenv(RANGE)
    monkeypatch.setenv("ROS_DISTRO", "humble")
    assert discovery_environment("auto", simulated=True)["ROS_LOCALHOST_ONLY"] == "1"
    assert discovery_environment("subnet", simulated=True)["ROS_LOCALHOST_ONLY"] == "0"
    assert "ROS_LOCALHOST_ONLY" not in discovery_environment("auto", simulated=False)


def test_a_simulation_stays_on_this_host_unless_told(monkeypatch):
    monkeypatch.delenv(RANGE)
    assert discovery_environment("auto", simulated=True) == {RANGE: "LOCALHOST"}
    assert RANGE not in discovery_environment("auto", simulated=False)
    assert discovery_environment("subnet", simulated=True)[RANGE] == "SUBNET"
    monkeypatch.setenv(RANGE, "SUBNET")
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    assert discovery_environment("auto", simulated=True) == {RANGE: "LOCALHOST"}
