"""`get_up`, in physics."""

import dataclasses
import math

import numpy as np
import pytest

from legged_balance.righting import rehearsal
from legged_bench.figures import Unavailable
from legged_bench.sections import getting_up as figures
from legged_model import load_robot
from legged_sim import Conditions
from legged_sim.scenario import Command, Push, Scenario, run
from support.edited import Edited
from support.rig import Rig


def fallen(side="back", name="quadruped", **options):
    rig = Rig(name, given={"start": "passive"}, dropped=side, **options)
    rig.run(0.4)
    return rig


def until_it_ends(rig, **options):
    for _ in range(400):
        if rig.controller.mode == "getting_up":
            rig.run(0.1, **options)
    return rig.controller.mode


def rolling():
    rig = fallen()
    assert rig.controller.get_up() == (True, "getting up")
    rig.run(1.0)
    assert "try 1 of 3: moving" in rig.says("warning")
    return rig


@pytest.mark.parametrize(
    ("side", "actuation"), [("back", "impedance"), ("belly", "impedance"), ("side", "position")]
)
def test_it_lies_until_it_is_asked_and_then_stands(side, actuation):
    rig = fallen(side, actuation=actuation)
    assert rig.run(0.5).fallen and rig.controller.mode == "passive"
    assert rig.controller.get_up()[0] and rig.controller.mode == "getting_up"
    assert until_it_ends(rig) == "active"
    truth = rig.run(1.0)
    assert not truth.fallen and rig.controller.balance.static_margin > 0.05
    assert rig.controller.balance.body_rotation[2] @ truth.body_rotation[2] > math.cos(0.03)


def test_a_robot_that_was_knocked_over_gets_up_with_no_reset_and_walks_on():
    commands = (Command(3.5, get_up=True), Command(4.0, velocity=(0.4, 0, 0)))
    pushes, flaws = (Push(0.5, (0, 7, 0)),), Conditions.named("as_built")
    result = run(Scenario(commands=commands, pushes=pushes, conditions=flaws, seconds=15))
    assert result.truth.fallen.any() and not result.fell and result.got_up_at < 13
    assert result.velocity_between(14, 15)[0] == pytest.approx(0.4, abs=0.08)


def test_an_emergency_stop_ends_it_at_once_and_must_be_reset():
    rig = rolling()
    rig.controller.emergency_stop()
    rig.run(0.004)
    assert rig.is_damping()
    accepted, reason = rig.controller.get_up()
    assert not accepted and "call reset" in reason
    rig.controller.reset()
    rig.run(1.0)
    assert rig.controller.mode == "passive" and rig.controller.get_up()[0]


def test_an_emergency_stop_after_a_fall_must_be_reset_too():
    rig = Rig(dropped="back")
    rig.run(0.5)
    assert rig.balancer.stop_cause == "the robot has fallen"
    rig.controller.emergency_stop()
    rig.run(0.1)
    assert not rig.controller.get_up()[0]


def test_a_repeated_reading_does_not_set_it_back():
    rig = rolling()
    sensors = rig.simulator.sense()
    first, again = rig.controller.step(sensors), rig.controller.step(sensors)
    assert np.array_equal(first.positions, again.positions)


def test_lie_down_stops_it_on_the_floor_and_lowers_it_from_its_feet():
    rig = rolling()
    assert rig.controller.lie_down()[0]
    rig.run(0.004)
    assert rig.controller.mode == "stopped" and rig.is_damping()
    rig = fallen("belly")
    rig.controller.get_up()
    while not rig.balancer.getting_up.is_on_its_feet:
        rig.run(0.1)
    assert rig.controller.lie_down() == (True, "lying down")
    rig.run(3.0)
    assert rig.controller.mode == "passive"


def test_an_emergency_stop_during_the_search_is_not_lost(monkeypatch):
    rig = fallen()
    getting_up, think = rig.balancer.getting_up, rig.balancer.getting_up.think
    monkeypatch.setattr(getting_up, "think", lambda r: rig.controller.emergency_stop() and think(r))
    assert not rig.controller.get_up()[0] and rig.controller.mode == "stopped"


@pytest.mark.slow
def test_a_joint_that_is_held_back_ends_each_try():
    rig = fallen("belly")
    knee = rig.simulator.model.joint("front_left_knee")
    rig.simulator.data.qpos[knee.qposadr], knee.range[:] = -0.3, (-0.35, -0.25)
    rig.run(1.0)
    rig.controller.get_up()
    assert until_it_ends(rig) == "stopped"
    assert "front_left_knee was held back" in rig.balancer.stop_cause


def test_a_silent_imu_stops_it():
    rig = rolling()
    rig.run(0.2, corrupt=lambda sensors: dataclasses.replace(sensors, angular_velocity=None))
    assert "stale sensors" in rig.balancer.stop_cause and rig.is_damping()


def test_it_is_refused_with_no_imu():
    rig = Rig(given={"start": "passive"}, dropped="back")
    deaf = {"angular_velocity": None, "linear_acceleration": None}
    rig.run(0.4, corrupt=lambda sensors: dataclasses.replace(sensors, **deaf))
    accepted, reason = rig.controller.get_up()
    assert not accepted and "no IMU" in reason


@pytest.mark.slow
def test_a_robot_that_is_pinned_down_gives_up_after_three_tries():
    rig, tries = fallen(), set()
    rig.simulator.model.dof_damping[:6] = 1e5
    at_rest = rig.simulator.sense()
    rig.controller.get_up()

    def step(sensors):
        tries.add(rig.balancer.getting_up.tries)
        felt = {"linear_acceleration": at_rest.linear_acceleration}
        return rig.controller.step(dataclasses.replace(sensors, **felt))

    assert until_it_ends(rig, step=step) == "stopped" and tries == {1, 2, 3}
    assert "after 3 tries" in rig.balancer.stop_cause and not rig.controller.get_up()[0]


def test_a_robot_whose_legs_cannot_reach_behind_it_says_so_and_does_not_move(tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "MANY_LEGS", rehearsal.MANY_LEGS._replace(searching=5000))
    stiff = Edited("quadruped").joints("hip_pitch", "limit", lower=0.3, upper=1.3)
    stiff = stiff.joints("hip_roll", "limit", lower=-0.1, upper=0.1)
    rig = fallen(name=load_robot(stiff.save(tmp_path)))
    accepted, reason = rig.controller.get_up()
    assert not accepted and "no way up from its back" in reason
    assert rig.controller.mode == "passive" and rig.is_damping()
    assert rig.balancer.request("get_up")[0]  # as the node asks
    assert until_it_ends(rig) == "stopped" and "no way up" in rig.says("error")


def test_a_robot_that_is_on_its_feet_only_stands():
    rig = Rig("biped")
    rig.run(0.1)
    assert rig.controller.get_up() == (True, "already active")
    rig.controller.lie_down()
    while rig.controller.mode != "passive":
        rig.run(0.1)
    assert rig.controller.get_up() == (True, "standing up")


@pytest.mark.slow
def test_an_external_joint_is_left_alone(tmp_path):
    (tmp_path / "spider.yaml").write_text(
        "version: 1\ndescription: spider\njoints: {waist: {external: true}}"
    )
    rig = fallen("belly", load_robot(tmp_path / "spider.yaml"))
    assert rig.controller.get_up()[0]
    rig.run(0.5)
    assert np.array_equal(rig.command.kp == 0, rig.robot.is_external)
    assert until_it_ends(rig) == "active"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "side", "claim"),
    [
        ("Go2", "back", figures.WALKS_SOON),
        ("Go1", "back", figures.WALKS_SOON),
        ("spider", "side", figures.WALKS),
        (figures.G1_WHOLE, "back", figures.STANDS),
    ],
)
def test_robots_get_up_as_built(name, side, claim):
    try:
        assert figures.dropped(name, side, claim, 0)[claim]
    except Unavailable as reason:
        pytest.skip(str(reason))
