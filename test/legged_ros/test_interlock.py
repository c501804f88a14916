"""A simulation beside a real robot's driver, in either order of starting."""

import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

import rclpy
from builtin_interfaces.msg import Time
from rclpy.publisher import Publisher
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from legged_balance import signals
from legged_balance.ros.commands import Commands
from legged_balance.ros.settings import BalanceOptions
from legged_model import InputError, load_robot
from legged_msgs.msg import GaitPlan, JointCommand
from legged_ros.interlock import COMMANDS, SIMULATED_FRAME, Interlock
from legged_ros.node import BaseNode, client_node
from legged_setup.interpreter import python_module
from support.graph import Probe, Simulation
from support.hardware import Hardware

pytestmark = pytest.mark.ros
NODES = "nodes:=simulator,gait,balance"
OUTPUTS = {
    "joint_command": JointCommand,
    "joint_trajectory": JointTrajectory,
    "gait/plan": GaitPlan,
    "gait/joint_trajectory": JointTrajectory,
    "joint_states": JointState,
}
SERVO_TOPICS = ("joint_trajectory", "gait/joint_trajectory")


def start_driver(probe):
    """It listens first, and is slow to offer its IMU. Gives what it hears, and that publisher."""
    heard = [probe.listen(kind, topic) for topic, kind in OUTPUTS.items()]
    time.sleep(0.1)
    return heard, probe.node.create_publisher(Imu, "imu/data", 1)


def report_on_the_wall_clock(node, publisher):
    def report():
        publisher.publish(publisher.msg_type(header=Header(stamp=node.get_clock().now().to_msg())))

    node.create_timer(0.02, report)


def assert_refused(probe, process, sign):
    process.may_end = True
    probe.until(lambda: process.has_ended, "its end")
    assert process.popen.returncode == 2 and "Traceback" not in process.output
    assert sign in process.output and "ROS_DOMAIN_ID" in process.output


def test_at_the_start_one_silent_sensor_is_a_sign(monkeypatch):
    with Probe() as probe:
        monkeypatch.setenv("ROS_DOMAIN_ID", probe.environment["ROS_DOMAIN_ID"])
        with client_node(lambda: BaseNode("driver")) as node:
            interlock = Interlock(node, COMMANDS, enabled=True)
            assert not interlock.is_clear()
            interlock.start()
            assert interlock.is_clear()
            node.create_publisher(Imu, "imu/data", 1)  # its own, which it need not discover
            with pytest.raises(InputError, match="driver publishes /imu/data"):
                Interlock(node, COMMANDS, enabled=True).start()


def test_a_driver_that_comes_between_the_two_messages_of_a_tick_hears_neither(monkeypatch):
    with Probe() as probe:
        monkeypatch.setenv("ROS_DOMAIN_ID", probe.environment["ROS_DOMAIN_ID"])
        with client_node(lambda: BaseNode("balance")) as node:
            node.robot, sent = load_robot("quadruped"), []
            options = BalanceOptions(simulated=True, interlock=True)
            commands = Commands(node, options, Interlock(node, COMMANDS, enabled=True))

            def send_and_meet_a_driver(publisher, _):
                sent.append(publisher.topic_name)
                node.create_subscription(JointTrajectory, "joint_trajectory", lambda _: None, 1)

            monkeypatch.setattr(Publisher, "publish", send_and_meet_a_driver)
            commands.send(signals.JointCommand(*[node.robot.stance] * 5), Time(), passive=False)
            assert sent == ["/joint_command"]


def test_no_node_runs_beside_a_driver():
    with Probe() as probe:
        heard, imu = start_driver(probe)
        report_on_the_wall_clock(probe.node, imu)  # discovery can take longer than a node's start
        nodes = ("sim.ros.simulator_node", "gait.ros.gait_node", "balance.ros.balance_node")
        simulated = ("--ros-args", "-p", "simulated:=true", "-p", "interlock:=true")
        for process in [probe.start(*python_module(f"legged_{n}"), *simulated) for n in nodes]:
            process.may_end = True
        for process in probe.processes:
            assert_refused(probe, process, "publishes /imu/data")
            assert process.output.count("\n") == 1
        *commands, readings = heard  # a driver that is found in mid-write hears that one reading
        assert not any(commands) and len(readings) <= 1


def test_nodes_that_are_only_told_they_are_simulated_drive_another_s_simulator():
    with Hardware("quadruped") as robot:
        words = ("--ros-args", "-p", "simulated:=true", "-p", "use_sim_time:=true")
        for name in ("gait", "balance"):
            robot.start(*python_module(f"legged_{name}.ros.{name}_node"), *words)
        robot.until(lambda: robot.mode)
        robot.run(1.0)
        robot.stand_up()


@pytest.mark.parametrize("sign", ["`balance` node", "controller manager"])
def test_the_rest_of_a_real_graph_is_a_sign_too(sign):
    with Probe() as probe:
        name = "balance" if "balance" in sign else "controller_manager"
        node = rclpy.create_node(name, context=probe.node.context)
        node.create_publisher(JointCommand, "joint_command", 1)
        words = ("--ros-args", "-p", "sim:=kinematic")
        simulator = probe.start(*python_module("legged_sim.ros.simulator_node"), *words)
        assert_refused(probe, simulator, sign)
        node.destroy_node()


def test_listeners_and_other_namespaces_are_welcome_and_a_late_driver_is_not_driven():
    with Simulation(NODES, "lockstep:=false", namespace="sim") as sim:
        sim.node.create_publisher(JointState, "/joint_states", 1)
        with sim.own_subscriptions():
            commands = [
                sim.listen(OUTPUTS[each], each) for each in ("joint_command", *SERVO_TOPICS)
            ]
            sim.until(lambda: all(commands), "commands")
        assert sim.is_up and {each[-1].header.frame_id for each in commands} == {SIMULATED_FRAME}
        sim.run(0.2)
        heard, _ = start_driver(sim)
        sim.node.create_publisher(JointState, "joint_states", 1)
        assert_refused(sim, sim.graph, "publishes /sim/joint_states")
        counts = dict(zip(OUTPUTS, map(len, heard)))
        assert not any(counts[each] for each in SERVO_TOPICS)
        assert max(counts.values()) <= 1  # on a topic that is in use, one may be on its way


def test_a_late_driver_with_no_imu_is_known_by_its_clock():
    with Simulation(NODES) as sim:
        heard = sim.listen(JointTrajectory, "joint_trajectory")
        report_on_the_wall_clock(sim.node, sim.node.create_publisher(JointState, "joint_states", 1))
        assert_refused(sim, sim.graph, "publishes /joint_states")
        assert not heard
