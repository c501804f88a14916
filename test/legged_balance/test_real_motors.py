"""Gains that real motors take, and what the controller learns of its motors as it walks."""

import dataclasses
import functools

import numpy as np
import pytest

from legged_balance import Controller
from legged_balance.swing.shape import coasting_shape
from legged_balance.whole_body.gains import gain_ceilings
from legged_bench.figures import Unavailable
from legged_bench.sections import locomotion, makers
from legged_bench.trials import walking
from legged_bench.trials.robots import generated_robot, named_robot
from legged_model import load_robot
from legged_model.kinematics.forward import posed
from legged_model.kinematics.knees import linkages
from legged_sim import Conditions
from legged_sim.scenario import Push, Scenario, run
from support.rig import Rig


class Noting(Controller):
    def step(self, sensors):
        command = super().step(sensors)
        vars(self).setdefault("notes", []).append((command, self.plan.period))
        return command


def commanded(result, field):
    return np.array([getattr(command, field) for command, _ in result.controller.notes])


@functools.cache
def biped_walk():
    return run(Scenario("biped", velocity=(1.0, 0, 0), seconds=3.5), Noting)


@pytest.mark.parametrize("seed", range(4))
def test_the_highest_gains_are_stable_when_sampled_with_a_light_rotor(seed):
    robot = generated_robot(seed)
    (kp, kd), dt = gain_ceilings(robot), 0.004
    mobility = np.linalg.inv(posed(robot).M - 0.9 * np.diag(robot.model.armature))[6:, 6:]
    held = -mobility @ np.c_[np.diag(kp), np.diag(kd)]
    step = np.kron([[1, dt], [0, 1]], np.eye(len(kp))) + np.r_[held * dt**2 / 2, held * dt]
    assert np.abs(np.linalg.eigvals(step)).max() < 1


def test_it_rises_with_gains_that_are_stable_a_tick_late():
    robot, dt = named_robot("quadruped"), 0.005  # the step of Unitree's simulator
    rig = Rig(robot, given={"start": "passive"})
    rig.run(1)
    assert rig.controller.stand_up()[0]
    rig.run(0.5)
    kp, kd, joints = rig.command.kp, rig.command.kd, len(robot.stance)
    mobility = np.linalg.inv(posed(robot).M)[6:, 6:]
    held = -mobility @ np.c_[np.diag(kp), np.diag(kd)]
    coasting = np.kron([[1, dt], [0, 1]], np.eye(joints))
    pushed = np.r_[held * dt**2 / 2, held * dt]
    step = np.block([[coasting, pushed], [np.eye(2 * joints), 0 * coasting]])
    assert rig.controller.mode == "standing_up" and np.abs(np.linalg.eigvals(step)).max() < 1


def test_no_mode_passes_a_joint_s_stated_gains(tmp_path):
    knee = named_robot("quadruped").joint_names[2]
    limits = f"{{'*': {{max_kp: 40, max_kd: 1}}, {knee}: {{max_kp: 15}}}}"
    (tmp_path / "robot.yaml").write_text(f"version: 1\ndescription: quadruped\njoints: {limits}")

    def stop_late(truth):
        if truth.time > 1.0:
            made[0].emergency_stop()

    def make(*arguments):
        made.append(Noting(*arguments))
        return made[0]

    made, robot = [], load_robot(tmp_path / "robot.yaml")
    result = run(Scenario(robot, velocity=(0.5, 0, 0), seconds=1.1), make, stop_late)
    kp, kd = commanded(result, "kp"), commanded(result, "kd")
    assert (kp.max(), kp[:, 2].max(), kd.max()) == pytest.approx((40, 15, 1))
    assert not result.fell and result.controller.mode == "stopped"


def test_a_biped_s_gains_are_a_real_motor_s_and_its_torque_does_not_jump():
    result = biped_walk()
    assert commanded(result, "kp").max() <= 500 and commanded(result, "kd").max() <= 5
    jumps = np.abs(np.diff(result.truth.joint_torques[25:], axis=0))
    assert jumps.max() < 0.15 * result.robot.weight * result.robot.leg_length


def test_a_biped_walks_tall_and_lifts_its_heels():
    result = biped_walk()
    truth, leg, linkage = result.truth, result.robot.legs[0], linkages(result.robot)[0]
    standing = (truth.time > 2) & truth.contacts[:, 0]
    bend = np.abs(truth.joint_positions[standing, leg.joint_indices[leg.knee]] - linkage.straight)
    assert bend.min() > 0.25 and bend.mean() < 0.85
    assert truth.feet[standing, 0, 2].max() > 0.03 * leg.sole[0]  # on its toe, at 0.03 rad
    assert result.cost_of_transport < 0.35


def test_a_push_shortens_the_steps():
    pushes = (Push(1.0, (1.2, 0.0, 0.0)),)
    result = run(Scenario("biped", gait="walk", pushes=pushes, seconds=2), Noting)
    periods = [period for _, period in result.controller.notes]
    assert not result.fell and min(periods[250:]) < 0.7 * periods[240]


def test_a_biped_on_point_feet_steps_in_place_where_it_would_stand():
    result = run(Scenario(maker(named_robot, "Bolt"), seconds=3))
    assert not result.fell and result.steps > 8 and set(result.gaits[1:]) == {"walk"}


def test_the_delay_the_velocity_s_lag_and_the_rotors_are_learnt():
    conditions = Conditions(delay=0.04, velocity_lag=0.008, rotor_inertia=2.0)
    result = run(Scenario(velocity=(0.8, 0, 0), seconds=3, conditions=conditions))
    estimator, knees = result.controller.balancer._estimator, slice(2, None, 3)
    assert not result.fell and estimator.estimate.forces.delay == pytest.approx(11, abs=1)
    assert estimator._lag.seconds == pytest.approx(0.008, abs=0.001)
    assumed = result.robot.model.armature[6:]
    assert estimator.observer.rotors.inertias[knees] == pytest.approx(2 * assumed[knees], rel=0.25)


def test_a_quadruped_walks_on_after_its_computer_stalls():
    scenario = Scenario(velocity=(0.5, 0, 0), seconds=4)
    result = run(dataclasses.replace(scenario, conditions=Conditions(stall=0.3, stall_at=1.0)))
    assert not result.fell and result.velocity_between(3, 4)[0] == pytest.approx(0.5, rel=0.2)


@pytest.mark.parametrize("careful", [False, True])
def test_a_swing_s_rates_are_the_derivatives_of_its_shape(careful):
    s = np.linspace(0, 1, 2001)
    shape = np.array([coasting_shape(each, careful) for each in s])
    assert shape[[0, -1]][:, [0, 3]] == pytest.approx(np.array([[0, 0], [1, 0]]), abs=1e-12)
    assert (shape[-1, 1] == pytest.approx(0)) == careful
    for value in (0, 1, 3, 4):
        integral = np.cumsum(shape[1:, value + 1] + shape[:-1, value + 1]) * s[1] / 2
        assert integral == pytest.approx(shape[1:, value], abs=2e-3)


def maker(trial, *arguments):
    try:
        return trial(*arguments)
    except Unavailable as reason:
        pytest.skip(str(reason))


def test_a_leg_with_no_ankle_roll_has_a_sole_and_stands_straight():
    robot = maker(named_robot, "H1")
    assert robot.legs[0].sole == pytest.approx([0.15, 0.015], abs=0.005)
    assert robot.stance[[0, 1, 5, 6]] == pytest.approx(0, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["H1", "Talos"])
def test_a_tall_biped_squats_and_rises_though_its_ankles_are_too_soft_to_hold_it(name):
    rig = maker(Rig, name, 0.3)
    rig.run(1)
    rig.controller.lie_down()
    assert rig.run(6).com[2] < 0.92 * rig.robot.com_height and rig.controller.mode == "passive"
    assert rig.controller.stand_up()[0]
    assert not rig.run(4).fallen and rig.controller.mode == "active"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Talos", "ANYmal C", "HyQ", "Solo12", "Bolt", "mini_pupper_2"])
def test_no_robot_falls_at_its_stated_top_speed(name):
    assert all(maker(locomotion.at_the_limit, name, 0).values())


@pytest.mark.slow
@pytest.mark.parametrize(("strength", "degrees"), [(0.5, 0), (0.25, 90)])
def test_a_biped_with_slow_heavy_legs_catches_a_push_that_comes_as_a_foot_lands(strength, degrees):
    marching = Scenario(maker(named_robot, "Talos"), gait="walk")
    assert not walking.pushed(marching, strength, degrees, moment=1).fell


def test_a_tumble_leaves_the_command_finite():
    rig = Rig(speed=0.5)
    rig.run(0.5)
    spinning = functools.partial(dataclasses.replace, angular_velocity=(5.0, 8.0, 60.0))
    for _ in range(50):
        rig.simulator.advance(rig.balancer.tick(spinning(rig.simulator.sense())))
    assert np.abs(rig.balancer._forecaster._rates).max() < 1e3


@pytest.mark.slow
def test_arms_swing_against_the_legs():
    robot = maker(named_robot, makers.G1_WHOLE)
    truth = run(Scenario(robot, velocity=(0.8, 0, 0), seconds=3)).truth
    shoulder = truth.joint_positions[:, robot.joint_names.index("left_shoulder_pitch_joint")]
    left_leads = truth.feet[:, 0, 0] - truth.feet[:, 1, 0]
    assert np.corrcoef(shoulder, left_leads)[0, 1] > 0.9 and np.ptp(shoulder) > 0.25  # + is back


@pytest.mark.slow
@pytest.mark.parametrize(("name", "speed"), [("Go2", 2.5), (makers.G1_WHOLE, 0.5), ("H1", 1.0)])
def test_a_maker_s_model_walks_as_built_and_sampled(name, speed):
    assert maker(makers.flawed, name, speed, "as_built", {"sampled": True}, 0)["walks"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "speed"), [("Go1", 3.0), ("G1", 0.5), ("H1", 1.0)])
def test_the_cost_of_transport_is_near_the_policy_s(name, speed):
    figures = maker(makers.cost, name, speed, 0)
    assert 0.2 < figures[makers.THEIRS] < 1 and figures[makers.RATIO] < 1.25
