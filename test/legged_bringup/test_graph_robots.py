"""The other robots and the other ways to run, through topics and services."""

import time

import numpy as np
import psutil
import pytest

from support.graph import Probe, Simulation

# isort: split
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from legged_model import load_robot
from legged_msgs.msg import BalanceState

pytestmark = pytest.mark.ros
CONTROL = "nodes:=simulator,gait,balance"


def test_the_biped_walks_and_a_stalled_node_only_slows_it():
    with Simulation("robot:=biped", CONTROL, "real_time_factor:=2") as sim:
        sim.run(1.5, (0.4, 0, 0))
        for name in ("gait_node", "balance_node"):
            node, before, until = sim.graph.child(name), sim.time, time.monotonic() + 0.7
            node.suspend()
            try:
                sim.until(lambda until=until: time.monotonic() > until)
            finally:
                node.resume()
            assert sim.time - before < 0.3
        assert sim.run(1.5, (0.4, 0, 0))[0] == pytest.approx(0.4, rel=0.25)
        assert sim.is_up

        # Even a launcher that is killed takes its nodes with it.
        nodes, sim.graph.may_end = sim.graph.popen.children(), True
        sim.graph.popen.kill()
        sim.until(lambda: not any(map(_is_alive, nodes)))


@pytest.mark.slow
def test_the_quadruped_walks_on_after_its_computer_stalls_and_the_world_does_not():
    with Simulation(CONTROL, "lockstep:=false", "real_time_factor:=0.25") as sim:
        sim.run(1.0, (0.4, 0, 0))
        nodes = [sim.graph.child(name) for name in ("gait_node", "balance_node")]
        try:
            for node in nodes:
                node.suspend()
            sim.run(0.2)
        finally:
            for node in nodes:
                node.resume()
        sim.run(2.0, (0.4, 0, 0))
        assert sim.run(1.0, (0.4, 0, 0))[0] == pytest.approx(0.4, rel=0.25) and sim.is_up


def test_the_spider_walks_in_a_namespace_that_moves_every_name():
    arguments = ("robot:=spider", "imu_topic:=sensors/imu", "real_time_factor:=2")
    with Simulation(*arguments, namespace="webb") as sim:
        transforms = sim.listen(TFMessage, "/tf")
        sim.run(1.0, (0.25, 0, 0))
        assert sim.run(1.0, (0.25, 0, 0))[0] == pytest.approx(0.25, rel=0.25)
        assert sim.is_up
        sim.until(lambda: any(len(message.transforms) > 1 for message in transforms))
        frames = {
            frame
            for message in transforms
            for each in message.transforms
            for frame in (each.header.frame_id, each.child_frame_id)
        }
        assert {"webb/map", "webb/odom"} < frames
        assert all(frame.startswith("webb/") for frame in frames)
        topics = {name for name, _ in sim.node.get_topic_names_and_types()}
        shared = {"/tf", "/tf_static", "/diagnostics", "/rosout", "/parameter_events"}
        assert {name for name in topics if not name.startswith("/webb/")} <= shared
        assert "/webb/sensors/imu" in topics and "/webb/imu/data" not in topics


def test_playback_walks_and_a_node_that_dies_stops_the_rest():
    with Simulation("sim:=kinematic", CONTROL, "real_time_factor:=3") as sim:
        sim.run(1.2, (0.3, 0, 0))
        assert sim.run(1.0, (0.3, 0, 0))[0] == pytest.approx(0.3, rel=0.2)
        nodes, sim.graph.may_end = sim.graph.popen.children(), True
        sim.graph.child("gait_node").kill()
        assert sim.graph.popen.wait(60) == 1
        assert "gait ended by signal 9" in sim.graph.output
        assert not any(map(_is_alive, nodes))


def test_servos_with_no_sensors_run_open_loop_and_lie_down_on_ctrl_c():
    robot = load_robot("quadruped")
    with Probe() as probe:
        graph = probe.up("sim:=none", "actuation:=position", "robot_state_publisher:=false")
        states = probe.listen(BalanceState, "balance/state")
        servos = probe.listen(JointTrajectory, "joint_trajectory")
        joints = probe.listen(JointState, "joint_states")
        diagnostics = probe.listen(DiagnosticArray, "/diagnostics")
        probe.until(lambda: states and diagnostics and len(diagnostics[-1].status) > 1)
        assert states[-1].mode == "passive" and not servos
        assert any("open loop" in status.message for status in diagnostics[-1].status)

        graph.child("markers_node").kill()
        probe.until(lambda: "the rest go on" in graph.output)
        assert probe.call("stand_up").success
        probe.until(lambda: states[-1].mode == "active" and servos and joints)
        assert tuple(servos[-1].joint_names) == robot.joint_names
        assert np.array(joints[-1].position) == pytest.approx(robot.stance, abs=0.1)

        graph.may_end = True
        graph.popen.terminate()
        probe.until(lambda: graph.has_ended)
        assert graph.popen.returncode == 0
        assert "lying_down" in {state.mode for state in states}
        assert np.abs(servos[-1].points[0].positions - robot.stance).max() > 0.3


def _is_alive(process):
    try:
        return process.is_running() and process.status() != "zombie"
    except psutil.NoSuchProcess:
        return False
