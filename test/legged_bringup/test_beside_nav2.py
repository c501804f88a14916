"""The graph beside other people's navigator, localiser and IMU driver."""

from xml.etree import ElementTree

import pytest

from support.graph import Probe, Simulation

# isort: split
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TwistStamped
from sensor_msgs.msg import Imu, JointState
from tf2_msgs.msg import TFMessage

from legged_model import load_robot
from legged_msgs.msg import BalanceState
from legged_ros.conversions import se3_of

pytestmark = [pytest.mark.ros, pytest.mark.slow]


def test_a_robot_keeps_nav2s_conventions_and_leaves_it_the_goals_and_the_map():
    arguments = ("tf:=namespaced", "goals:=false", "localiser:=false", "real_time_factor:=2")
    with Simulation(*arguments, "sim:=kinematic", "viewer:=web", "port:=0", namespace="rex") as sim:
        sim.until(lambda: sim.node.count_publishers("/rex/cmd_vel"), "the cockpit's Twist")
        transforms, command = sim.listen(TFMessage, "tf"), TwistStamped()
        command.twist.linear.x = 0.4  # Kilted's Nav2 sends this type, and nobody has said so
        publisher = sim.node.create_publisher(TwistStamped, "cmd_vel", 1)
        sim.until(lambda: publisher.publish(command) or sim.run(0.2)[0] > 0.3, "it to walk", 60)
        pairs = {(t.header.frame_id, t.child_frame_id) for m in transforms for t in m.transforms}
        assert {("odom", "base_link"), ("base_link", "base_footprint")} <= pairs
        assert not any("map" in parent or "/" in child for parent, child in pairs)
        topics = {name for name, _ in sim.node.get_topic_names_and_types()}
        assert {n for n in topics if not n.startswith("/rex/")} <= {"/rosout", "/parameter_events"}
        assert "/rex/tf_static" in topics and not sim.node.count_subscribers("/rex/goal_pose")


@pytest.mark.parametrize(("frame", "up"), [("rex/camera", -9.81), ("bno055", 9.81)])
def test_an_imu_is_read_in_its_own_frame_or_else_with_a_warning(frame, up, tmp_path):
    robot = load_robot("quadruped")
    ends = f'<parent link="{robot.base_link}"/><child link="camera"/><origin rpy="3.14159 0 0"/>'
    tree = ElementTree.fromstring(robot.urdf)
    tree.append(ElementTree.Element("link", name="camera"))
    tree.append(ElementTree.fromstring(f'<joint name="mount" type="fixed">{ends}</joint>'))
    ElementTree.ElementTree(tree).write(path := tmp_path / "robot.urdf")
    imu, joints = Imu(), JointState(name=robot.joint_names, position=robot.stance.tolist())
    imu.header.frame_id, imu.linear_acceleration.z = frame, up
    with Probe() as probe:
        probe.up(f"robot:={path}", "sim:=none", "actuation:=none", "nodes:=balance")
        states = probe.listen(BalanceState, "balance/state")
        diagnostics = probe.listen(DiagnosticArray, "/diagnostics")

        def has_settled():
            imu.header.stamp = joints.header.stamp = probe.node.get_clock().now().to_msg()
            probe.publish("imu/data", imu)
            probe.publish("joint_states", joints)
            return len(states) > 100

        probe.until(has_settled)
        pose = se3_of(states[-1].body_pose.position, states[-1].body_pose.orientation)
        assert pose.rotation[2, 2] == pytest.approx(1, abs=0.01)
        said = " ".join(status.message for each in diagnostics for status in each.status)
        assert (f"{frame!r} is not in the URDF" in said) == (frame == "bno055")
