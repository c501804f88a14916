"""Nav2 drives a robot that is told nothing of the terrain, so only the lidar keeps it off walls."""

import numpy as np
import pytest
import yaml
from PIL import Image

from support.graph import Simulation
from support.real_ros import launch, needs

# isort: split
from action_msgs.msg import GoalStatus, GoalStatusArray
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from legged_bringup.nav2.envelope import envelope
from legged_bringup.nav2.parameters import nav2_parameters
from legged_model import load_robot
from legged_model.terrain import Ground, Terrain
from legged_model.terrain.files import read_terrain
from legged_ros.conversions import se3_of
from legged_ros.node import LATCHED
from legged_ros.terrain_message import terrain_message

pytestmark = [pytest.mark.ros, pytest.mark.slow, needs("nav2_bt_navigator", "nav2_mppi_controller")]

GOAL = (3.0, 0.0)
ROOM = [  # with a wall between the start and the goal
    [1.5, -2.0, 1.5, 0.5],
    [-1.5, -2.0, 4.5, -2.0],
    [-1.5, 2.5, 4.5, 2.5],
    [-1.5, -2.0, -1.5, 2.5],
    [4.5, -2.0, 4.5, 2.5],
]


@pytest.fixture
def room(tmp_path):
    walls = [{"start": w[:2], "end": w[2:], "radius": 0.05, "height": 1.5} for w in ROOM]
    (path := tmp_path / "room.yaml").write_text(yaml.safe_dump({"version": 1, "walls": walls}))
    return path


def saved_map(room):
    """As Nav2's map saver would write it."""
    cell, corner = 0.05, [-2.0, -2.5]
    x, y = np.meshgrid(*(low + cell * (np.arange(140) + 0.5) for low in corner))
    distances = Ground(read_terrain(room, 1.0), 1.0).distance(np.dstack([x, y, 0 * x + 1]))
    Image.fromarray(np.uint8(254 * (distances[::-1] > 0))).save(room.with_name("map.pgm"))
    facts = {"image": "map.pgm", "resolution": cell, "origin": [*corner, 0.0], "negate": 0}
    (path := room.with_name("map.yaml")).write_text(
        yaml.safe_dump(facts | {"occupied_thresh": 0.65, "free_thresh": 0.25})
    )
    return path


def walks_round_the_wall(sim, robot, room, frame="map"):
    blank = terrain_message(Terrain(), frame)
    sim.node.create_publisher(type(blank), "terrain", LATCHED).publish(blank)
    reports = sim.listen(GoalStatusArray, "navigate_to_pose/_action/status", LATCHED)
    sim.until(lambda: "Managed nodes are active" in sim.graph.output, "Nav2 to start")
    goal = PoseStamped()
    goal.header.frame_id, goal.pose.orientation.w = frame, 1.0
    goal.pose.position.x, goal.pose.position.y = GOAL
    sim.publish("goal_pose", goal)

    def outcome():
        statuses = [each.status for report in reports for each in report.status_list]
        return max(statuses, default=0) >= GoalStatus.STATUS_SUCCEEDED and statuses[-1]

    assert sim.until(outcome, "the goal", 400) == GoalStatus.STATUS_SUCCEEDED, sim.graph.output
    sim.run(2.0)
    assert sim.is_up and np.linalg.norm(sim.run(1.0)) < 0.02
    assert np.linalg.norm(sim.position[:2] - GOAL) < 0.8 * robot.leg_length
    poses = [se3_of(each.pose.pose.position, each.pose.pose.orientation) for each in sim.truths]
    corners = np.pad(envelope(robot).footprint, ((0, 0), (0, 1)))
    swept = np.array([corners @ pose.rotation.T + pose.translation for pose in poses])
    assert Ground(read_terrain(room, 1.0), 1.0).distance(swept).min() > 0
    assert sim.graph.interrupt() == 0


@needs("nav2_amcl", "nav2_map_server")
def test_nav2_knows_every_parameter_and_amcl_finds_the_way_in_a_saved_map(room):
    robot = load_robot("quadruped")
    with Simulation("nav2:=true", f"terrain:={room}", f"nav2_map:={saved_map(room)}") as sim:
        sim.until(lambda: "Managed nodes are active" in sim.graph.output, "Nav2 to start")
        for node, values in nav2_parameters(robot).items():
            for name, ours in values.items():  # one that a node has not declared has no value
                answer = sim.call(f"{node}/get_parameters", GetParameters, names=[name])
                theirs = [parameter_value_to_python(each) for each in answer.values]
                expected = f"/{ours}" if name.endswith(".topic") else ours
                follows_map = node.startswith("global") and name in ("plugins", "rolling_window")
                assert theirs == [expected] or follows_map, f"{node}: {name}"
        walks_round_the_wall(sim, robot, room)


def test_a_biped_with_prefixed_frames_and_stamped_velocities(room):
    arguments = ("robot:=biped", "nav2:=true", "cmd_vel_stamped:=true", f"terrain:={room}")
    with Simulation(*arguments, namespace="bob") as sim:
        walks_round_the_wall(sim, load_robot("biped"), room, "bob/map")


@needs("ros2launch")
def test_the_launch_file_with_tf_in_a_namespace(room):
    arguments = ("robot:=spider", "tf:=namespaced", "viewer:=none", f"terrain:={room}")
    with Simulation(*arguments, namespace="webb", command=launch("nav2.launch.py")) as sim:
        walks_round_the_wall(sim, load_robot("spider"), room)
