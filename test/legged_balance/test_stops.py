"""A stop always holds, and what follows it is no surprise. In physics, with no ROS."""

from dataclasses import replace

import numpy as np
import pytest

from legged_balance import Controller, Sensors
from legged_balance.settings import BalanceSettings
from legged_bench.trials.robots import named_robot
from legged_model.arrays import GRAVITY
from legged_model.terrain import Terrain
from support.rig import TICK, Rig


@pytest.mark.parametrize("stamp", ["the same", -5.0, float("nan"), None])
@pytest.mark.parametrize("name", ["quadruped", "biped"])
def test_a_stop_acts_on_the_next_step_whatever_its_stamp(name, stamp):
    rig = Rig(name, speed=0.4)
    rig.run(1)
    rig.controller.step(sensors := rig.simulator.sense())
    assert rig.controller.step(sensors).efforts.any()
    assert rig.controller.emergency_stop()[0]
    rig.command = rig.controller.step(sensors if stamp == "the same" else Sensors(stamp))
    assert rig.is_damping() and not rig.command.velocities.any()


@pytest.mark.parametrize("actuation", ["impedance", "position"])
def test_a_stamp_that_stays_frozen_is_a_stale_sensor(actuation):
    rig = Rig(speed=0.4, actuation=actuation)
    frozen = rig.run(1).time
    rig.run(0.02, lambda sensors: replace(sensors, time=frozen))
    frozen = rig.run(0.5).time
    assert rig.controller.mode == "active"
    rig.run(0.1, lambda sensors: replace(sensors, time=frozen))
    assert rig.controller.mode == "stopped" and "stamp has not advanced" in rig.says("error")
    assert not rig.command.efforts.any()


@pytest.mark.parametrize("ending", ["emergency_stop", "lie_down", "a stale sensor"])
@pytest.mark.parametrize("order", ["goal", "velocity"])
def test_it_stands_up_with_no_old_order(order, ending):
    rig = Rig("spider", speed=0.2 * (order == "velocity"))
    if order == "goal":
        rig.controller.generator.set_goal(3.0, 0.0)
    assert rig.run(1.5).com[0] > 0.1
    if ending == "a stale sensor":
        rig.run(0.2, lambda sensors: Sensors(sensors.time))
    else:
        getattr(rig.controller, ending)()
    rig.run(3.5)
    assert rig.controller.reset()[0] and rig.controller.stand_up()[0]
    stood = rig.run(3)
    assert rig.controller.mode == "active"
    assert rig.run(1.5).com == pytest.approx(stood.com, abs=0.01)
    assert rig.controller.plan.gait == "stand" and not len(rig.controller.generator.route)


@pytest.mark.parametrize("moved", ["while stopped", "after the reset"])
@pytest.mark.parametrize("name", ["quadruped", "biped", "spider"])
def test_servos_that_were_moved_by_hand_rise_from_where_they_are(name, moved):
    robot = named_robot(name)
    controller, times = Controller(robot, "position"), iter(np.arange(1e4) * TICK)
    level = GRAVITY * robot.T_body_imu.rotation[2]

    def hold(joints, ticks):
        readings = (Sensors(next(times), joints, None, np.zeros(3), level) for _ in range(ticks))
        return np.array([controller.step(each).positions for each in readings])

    bent = robot.stance + 0.6 * np.sign(robot.stance)
    bent = np.clip(bent, robot.limits.lower + 0.05, robot.limits.upper - 0.05)
    hold(robot.stance, 10)
    controller.emergency_stop()
    hold(bent if moved == "while stopped" else robot.stance, 30)
    controller.reset()
    hold(bent, 3)
    assert controller.stand_up()[0]
    rise = hold(bent, 100)
    assert rise[0] == pytest.approx(bent, abs=0.01)
    assert np.abs(np.diff(rise, axis=0)).max() < 0.02 < np.abs(rise[-1] - bent).max()


@pytest.mark.parametrize("mapped", [False, True])
@pytest.mark.parametrize(
    ("name", "actuation", "stabilizer"),
    [
        ("quadruped", "impedance", True),
        ("quadruped", "position", False),
        ("spider", "position", True),
    ],
)
def test_a_body_pose_does_not_jump_when_gait_dies(name, actuation, stabilizer, mapped):
    rig = Rig(name, actuation=actuation)
    rig.balancer.settings = BalanceSettings(stabilizer=stabilizer)
    if mapped:
        rig.controller.generator.set_terrain(Terrain("flat"))
    rig.controller.set_body_pose((0.03, 0.0, -0.06), (0.15, 0.2, 0.2))
    posed = rig.run(2.5)
    assert np.abs(posed.joint_positions - rig.robot.stance).max() > 0.3
    rig.largest_jump = 0.0
    turns = [
        np.linalg.norm(rig.run(0.02, step=rig.balancer.step).angular_velocity) for _ in range(99)
    ]
    assert "plan is lost" in rig.says("error") and not rig.simulator.truth().fallen
    assert rig.largest_jump < 0.02 and max(turns) < 1.0
    turns = [np.linalg.norm(rig.run(0.02).angular_velocity) for _ in range(99)]
    assert not rig.says("error")
    assert rig.largest_jump < 0.02 and max(turns) < 1.0, "when it comes back"


@pytest.mark.parametrize("requests", [["reset"], ["reset", "stand_up"]])
def test_a_stop_acts_even_if_it_is_reset_before_the_next_step(requests):
    rig = Rig(speed=0.4)
    rig.run(1)
    rig.controller.step(sensors := rig.simulator.sense())
    for name in ("emergency_stop", *requests):
        assert getattr(rig.controller, name)()[0]
    rig.command = rig.controller.step(sensors)
    assert rig.is_damping()
    assert not rig.controller.step(sensors).efforts.any()


def test_a_stop_does_not_move_servos_that_are_at_rest():
    robot = named_robot("spider")
    controller = Controller(robot, "position", start="passive")
    controller.emergency_stop()
    assert controller.step(Sensors(0.0)) is None
    controller.step(Sensors(TICK, robot.stance))
    controller.reset()
    moved = np.clip(robot.stance + 0.4, robot.limits.lower + 0.1, robot.limits.upper - 0.1)
    for tick in range(2, 12):
        controller.step(Sensors(tick * TICK, moved))
    controller.emergency_stop()
    assert controller.step(Sensors(12 * TICK, moved)).positions == pytest.approx(moved)


def test_a_change_of_mind_in_mid_stride_keeps_it_balanced():
    rig = Rig("biped", speed=0.5)
    rig.run(1.5)
    rig.controller.lie_down()
    rig.run(0.02)
    assert rig.controller.stand_up()[0] and rig.controller.mode == "active"
    assert not rig.run(2).fallen


def test_lying_down_on_the_way_up_forgets_the_goal():
    controller = Controller(named_robot("spider"), "position", start="passive")
    controller.generator.set_velocity(0.3, 0, 0)
    for name in ("stand_up", "lie_down", "stand_up"):
        assert getattr(controller, name)()[0]
    for tick in range(500):
        controller.step(Sensors(tick * TICK))
    assert (controller.mode, controller.plan.gait) == ("active", "stand")


def test_a_squatting_biped_that_is_knocked_over_lets_go():
    rig = Rig("biped")
    rig.run(0.3)
    rig.controller.lie_down()
    rig.run(3.2)
    rig.simulator.push((1.5, 0, 0))
    rig.run(2)
    assert rig.controller.mode == "stopped" and rig.is_damping()


def test_a_repeated_answer_is_not_the_one_that_the_caller_wrote_to():
    rig = Rig()
    rig.run(0.1)
    rig.controller.step(sensors := rig.simulator.sense()).positions[:] = 99.0
    assert rig.controller.step(sensors).positions == pytest.approx(rig.robot.stance, abs=0.05)
