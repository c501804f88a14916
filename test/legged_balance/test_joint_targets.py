"""Arms are the user's, or another controller's, and the balance allows for them."""

import dataclasses
import math

import numpy as np
import pytest

from legged_balance import Controller, JointCommand
from legged_balance.modes.follower import ACCELERATION, Follower
from legged_balance.mpc import model
from legged_balance.mpc.solver import Mpc
from legged_balance.output.ros2_control.configuration import read_controllers
from legged_bench.figures import Unavailable
from legged_bench.sections import arms
from legged_bringup.inspection.ros2_control import controllers_text
from legged_model import InputError
from support.arms import ARMS, with_arms
from support.rig import TICK, Rig

LEFT, RIGHT = ARMS
FORWARD = dict.fromkeys(ARMS, math.pi / 2)
EXTERNAL = {name: {"external": True} for name in ARMS}
ACTUATIONS = ["impedance", pytest.param("position", marks=pytest.mark.slow)]


@pytest.fixture(scope="module")
def biped(tmp_path_factory):
    return with_arms("biped", tmp_path_factory.mktemp("biped"))


def columns(robot):
    return [robot.joint_names.index(name) for name in ARMS]


def trace(rig, seconds, step=None):
    """The arms' commanded and true positions, each with a row a tick."""
    rows = []
    for _ in range(round(seconds / TICK)):
        truth = rig.run(TICK, step=step)
        rows.append((rig.command.positions, truth.joint_positions))
    return np.array(rows)[:, :, columns(rig.robot)].transpose(1, 0, 2)


def ahead_of_feet(truth):
    return truth.com[0] - truth.feet[:, 0].mean()


@pytest.mark.parametrize("tick", [0.001, 0.004, 0.02])
def test_any_targets_are_followed_within_the_limits_and_without_overshoot(biped, tick):
    follower, random, joint = Follower(biped), np.random.default_rng(0), columns(biped)[0]
    targets, positions = biped.stance.copy(), [biped.stance[joint]] * 2
    for seconds in (*random.uniform(0.02, 0.8, 12), 2.5):
        targets[joint] = random.uniform(-3, 4) if seconds < 1 else 1.0
        for _ in range(round(seconds / tick)):
            follower.advance(targets, 3.0, tick)
            positions.append(follower.motion[0, joint])
    assert -1 < min(positions) < -0.5 and 2 < max(positions) < 2.5
    assert 2.9 < np.abs(np.diff(positions)).max() / tick <= 3.0 + 1e-6
    assert np.abs(np.diff(positions, 2)).max() / tick**2 <= ACCELERATION + 1e-6
    assert positions[-1] == pytest.approx(1.0, abs=1e-3)
    targets[joint] = 2.0
    for _ in range(round(1.5 / tick)):
        follower.advance(targets, 3.0, tick)
        assert follower.motion[0, joint] <= 2.0 + 1e-9


def test_a_bad_target_names_its_cause_and_none_of_its_fellows_is_taken(biped):
    rig, knee = Rig(biped), biped.legs[0].joints[3]
    causes = [
        ({"tail": 1.0}, f"unknown joint 'tail'; valid: {LEFT}, {RIGHT}"),
        ({knee: 1.0}, f"{knee} is in the left leg"),
        ({RIGHT: math.nan}, f"{RIGHT} must be finite"),
        ({RIGHT: -math.inf}, f"{RIGHT} must be finite"),
        *(({RIGHT: value}, f"{RIGHT} must be a number") for value in ("1", None, True, [1.0], 1j)),
    ]
    for targets, cause in causes:
        with pytest.raises(InputError, match=cause):
            rig.controller.set_joint_targets({LEFT: 1.0} | targets)
    with pytest.raises(InputError, match="a mapping"):
        rig.controller.set_joint_targets([LEFT, 1.0])
    with pytest.raises(InputError, match="a list of names"):
        rig.controller.release_joints(LEFT)
    assert np.abs(trace(rig, 0.3)[0]).max() < 0.02
    rig.controller.set_joint_targets({LEFT: 10**400, RIGHT: np.float32(-5)})
    assert trace(rig, 1.6)[1][-1] == pytest.approx((2.5, -1.0), abs=0.03)


def test_a_shoulder_leaves_its_swing_for_a_target_and_takes_it_up_again(biped):
    rig = Rig(biped, 0.6)
    before = trace(rig, 2.0)[0]
    rig.controller.set_joint_targets({LEFT: 1.2})
    led, true = trace(rig, 2.2)
    rig.controller.release_joints([LEFT])
    after = trace(rig, 3.2)[0]
    assert np.ptp(led[-250:, 0]) < 1e-3 and np.ptp(led[-250:, 1]) > 0.15
    assert true[-250:, 0] == pytest.approx(1.2, abs=0.04)
    assert np.ptp(after[-250:, 0]) > 0.15 and abs(after[-250:, 0].mean()) < 0.1
    speeds = np.diff(np.vstack((before[-1:], led, after))[:, 0]) / TICK
    assert np.abs(speeds[:550]).max() <= 4.0 and np.abs(speeds).max() < 6.0
    assert not rig.simulator.truth().fallen


def test_the_mpc_counts_on_no_swing_from_a_shoulder_that_is_led(biped, monkeypatch):
    solved, solve = [], Mpc._solve
    monkeypatch.setattr(Mpc, "_solve", lambda *a: solved.append(a[1].per_foot) or solve(*a))
    rig = Rig(biped)
    rig.controller.set_joint_targets(dict.fromkeys(ARMS, 0.0))
    rig.run(0.1)
    assert solved[-1] != pytest.approx(model.mpc_model(biped).per_foot, abs=1e-3)
    monkeypatch.setattr(model, "arm_swing", lambda robot: np.zeros((len(robot.stance), 2)))
    assert solved[-1] == pytest.approx(model.mpc_model(biped).per_foot)


def test_the_hips_keep_their_height_and_the_feet_their_places_as_the_arms_rise(biped):
    rig = Rig(biped)
    start = rig.run(1.0)
    rig.controller.set_joint_targets(dict.fromkeys(ARMS, 2.4))
    end = rig.run(2.5)
    assert end.com[2] - start.com[2] > 0.05 * biped.leg_length
    assert end.body_position[2] == pytest.approx(start.body_position[2], abs=0.01)
    assert end.feet == pytest.approx(start.feet, abs=0.003)


def test_a_stop_forgets_targets_and_a_passive_robot_keeps_them_for_later(tmp_path):
    rig = Rig(with_arms("quadruped", tmp_path), actuation="position")
    controller = rig.controller
    controller.set_joint_targets(FORWARD)
    rig.run(0.3)
    controller.emergency_stop()
    controller.set_joint_targets({LEFT: 2.0})
    held = trace(rig, 0.3)[0]
    controller.reset()
    controller.set_joint_targets({RIGHT: -0.5})
    held = np.vstack((held, trace(rig, 0.3)[0]))
    assert 0.2 < held[0, 0] < 1.2 and not np.ptp(held, axis=0).any()
    assert controller.stand_up()[0]
    told, true = trace(rig, 2.5)
    assert controller.mode == "active" and true[-1] == pytest.approx((0, -0.5), abs=0.03)
    assert told.max() < held.max() + 0.03 and np.abs(np.diff(told, axis=0)).max() < 0.04


@pytest.mark.slow
def test_a_fault_forgets_targets_too(tmp_path):
    rig = Rig(with_arms("quadruped", tmp_path), actuation="position")
    rig.controller.set_joint_targets(FORWARD)
    rig.run(0.6)
    rig.run(0.1, lambda sensors: dataclasses.replace(sensors, angular_velocity=None))
    assert rig.controller.mode == "stopped"
    rig.run(0.1)
    assert rig.controller.reset()[0] and rig.controller.stand_up()[0]
    assert trace(rig, 2.3)[1][-1] == pytest.approx(0, abs=0.03)


@pytest.mark.parametrize("actuation", ACTUATIONS)
def test_a_biped_squats_and_rises_with_its_arms_held_out(biped, actuation):
    rig = Rig(biped, actuation=actuation)
    rig.controller.set_joint_targets(FORWARD)
    rig.run(2.0)
    rig.controller.lie_down()
    down = trace(rig, 2.5)[1]
    assert rig.controller.mode == "passive" and abs(ahead_of_feet(rig.run(TICK))) < 0.02
    rig.controller.stand_up()
    up = trace(rig, 2.0)[1]
    assert np.vstack((down, up)) == pytest.approx(math.pi / 2, abs=0.08)
    assert rig.controller.mode == "active" and not rig.simulator.truth().fallen


@pytest.mark.slow
def test_a_waving_arm_is_braked_before_the_robot_rests(biped):
    rig = Rig(biped)

    def waving(sensors):
        rig.controller.set_joint_targets({LEFT: 0.6 + 0.6 * math.sin(5 * sensors.time)})
        return rig.controller.step(sensors)

    rig.run(0.5, step=waving)
    rig.controller.lie_down()
    told = trace(rig, 3.0, waving)[0][:, 0]
    assert rig.controller.mode == "passive" and np.ptp(told[:200]) > 0.5 > 1e-9 > np.ptp(told[-50:])
    assert np.abs(np.diff(told, 2)).max() / TICK**2 < 1.1 * ACCELERATION


@pytest.mark.parametrize("feedback", [True, False])
def test_hobby_servos_move_the_trunk_against_the_arms(tmp_path, feedback):
    robot = with_arms("quadruped", tmp_path, gait={"servo_mode": "kinematic"})
    rig = Rig(robot, actuation="position", joint_feedback=feedback)
    start = rig.run(0.8)
    rig.controller.set_joint_targets(FORWARD)
    end = rig.run(1.5)
    assert end.joint_positions[columns(robot)] == pytest.approx(math.pi / 2, abs=0.05)
    assert start.body_position[0] - end.body_position[0] > 0.03 * robot.leg_length
    assert ahead_of_feet(end) == pytest.approx(ahead_of_feet(start), abs=0.01 * robot.leg_length)


def test_an_external_joint_is_not_a_legs_and_takes_no_target_or_controller(biped, tmp_path):
    knee = biped.legs[0].joints[3]
    for name in (knee, "*"):
        with pytest.raises(InputError, match=f"external: the legs need .*{knee}"):
            with_arms("biped", tmp_path, joints={name: {"external": True}})
    robot = with_arms("biped", tmp_path, joints=EXTERNAL | {RIGHT: {"external": False}})
    assert (robot.external, biped.external) == ((LEFT,), ())
    with pytest.raises(InputError, match=f"{LEFT} is external"):
        Controller(robot).set_joint_targets({LEFT: 1.0})
    file = tmp_path / "control.yaml"
    file.write_text(controllers_text(robot, "position", False))
    assert set(read_controllers(file, robot)[0].joints) == set(robot.joint_names) - {LEFT}
    file.write_text(controllers_text(biped, "position", False))
    with pytest.raises(InputError, match=f"has the external joint {LEFT}"):
        read_controllers(file, robot)


@pytest.mark.parametrize("actuation", ACTUATIONS)
def test_a_biped_walks_and_squats_while_another_controller_moves_its_arms(tmp_path, actuation):
    robot = with_arms("biped", tmp_path, joints=EXTERNAL)
    rig, theirs = Rig(robot, 0.3, actuation), columns(robot)

    def with_the_other(sensors):
        rows = np.array(tuple(vars(rig.controller.step(sensors)).values()))
        assert not rows[1:, theirs].any()
        rows[0, theirs] = 0.8 - 0.8 * math.cos(1.5 * sensors.time)
        rows[3:, theirs] = [[robot.kp[0]], [robot.kd[0]]]
        return JointCommand(*rows)

    assert rig.run(2.1, step=with_the_other).joint_positions[theirs].min() > 1.5
    rig.controller.set_velocity(0, 0, 0)
    rig.controller.lie_down()
    rig.run(4.5, step=with_the_other)
    assert rig.controller.mode == "passive"
    for _ in range(8):
        assert abs(ahead_of_feet(rig.run(0.25, step=with_the_other))) < 0.025


def test_the_simulator_holds_an_external_joint_that_nobody_drives(tmp_path):
    robot = with_arms("quadruped", tmp_path, joints=EXTERNAL, stance=dict.fromkeys(ARMS, 1.5))
    assert Rig(robot, 0.3).run(1.0).joint_positions[columns(robot)] == pytest.approx(1.5, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("wave", arms.WAVES)
def test_g1_as_built_walks_and_stands_while_its_arms_wave(wave):
    try:
        figures, standing = arms.waved(wave, 0), arms.waved_standing(wave, 0)
    except Unavailable as reason:
        pytest.skip(str(reason))
    assert figures["walks"] and figures["share of the sweep"] > 0.85
    assert figures["error (rad)"] < 0.12 and figures["swing of the heading (rad)"] < 0.4
    assert standing["keeps its feet down"]
