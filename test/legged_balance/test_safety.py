"""The supervisor and each fault, in physics, with no ROS."""

import math
from dataclasses import replace

import numpy as np
import pytest

from legged_balance import Controller, Sensors
from legged_balance.mpc import solver
from legged_bench.trials.robots import named_robot
from support.rig import TICK, Rig


@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_it_stops_walking_lies_down_and_gets_up_smoothly(name):
    rig = Rig(name, speed=0.3)
    rig.run(1)
    assert rig.controller.lie_down()[0]
    lying = rig.run(6)
    assert rig.controller.mode == "passive"
    assert lying.com[2] < 0.85 * rig.robot.com_height
    assert rig.controller.stand_up()[0]
    speeds = [np.linalg.norm(rig.run(0.05).com_velocity) for _ in range(70)]
    assert max(speeds) < 0.3 * rig.robot.speed_scale
    assert rig.controller.mode == "active"
    assert rig.run(0.5).com[2] == pytest.approx(rig.robot.com_height, rel=0.05)


def test_a_passive_robot_moves_only_when_asked():
    rig = Rig(given={"start": "passive"})
    rig.controller.set_velocity(1, 0, 0)
    rig.run(1)
    assert rig.is_damping() and rig.controller.plan.gait == "stand"


def test_the_emergency_stop_latches_until_reset():
    rig = Rig(speed=0.3)
    rig.run(1)
    rig.controller.emergency_stop()
    rig.run(0.05)
    assert rig.is_damping() and "emergency stop" in rig.says("error")
    assert not rig.controller.stand_up()[0]
    rig.run(1)
    assert rig.is_damping()
    assert rig.controller.reset()[0] and rig.controller.mode == "passive"


@pytest.mark.parametrize(
    "fault",
    [
        {"angular_velocity": None, "linear_acceleration": None},
        {"linear_acceleration": [0, math.nan, 9.81]},
        {"joint_positions": np.zeros(11)},
        {"joint_positions": np.full(12, 1e30), "joint_velocities": "fast"},
    ],
)
def test_a_bad_sensor_is_ridden_out_briefly_and_stops_the_robot_within_100_ms(fault):
    rig = Rig(speed=0.3)
    rig.run(0.6)
    rig.run(0.02, lambda sensors: replace(sensors, **fault))
    assert not rig.run(0.4).fallen and rig.controller.mode == "active"
    rig.run(0.1, lambda sensors: replace(sensors, **fault))
    assert rig.is_damping() and "stale" in rig.says("error")


@pytest.mark.parametrize("jump", [-100.0, 1e6])
def test_it_walks_on_when_the_clock_jumps(jump):
    rig = Rig(speed=0.4)
    rig.run(1.1)
    truth = rig.run(1.5, lambda sensors: replace(sensors, time=sensors.time + jump))
    assert not truth.fallen and truth.com_velocity[0] == pytest.approx(0.4, abs=0.12)


def test_it_walks_with_jitter_a_slow_imu_and_no_joint_velocities():
    random, rig = np.random.default_rng(0), Rig(speed=0.4)

    def degrade(sensors):
        silent = {"angular_velocity": None, "linear_acceleration": None}
        stamp = sensors.time + random.uniform(-3e-4, 3e-4) - 0.01 * (random.random() < 0.02)
        slow = silent if round(sensors.time / TICK) % 2 else {}
        return replace(sensors, time=stamp, joint_velocities=None, **slow)

    truth = rig.run(4, degrade)
    assert not truth.fallen and truth.com[0] > 1.2


@pytest.mark.parametrize("name", ["quadruped", "biped"])
def test_it_comes_to_a_stand_when_the_plan_is_lost_and_goes_on_when_it_is_back(name):
    rig = Rig(name, speed=0.7)
    rig.run(2.1)
    truth = rig.run(4, step=rig.balancer.step)
    assert not truth.fallen and truth.contacts.all()
    assert np.linalg.norm(truth.com_velocity) < 0.05
    assert "plan is lost" in rig.says("error")
    assert rig.run(3).com[0] > truth.com[0] + 0.5
    assert not rig.says("error")


def test_a_fall_is_a_damped_stop():
    rig = Rig("biped")
    rig.run(0.2)
    rig.simulator.push((0, 6, 0))
    for _ in range(400):
        rig.simulator.advance(command := rig.controller.step(rig.simulator.sense()))
    assert rig.controller.mode == "stopped" and not command.kp.any()
    assert rig.controller.balance.strategy == "fallen"


def test_a_joint_past_its_limits_is_a_damped_stop():
    rig = Rig()
    rig.run(0.2)
    beyond = np.r_[rig.robot.limits.upper[0] + 0.5, rig.robot.stance[1:]]
    for _ in range(25):
        sensors = replace(rig.simulator.sense(), joint_positions=beyond)
        rig.simulator.advance(command := rig.controller.step(sensors))
    assert f"{rig.robot.joint_names[0]} is past its limits" in rig.says("error")
    assert not command.kp.any()


def test_a_robot_in_the_air_stops_stepping_and_holds_its_stance():
    rig = Rig(drop_height=10.0)
    rig.controller.set_gait("trot")
    for _ in range(300):
        rig.simulator.advance(rig.controller.step(rig.simulator.sense()))
    assert "lifted" in rig.says("warning") and not rig.controller.balance.may_step
    assert rig.simulator.truth().joint_positions == pytest.approx(rig.robot.stance, abs=0.05)


def test_a_failed_qp_gives_a_safe_command_and_a_diagnostic(monkeypatch):
    rig = Rig()
    rig.run(0.3)
    monkeypatch.setattr(solver, "solve_qp", lambda *problem: None)
    assert not rig.run(0.3).fallen
    assert "MPC failed" in rig.says("warning")


def test_the_delay_of_commands_is_measured():
    rig = Rig(speed=0.3, delay=0.02)
    rig.run(2)
    assert "24 ms" in rig.says("ok")


def test_with_no_sensors_it_walks_open_loop_and_says_so():
    rig = Rig(speed=0.15, actuation="position")
    truth = rig.run(4, lambda sensors: Sensors(sensors.time))
    assert not truth.fallen and truth.com[0] > 0.3
    assert "no joint feedback and no IMU: running open loop" in rig.says("warning")


def test_bad_arguments_list_the_valid_ones():
    with pytest.raises(ValueError, match="impedance, position"):
        Controller(named_robot("biped"), "torque")
    with pytest.raises(ValueError, match="active, passive"):
        Controller(named_robot("biped"), start="asleep")
    with pytest.raises(ValueError, match="load_robot"):
        Controller("biped")
