"""What Nav2 is told of a robot, and how it is started. Nav2 itself runs in test/real_ros."""

import json
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin
import pytest
from scipy.spatial import ConvexHull

from legged_balance import Controller
from legged_bringup import cli
from legged_bringup.graph import build_graph, nav2, parse_arguments
from legged_bringup.graph.processes import command_line
from legged_bringup.nav2.envelope import envelope
from legged_bringup.nav2.parameters import TILT, nav2_parameters
from legged_model import InputError, load_robot
from legged_model.description.outline import outline
from legged_model.files.yaml_file import read_ros_parameters
from legged_model.kinematics.forward import link_pose, posed
from legged_model.numerics.rotations import yaw_of, yaw_rotation
from legged_sim import make_simulator

MAKERS = Path(__file__).parents[3] / "shared" / "makers"
LOCAL, GLOBAL = "local_costmap/local_costmap", "global_costmap/global_costmap"


@pytest.fixture
def build(tmp_path, monkeypatch):
    """With empty files where Nav2's programs would be. Gives the graph and Nav2's parameters."""
    for name, package in (nav2.LOCALISATION | nav2.NAVIGATION | nav2.MANAGER).items():
        (tmp_path / "lib" / package).mkdir(parents=True)
        (tmp_path / "lib" / package / name).touch()
    for package in nav2.PLUGINS:
        (tmp_path / "share" / package).mkdir(parents=True)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def built(**texts):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        graph = build_graph(parse_arguments({"viewer": "none", "nav2": "true", **texts}), folder)
        return graph, read(folder / "nav2_params.yaml")

    return built


def read(path):
    nodes = {}
    for node, name, value in read_ros_parameters(path):
        nodes.setdefault(node, {})[name] = value
    return nodes


def legged(monkeypatch, *words):
    monkeypatch.setattr(sys, "argv", ["legged", *map(str, words)])
    try:
        cli.main()
    except SystemExit as ending:
        return ending.code
    return 0


def with_root(tmp_path, link, xyz, yaw):
    """The quadruped, hung from a new root link."""
    robot = load_robot("quadruped")
    tree = ElementTree.fromstring(robot.urdf)
    ends = f'<parent link="{link}"/><child link="{robot.base_link}"/>'
    origin = f'<origin xyz="{xyz}" rpy="0 0 {yaw}"/>'
    tree.append(ElementTree.Element("link", name=link))
    tree.append(ElementTree.fromstring(f'<joint name="hang" type="fixed">{ends}{origin}</joint>'))
    ElementTree.ElementTree(tree).write(path := tmp_path / f"{link}.urdf")
    return load_robot(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["quadruped", "biped", "spider", "go2/go2.urdf", "g1/g1_29dof.urdf", "h1/h1.urdf"]
)
def test_at_the_limits_a_robot_keeps_up_keeps_level_and_keeps_within_its_footprint(name):
    if "/" in name and not (name := MAKERS / name).exists():
        pytest.skip("../shared/makers is absent")
    robot = load_robot(name)
    limits, simulator, controller = (
        envelope(robot),
        make_simulator("mujoco", robot),
        Controller(robot),
    )
    sides, (forward, left, turn) = ConvexHull(limits.footprint).equations, limits.fastest
    beyond, tilts, speeds = [], [], []
    for command in ((forward, 0, 0), (0, 0, turn), (0, left, 0), (-limits.backward, 0, 0)):
        controller.set_velocity(*command)
        velocities = []
        for tick in range(750):
            simulator.advance(controller.step(simulator.sense()))
            if tick % 10 == 0:
                truth = simulator.truth()
                level = yaw_rotation(yaw_of(truth.body_rotation)).T
                place = level @ (truth.body_position - truth.base_position)
                data = posed(
                    robot, truth.joint_positions, pin.SE3(level @ truth.body_rotation, place)
                )
                hull = outline((each, link_pose(robot, data, each.link)) for each in robot.shapes)
                beyond.append(
                    np.max(hull.points[:, :2] @ sides[:, :2].T + sides[:, 2] + hull.radii[:, None])
                )
                tilts.append(np.arccos(min(truth.body_rotation[2, 2], 1.0)))
                velocities.append([*(level @ truth.com_velocity)[:2], truth.angular_velocity[2]])
        speeds.append(np.mean(velocities[35:], axis=0))
    assert -0.15 * robot.leg_length < max(beyond) < 0 and max(tilts) < TILT
    reached = speeds[0][0], speeds[2][1], speeds[1][2]
    assert reached == pytest.approx(limits.fastest, rel=0.25, abs=0.03)


def test_the_footprint_faces_the_way_of_walking_and_lies_about_the_root(tmp_path):
    plain = envelope(load_robot("quadruped")).footprint
    behind = envelope(with_root(tmp_path, "tail", "0.3 0 0", 0.0)).footprint
    assert behind == pytest.approx(plain + np.array([0.3, 0]), abs=1e-3)
    turned = envelope(with_root(tmp_path, "side", "0 0 0", np.pi / 2)).footprint
    assert np.ptp(turned, axis=0) == pytest.approx(np.ptp(plain, axis=0), abs=1e-3)


def test_a_urdfs_own_base_footprint_must_face_forward(tmp_path):
    assert envelope(with_root(tmp_path, "base_footprint", "0 0 0.3", 0.0))
    with pytest.raises(InputError, match="x forward"):
        envelope(with_root(tmp_path, "base_footprint", "0 0 0.3", np.pi / 2))


def test_a_settings_files_limits_reach_nav2(tmp_path):
    text = "description: quadruped\ngait: {max_forward_speed: 0.05, max_sideways_speed: 0.001}\n"
    (path := tmp_path / "slow.yaml").write_text(f"version: 1\n{text}")
    nodes = nav2_parameters(load_robot(path))
    controller = nodes["controller_server"]
    assert nodes["velocity_smoother"]["max_velocity"][:2] == [0.05, 0.0]
    assert controller["FollowPath.motion_model"] == "DiffDrive"
    period, step = 1 / controller["controller_frequency"], controller["FollowPath.model_dt"]
    assert period == pytest.approx(step, abs=1e-6)  # MPPI refuses a longer period
    sight = controller["FollowPath.vx_max"] * step * controller["FollowPath.time_steps"]
    radius = np.linalg.norm(json.loads(nodes[LOCAL]["footprint"]), axis=1).max()
    assert 2 * radius < sight < nodes[LOCAL]["width"] / 2 - radius


def test_nav2_gets_the_goals_and_a_lidar_and_amcl_gets_the_map(build):
    nodes = {node.name: node.parameters for node in build()[0].nodes}
    assert nodes["gait"]["goals"] is False and nodes["simulator"]["lidar"] is True
    assert "amcl" not in nodes and "localiser" not in nodes["simulator"]
    Path("floor.yaml").touch()
    graph, parameters = build(nav2_map="floor.yaml")
    assert graph.nodes[0].parameters["localiser"] is False and not graph.notes
    assert parameters["lifecycle_manager"]["node_names"][:2] == ["map_server", "amcl"]
    assert parameters[GLOBAL]["plugins"][0] == "static_layer"


def test_a_real_robot_is_told_what_it_must_bring_and_outlives_nav2(build):
    graph, _ = build(sim="none", odom_tf="false")
    assert all(word in " ".join(graph.notes) for word in ("scan", "map to odom", "base_footprint"))
    assert not graph.is_vital(graph.nodes[-1]) and graph.nodes[-1].name == "lifecycle_manager"


@pytest.mark.parametrize(("tf", "prefix"), [("prefixed", "rex/"), ("namespaced", "")])
def test_a_namespace_reaches_the_costmaps(build, tf, prefix):
    graph, parameters = build(namespace="rex", tf=tf, cmd_vel_topic="drive")
    costmap = parameters[f"rex/{LOCAL}"]
    assert costmap["obstacle_layer.scan.topic"] == "/rex/scan"
    assert costmap["global_frame"] == f"{prefix}odom"
    words = command_line(graph, next(n for n in graph.nodes if n.name == "velocity_smoother"))
    rules = dict(word.split(":=") for word in reversed(words) if ":=" in word)  # the first counts
    assert (rules["/clock"], rules["cmd_vel_smoothed"]) == ("/rex/clock", "drive")
    assert rules["cmd_vel"] == "cmd_vel_nav"


def test_the_written_file_changes_nothing_until_it_is_edited(build, monkeypatch):
    assert legged(monkeypatch, "inspect", "biped", "--nav2", "mine.yaml") in (0, None)
    assert legged(monkeypatch, "inspect", "biped", "--nav2", "mine.yaml") == 2  # it may be edited
    assert read(Path("mine.yaml")) == nav2_parameters(load_robot("biped"))
    plain = build(robot="biped")[1]
    assert build(robot="biped", nav2_params="mine.yaml")[1] == plain
    edits = "{max_velocity: [1, 0, 1e-1], scale_velocities: true}"
    Path("mine.yaml").write_text(f"velocity_smoother: {{ros__parameters: {edits}}}")
    edited = build(robot="biped", nav2_params="mine.yaml")[1]
    assert repr(edited["velocity_smoother"]["max_velocity"]) == "[1.0, 0.0, 0.1]"
    assert edited["velocity_smoother"]["scale_velocities"] and edited[LOCAL] == plain[LOCAL]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("controler_server: {ros__parameters: {a: 1}}", "controller_server"),
        ("vx_max: 1", "ros__parameters"),
        ("controller_server: {ros__parameters: {FollowPath: {vx_max: fast}}}", "a number"),
        ("controller_server: {ros__parameters: {FollowPath: 1}}", "a group"),
        ("velocity_smoother: {ros__parameters: {max_velocity: 1}}", "a list"),
        ("local_costmap: {local_costmap: {ros__parameters: {width: 2.5}}}", "whole number"),
        ("amcl: {ros__parameters: {alpha1: }}", "empty"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(build, text, hint):
    Path("mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.yaml: .*{hint}"):
        build(nav2_params="mine.yaml")


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("lidar:=true sim:=none", "lidar's driver"),
        ("lidar:=true sim:=gazebo world:=room.sdf", "not a world file"),
        ("nav2:=true", "navigation2"),
        ("nav2:=true goals:=true", "goal_pose"),
        ("nav2:=true actuation:=none", "only watches"),
        ("nav2:=true nav2_map:=absent.yaml", "absent.yaml"),
        ("nav2:=true nav2_map:=floor.yaml localiser:=true", "AMCL"),
        ("nav2:=true nav2_params:=absent.yaml", "absent.yaml"),
        ("nav2_map:=floor.yaml", "nav2:=true"),
    ],
)
def test_what_cannot_be_given_gets_one_message_and_status_2(words, hint, monkeypatch, capsys):
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)
    assert legged(monkeypatch, "up", "viewer:=none", *words.split()) == 2
    message = capsys.readouterr().err
    assert hint in message and message.count("\n") == 1
