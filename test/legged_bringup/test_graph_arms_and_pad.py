"""Joint targets, an external joint and the gamepad's buttons, through DDS."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from support.graph import Probe, Simulation

# isort: split
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Twist, TwistStamped
from sensor_msgs.msg import JointState, Joy
from trajectory_msgs.msg import JointTrajectory

from legged_bringup.ros.example_driver import WATCHDOG_TICKS, MotorDriver
from legged_msgs.msg import GaitPlan, JointCommand
from support.arms import ARMS, with_arms
from support.pad import WITH_A_PAD, hold, reading

pytestmark = [pytest.mark.ros, pytest.mark.slow]
OURS, THEIRS = ARMS


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("robot")
    with_arms("quadruped", folder, joints={THEIRS: {"external": True}}, stance={THEIRS: 1.0})
    with Simulation(f"robot:={folder / 'robot.yaml'}", *WITH_A_PAD) as simulation:
        yield simulation


@pytest.fixture
def sim(graph):
    graph.reset()
    with graph.own_subscriptions():
        yield graph


def angle(states, name):
    return states[-1].position[states[-1].name.index(name)]


def test_a_target_moves_an_arm_until_it_is_given_back_and_bad_ones_are_dropped_aloud(sim):
    states = sim.listen(JointState, "joint_states")
    sim.publish("joint_targets", JointState(name=[OURS], position=[1.2]))
    for names, positions, cause in (
        ([OURS, "tail"], [0.0, 0.0], "unknown joint 'tail'"),
        ([OURS], [math.nan], "must be finite"),
        ([OURS], [0.0, 0.0], "2 positions for 1 names"),
        ([THEIRS], [0.0], "is external"),
    ):
        bad = JointState(name=names, position=positions)
        while cause not in sim.graph.output:
            sim.publish("joint_targets", bad)
            sim.run(0.3)
            assert sim.time < 60
    assert angle(states, OURS) == pytest.approx(1.2, abs=0.03)
    sim.publish("joint_targets", JointState(name=[OURS]))
    sim.run(1.5)
    assert angle(states, OURS) == pytest.approx(0.0, abs=0.03)


def test_no_command_has_an_external_joint_and_the_simulator_holds_it(sim):
    states, commands = (
        sim.listen(JointState, "joint_states"),
        sim.listen(JointCommand, "joint_command"),
    )
    points = [sim.listen(JointTrajectory, f"{node}joint_trajectory") for node in ("", "gait/")]
    sim.until(lambda: states and commands and all(points))
    sim.run(1.0, (0.4, 0, 0))
    assert sim.run(1.0, (0.4, 0, 0))[0] > 0.3
    assert angle(states, THEIRS) == pytest.approx(1.0, abs=0.1)
    names = [name for name in states[-1].name if name != THEIRS]
    assert list(commands[-1].name) == names and len(commands[-1].kp) == len(names)
    for each in points:
        assert list(each[-1].joint_names) == names
        assert len(each[-1].points[0].positions) == len(names)


def test_the_example_driver_obeys_a_command_that_lacks_a_joint_and_damps_that_one():
    written, zeros = [], np.zeros(2)
    motors = SimpleNamespace(names=[THEIRS, OURS], imu_link="imu", damping=np.array([0.3, 0.4]))
    motors.read = lambda: (zeros, zeros, np.zeros(3), np.zeros(3))
    motors.write = lambda *rows: written.append(np.array(rows).T.tolist())
    fields = dict(zip(("position", "velocity", "effort", "kp", "kd"), np.c_[1.0:6.0].tolist()))
    with Probe() as probe:
        driver = MotorDriver(probe.node, motors)

        def obeys():
            probe.publish("joint_command", JointCommand(name=[OURS], **fields))
            driver.tick(Time(sec=1))
            return written[-1] == [[0, 0, 0, 0, 0.3], [1, 2, 3, 4, 5]]

        probe.until(obeys, patience=10)
        for _ in range(WATCHDOG_TICKS + 1):
            driver.tick(Time(sec=1))
    assert written[-1] == [[0, 0, 0, 0, 0.3], [0, 0, 0, 0, 0.4]]


def test_the_pad_stops_resets_stands_and_lies(sim):
    def after(seconds, *held):
        hold(sim, 0.2, *held)
        hold(sim, seconds)
        return sim.states[-1].mode

    hold(sim, 0.3)
    assert after(1.0, "B") == "stopped"
    assert after(0.1, "BACK") == "stopped"
    assert after(0.1, "LB", "BACK") == "passive"
    sim.run(1.6)  # the pad is gone, and comes back with the buttons down
    assert after(0.1, "LB", "Y") == "passive"
    assert after(3.5, "LB", "Y") == "active"
    assert after(0.1, "LB", "A") == "lying_down"


def test_the_pad_poses_the_body_and_chooses_a_gait_while_it_is_held(sim):
    plans, height = sim.listen(GaitPlan, "gait/plan"), sim.position[2]
    hold(sim, 0.3)
    hold(sim, 0.2, "LB", "RB")
    hold(sim, 1.2, "LB", "RB", right_y=-1)
    assert sim.position[2] < height - 0.04
    hold(sim, 1.2)
    assert sim.position[2] == pytest.approx(height, abs=0.015)
    hold(sim, 0.8, "LB", "X")
    assert plans[-1].gait == "trot"
    hold(sim, 2.5)
    assert plans[-1].gait == "stand"


def test_nan_from_the_pad_stops_the_walk_aloud(sim):
    velocities = sim.listen(Twist, "cmd_vel")
    hold(sim, 0.3)
    hold(sim, 1.0, "LB", left_y=0.4, right_x=0.5)
    assert velocities[-1].linear.x > 0 and velocities[-1].angular.z > 0
    sim.publish("joy", Joy(**reading("LB", left_y=math.nan)))
    hold(sim, 2.5, "LB", left_y=0.4)
    assert velocities[-1] == Twist() and np.linalg.norm(sim.run(0.3)) < 0.05
    assert "the pad does not drive" in sim.graph.output


def test_the_pad_and_the_cockpit_both_take_up_nav2s_type():
    with Simulation(*WITH_A_PAD, "sim:=kinematic", "viewer:=web", "port:=0") as sim:
        sim.until(lambda: sim.node.count_publishers("cmd_vel") == 2, "both to publish Twist")
        command, publisher = TwistStamped(), sim.node.create_publisher(TwistStamped, "cmd_vel", 1)
        command.twist.linear.x = 0.4
        sim.until(lambda: publisher.publish(command) or sim.run(0.2)[0] > 0.3, "it to walk", 30)
        hold(sim, 1.5)
        hold(sim, 1.5, "LB", left_y=-0.5)
        assert sim.run(0.1)[0] < -0.1
