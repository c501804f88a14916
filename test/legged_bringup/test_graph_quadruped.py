"""The whole graph, seen only through its topics and services."""

import math
import shlex

import numpy as np
import pytest

from support.graph import Simulation

# isort: split
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Pose, PoseStamped, Twist, TwistStamped, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from legged_bringup.graph.gamepad import DRIVER
from legged_model import load_robot
from legged_model.files.packages import installed_program
from legged_msgs.msg import GaitPlan, JointCommand, Terrain
from legged_msgs.srv import Push, SetGait, SetTerrain
from legged_ros.conversions import se3_of, seconds_of, xyz_of
from legged_ros.node import LATCHED
from support.pad import WITH_A_PAD, hold

pytestmark = pytest.mark.ros


@pytest.fixture(scope="module")
def graph():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROS_PYTHON_CHECK_FIELDS", "1")  # Humble always checks a field's type
        simulation = Simulation("real_time_factor:=2", *WITH_A_PAD)  # an idle pad disturbs nothing
    with simulation:
        yield simulation


@pytest.fixture
def sim(graph):
    graph.call("set_gait", SetGait, gait="auto")
    graph.reset()
    with graph.own_subscriptions():
        yield graph


def test_follows_cmd_vel_and_stops_when_it_falls_silent(sim):
    odometry, start = sim.listen(Odometry, "odom"), sim.position
    sim.run(1.0, (0.5, 0, 0))
    assert sim.run(1.5, (0.5, 0, 0))[:2] == pytest.approx((0.5, 0), abs=0.08)
    assert odometry[-1].twist.twist.linear.x == pytest.approx(0.5, abs=0.2)
    sim.run(1.7)
    assert np.linalg.norm(sim.run(0.3)) < 0.05
    assert xyz_of(odometry[-1].pose.pose.position) == pytest.approx(sim.position, abs=0.06)
    first, last = (np.reshape(odometry[i].pose.covariance, (6, 6)).diagonal() for i in (0, -1))
    assert np.all(first > 0) and first[0] < last[0] < 0.2**2
    assert sim.position[0] - start[0] > 1.0
    assert sim.is_up


def test_the_printed_command_drives_it(sim):
    line = next(each for each in sim.graph.output.splitlines() if "--velocity" in each)
    start = sim.position
    driver = sim.start(*shlex.split(line), "--seconds", "1.5")
    driver.may_end = True
    sim.until(lambda: driver.has_ended)
    assert driver.popen.returncode == 0, driver.output
    assert sim.position[0] - start[0] > 0.2


def test_a_gamepad_drives_it_until_the_pad_is_lost(sim):
    velocities, start = sim.listen(Twist, "cmd_vel"), sim.position
    hold(sim, 0.5)
    hold(sim, 0.3, left_y=0.5)
    assert not velocities
    hold(sim, 1.5, "LB", left_y=0.5)
    assert sim.position[0] - start[0] > 0.3
    sim.until(lambda: velocities[-1] == Twist(), "the pad's own stop", patience=5)
    sim.run(0.5)
    assert 1 <= list(velocities).count(Twist()) <= 3


def test_recovers_from_a_push(sim):
    assert sim.call("push", Push, delta_v=Vector3(y=0.9)).success
    sim.run(2.5)
    assert max(truth.twist.twist.linear.y for truth in list(sim.truths)[-150:]) > 0.4
    assert sim.is_up and np.linalg.norm(sim.run(0.2)) < 0.15
    assert not sim.call("push", Push, delta_v=Vector3(x=math.nan)).success


def test_set_gait_changes_the_footfalls_and_lists_the_valid_gaits(sim):
    refusal = sim.call("set_gait", SetGait, gait="moonwalk")
    assert not refusal.success and "trot" in refusal.message
    assert sim.call("set_gait", SetGait, gait="trot").success
    sim.run(1.2)
    patterns = {tuple(state.contacts) for state in list(sim.states)[-40:]}
    assert {(True, False, False, True), (False, True, True, False)} <= patterns


def test_body_pose_and_parameters_act_at_once(sim):
    height, lower = sim.position[2], Pose()
    lower.position.z = -0.03
    for _ in range(5):  # it is read as best effort, so the first may be lost to discovery
        sim.publish("body_pose", lower)
        sim.run(0.1)
    sim.run(0.8)
    assert sim.position[2] == pytest.approx(height - 0.03, abs=0.012)
    sim.publish("body_pose", Pose())
    assert not sim.set_parameter("gait", "ride_height", 9.0).successful
    assert sim.set_parameter("gait", "ride_height", 0.8).successful
    sim.run(0.8)
    assert sim.set_parameter("gait", "ride_height", 1.0).successful
    assert sim.position[2] < height - 0.04


def test_what_is_not_finite_is_dropped_with_a_warning(sim):
    commands = sim.listen(JointCommand, "joint_command")
    twist, pose = TwistStamped(), Pose()
    twist.twist.linear.x, pose.position.z = math.nan, math.inf
    joint = JointState(name=[load_robot("quadruped").joint_names[0]], position=[math.nan])
    expected = ("on cmd_vel_stamped", "on body_pose", f"position of {joint.name[0]}")

    def warned():
        sim.publish("cmd_vel_stamped", twist)
        sim.publish("body_pose", pose)
        joint.header.stamp = sim.truths[-1].header.stamp
        sim.publish("joint_states", joint)
        sim.run(0.1)
        return all(words in sim.graph.output for words in expected)

    sim.until(warned)
    assert commands and sim.is_up
    assert all(np.isfinite([c.position, c.velocity, c.effort, c.kp]).all() for c in commands)


def test_an_emergency_stop_latches_until_reset_and_forgets_the_goal(sim):
    diagnostics = sim.listen(DiagnosticArray, "/diagnostics")
    plans, goal = sim.listen(GaitPlan, "gait/plan"), PoseStamped()
    goal.header.frame_id, goal.pose.position.x = "map", 3.0
    sim.until(lambda: sim.publish("goal_pose", goal) or (plans and plans[-1].status))
    assert sim.call("emergency_stop").success
    sim.until(lambda: diagnostics and "emergency" in diagnostics[-1].status[0].message)
    assert not sim.call("stand_up").success
    assert sim.call("reset").success
    sim.until(lambda: sim.states[-1].mode == "passive")
    sim.run(1.0)
    assert sim.call("stand_up").success
    sim.until(lambda: sim.states[-1].mode == "active")
    sim.run(0.7)
    assert np.linalg.norm(sim.run(0.5)) < 0.02 and plans[-1].gait == "stand"


def test_markers_are_complete_and_valid_for_rviz(sim):
    arrays = sim.listen(MarkerArray, "markers")
    sim.until(lambda: sim.run(0.5, (0.3, 0, 0))[0] > 0.1 and len(arrays) > 3)
    assert not any(" " in marker.text for array in arrays for marker in array.markers)
    assert len({tuple(marker.ns for marker in array.markers) for array in arrays}) == 1
    shown = {m.ns for array in arrays for m in array.markers if m.action == Marker.ADD}
    assert {"com", "zmp_trail", "capture_point", "footholds", "swing_paths", "status"} <= shown


def test_tf_places_every_link_and_puts_the_feet_on_the_ground(sim):
    robot = load_robot("quadruped")
    moving, fixed = sim.listen(TFMessage, "/tf"), sim.listen(TFMessage, "/tf_static", LATCHED)
    description, tree = sim.listen(String, "robot_description", LATCHED), {}

    def whole():
        tree.update({t.child_frame_id: t for m in (*fixed, *moving) for t in m.transforms})
        return description and len(tree) == robot.urdf.count("<link ") + 2  # odom, base_footprint

    def in_map(frame):
        each = tree[frame]
        pose = se3_of(each.transform.translation, each.transform.rotation)
        return pose if each.header.frame_id == "map" else in_map(each.header.frame_id) * pose

    sim.until(whole)
    assert description[-1].data == robot.urdf
    for leg in robot.legs:
        assert in_map(leg.foot).translation[2] == pytest.approx(leg.radius, abs=0.01)
    assert tree["base_footprint"].header.frame_id == robot.base_link
    under_base = [*in_map(robot.base_link).translation[:2], 0]
    assert in_map("base_footprint").translation == pytest.approx(under_base, abs=0.01)
    assert in_map("base_footprint").rotation[2, 2] == pytest.approx(1, abs=1e-3)


def test_walks_to_a_goal(sim):
    plans, goal = sim.listen(GaitPlan, "gait/plan"), PoseStamped()
    goal.header.frame_id, goal.pose.position.x = "map", 0.5
    sim.publish("goal_pose", goal)
    began = sim.time
    sim.until(lambda: (plans and "reached" in plans[-1].status) or sim.time > began + 10)
    assert sim.position[:2] == pytest.approx((0.5, 0), abs=0.15)


def test_a_goal_moves_nothing_while_cmd_vel_says_stand(sim):
    goal, start = PoseStamped(), sim.position
    goal.header.frame_id, goal.pose.position.x = "map", 3.0
    sim.run(0.3, (0, 0, 0))
    sim.publish("goal_pose", goal)
    sim.run(1.2, (0, 0, 0))
    sim.run(1.2)
    assert sim.position == pytest.approx(start, abs=0.03)


def test_set_terrain_publishes_it_and_time_runs_on(sim):
    terrains = sim.listen(Terrain, "terrain", LATCHED)
    ground = sim.listen(MarkerArray, "terrain_markers", LATCHED)
    assert "stairs" in sim.call("sim/set_terrain", SetTerrain, terrain="moon").message
    assert sim.call("sim/set_terrain", SetTerrain, terrain="stairs").success
    sim.until(lambda: terrains and terrains[-1].boxes and ground and ground[-1].markers[0].points)
    sim.until(lambda: len(ground) > 1 and ground[-1] == ground[-2], "it once more, for RViz")
    sim.run(0.5)
    times = [seconds_of(truth.header.stamp) for truth in sim.truths]
    assert sim.is_up and times == sorted(times)
    assert sim.call("sim/set_terrain", SetTerrain, terrain="flat").success


def test_ctrl_c_leaves_no_process(graph):
    nodes = graph.graph.popen.children(recursive=True)
    assert len(nodes) == 6 + bool(installed_program(*DRIVER))
    assert graph.graph.interrupt() == 0
    assert not any(node.is_running() for node in nodes)
    assert "Traceback" not in graph.graph.output
