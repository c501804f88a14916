"""What the panels say, on runs in physics and with no browser."""

import dataclasses
import functools

import numpy as np
import pinocchio as pin
import pytest
import yaml

from legged_balance import Controller, stability_margin
from legged_balance.markers import BalanceScene
from legged_cockpit.panels.advice import Adviser, Situation, nothing_to_do
from legged_cockpit.panels.effort import EffortMeter
from legged_cockpit.panels.history import Intent
from legged_cockpit.panels.readings import PLOT_SECONDS, Readings
from legged_cockpit.panels.study import PendulumStudy
from legged_cockpit.panels.timeline import Timeline
from legged_cockpit.panels.tuning import Control, params_file
from legged_cockpit.scene.draping import ON_THE_GROUND, draped
from legged_cockpit.web.requests import Pendulum
from legged_model import InputError, load_robot
from legged_model.terrain import Ground
from legged_sim import load_terrain, make_simulator

ROBOT = load_robot("quadruped")
REAL = ("stand_up", "get_up", "reset", "emergency_stop")
SIMULATED = (*REAL, "sim/reset")
SPEED, PUSHED_AT, FELLED_AT = 0.5, 6.5, 8.5


@functools.cache
def mishap():
    """A walk, a push and a fall. For each tick: the truth, and every fifth balance state."""
    simulator, controller, ticks = make_simulator("mujoco", ROBOT), Controller(ROBOT), []
    controller.set_velocity(SPEED, 0.0, 0.0)
    pushes = {round(250 * PUSHED_AT): (0, 0.4, 0), round(250 * FELLED_AT): (0, 7, 0)}
    for tick in range(2500):
        if tick in pushes:
            simulator.push(pushes[tick])
        simulator.advance(controller.step(simulator.sense()))
        ticks.append((simulator.truth(), None if tick % 5 else controller.balance))
    return ticks


def states(until=np.inf):
    return [state for _, state in mishap() if state and state.time <= until]


@functools.cache
def timeline():
    made = Timeline(ROBOT, 10.0)
    for state in states():
        made.add(state.time, state, 1.0, Intent())
    return made


def shown(readings, *given):
    for state in given:
        readings.add(state, 1.0, 0.0)
        readings.advance()
    figures = readings.figures(0.0, is_paused=False)
    return figures | {"pace": 0, "seconds": 0, "plots": [m.sample for m in readings.plotted()]}


@pytest.mark.parametrize("came_from", [0.5, 6.0, 9.9])
def test_after_a_seek_a_replay_shows_what_was_shown_live(came_from):
    live = shown(Readings(ROBOT), *states(7.5))
    assert live["steps"] > 30 and len(live["plots"]) == pytest.approx(50 * PLOT_SECONDS, abs=1)
    assert shown(Readings(ROBOT, timeline()), states(came_from)[-1], states(7.5)[-1]) == live


def test_a_replay_counts_nothing_that_it_has_not_read_yet():
    begun = Timeline(ROBOT, 10.0)
    for state in states(2.0):
        begun.add(state.time, state, 1.0, Intent())
    figures = shown(Readings(ROBOT, begun), states(1.0)[-1], states(5.0)[-1])
    assert (figures["steps"], figures["speed"], figures["plots"]) == (None, None, [])


def test_the_pushes_and_the_fall_are_marked_and_the_walk_is_not():
    kinds, seconds = zip(*(mark.values() for mark in timeline().marks))
    assert kinds == ("push", "push", "fall")
    assert seconds[:2] == pytest.approx((PUSHED_AT, FELLED_AT), abs=0.1)


def test_no_reading_is_given_of_a_fallen_robot_or_after_a_silence():
    readings = Readings(ROBOT)
    figures = shown(readings, *states())
    assert figures["state"] == "fallen" and figures["margins"] == [None] * 3
    assert figures["height"] is figures["speed"] is figures["support"] is None
    assert readings.figures(2.0, is_paused=False) == {"state": "no signal"}


def test_the_effort_is_the_simulators_own():
    meter, ticks = EffortMeter(ROBOT), mishap()[:1501]
    for truth, state in ticks:
        meter.add_joints(truth.time, ROBOT.joint_names, truth.joint_torques, truth.joint_velocities)
        if state:
            meter.add_state(state, is_up=True)
    (first, _), (last, _) = ticks[-1001], ticks[-1]
    cost = (last.work - first.work) / (ROBOT.weight * np.linalg.norm(last.com - first.com))
    assert meter.reading["cost_of_transport"] == pytest.approx(cost, rel=0.1)
    torques = np.array([truth.joint_torques[2] for truth, _ in ticks[-1000:]])
    knee = meter.reading["joints"][ROBOT.joint_names[2]]
    assert knee["rms_torque"] == pytest.approx(np.sqrt(np.mean(torques**2)), rel=0.05)
    assert knee["peak_torque"] == pytest.approx(np.abs(torques).max(), rel=0.05)
    assert knee["torque_limit"] == ROBOT.limits.effort[2]


def advice(adviser, mode, cause="", services=SIMULATED, on_its_side=True):
    rotation = pin.rpy.rpyToMatrix(1.5 * on_its_side, 0, 0)
    strategy = "fallen" if on_its_side else "none"
    state = dataclasses.replace(states()[0], mode=mode, strategy=strategy, body_rotation=rotation)
    problems = {"supervisor": f"stopped: {cause}"} if cause else {}
    text, buttons = adviser.advise(Situation(state, services, problems))
    return text, [button.label for button in buttons]


def test_a_fall_is_told_once_with_the_buttons_that_work():
    fell = "the robot has fallen"
    assert advice(Adviser(), "stopped", fell) == ("The robot has fallen.", ["Get up", "Reset"])
    assert advice(Adviser(), "stopped", fell, REAL)[1] == ["Get up"]
    assert advice(Adviser(), "stopped", fell, ())[1] == []
    assert advice(Adviser(), "stopped", "emergency stop")[1] == ["Clear stop", "Reset"]


def test_a_refusal_to_get_up_leads_on_to_clearing_the_stop():
    adviser = Adviser()
    advice(adviser, "stopped", "the robot has fallen")
    assert adviser.note_refusal("get_up", "stopped (the robot has fallen); call reset first")
    text, buttons = advice(adviser, "stopped", "the robot has fallen")
    assert text.endswith("Get up was refused.") and buttons == ["Clear stop", "Reset"]
    assert advice(adviser, "passive")[1] == ["Get up", "Reset"]


def test_a_passive_robot_is_not_said_to_be_limp():
    assert "motors may still be holding" in advice(Adviser(), "passive", on_its_side=False)[0]


def test_a_robot_with_no_way_up_is_not_led_in_a_circle():
    adviser, failure = Adviser(), "it has no way up from its left side"
    assert advice(adviser, "stopped", failure)[1] == ["Reset"]
    text, buttons = advice(adviser, "passive", services=REAL)
    assert "upright by hand" in text and buttons == []
    assert advice(adviser, "passive", services=REAL, on_its_side=False)[1] == ["Stand up"]


def test_only_what_was_tuned_is_saved():
    def control(node, name, default):
        return Control(node, name, "number", "", None, (), default)

    controls = [control("gait", "gait", "auto"), control("simulator", "real_time_factor", 1.0)]
    controls += [control("gait", "speed", 1.0), control("gait", "max_froude", 4.0)]
    values = {"gait": {"gait": "trot", "speed": 1.0, "max_froude": 4.0}}
    values["simulator"] = {"real_time_factor": 0.0}
    with pytest.raises(InputError, match="nothing to save"):
        params_file(controls, values)
    values["gait"]["speed"] = 0.5
    saved = yaml.safe_load(params_file(controls, values))
    assert saved == {"/**/gait": {"ros__parameters": {"speed": 0.5}}}


def test_a_real_robots_defaults_are_its_gentle_ones():
    defaults = pytest.importorskip("legged_cockpit.ros.defaults", reason="needs ROS 2")
    assert defaults.defaults_of("gait", simulated=False)["max_froude"] == 0.05
    assert defaults.defaults_of("gait", simulated=True)["max_froude"] == 4.0


@pytest.mark.parametrize("scene", ["stairs", "field"])
def test_the_marks_of_the_ground_lie_on_its_surface(scene):
    length = ROBOT.leg_length
    ground = Ground(load_terrain(scene, ROBOT), length)
    shapes = BalanceScene(ROBOT).shapes(states()[0], None)
    deepest = 0.0
    for x in np.linspace(0, 8 * length, 15):
        place = np.array([x, 0.0, ground.height_below([x, 0.0, 10.0])])
        T_map_odom = pin.SE3(pin.rpy.rpyToMatrix(0, 0, 0.4), place)
        for shape in (each for each in shapes if each.name in ON_THE_GROUND and each.is_visible):
            before, after = (
                np.array([T_map_odom.act(point) for point in each.points])
                for each in (shape, draped(shape, ground, T_map_odom, length))
            )
            deepest = min(deepest, ground.distance(before).min())
            assert np.all((ground.distance(after) > 0) & (ground.distance(after) < 0.01 * length))
    assert deepest < -0.02 * length  # or the test would show nothing


def test_a_call_that_succeeds_is_told_of_only_if_it_changed_nothing():
    controller = Controller(ROBOT)
    calls = ("stand_up", "reset", "emergency_stop", "lie_down", "reset")
    assert [nothing_to_do(getattr(controller, each)()[1]) for each in calls] == [
        "The robot is already active.",
        "There is no stop to clear.",
        "",
        "The robot is already stopped.",
        "",
    ]


def test_the_pendulum_stands_on_both_feet_and_starts_again_after_a_fall():
    def after(action, seconds, **fields):
        study.obey(Pendulum(kind="pendulum", action=action, **fields))
        return [study.frame(0.1) for _ in range(round(10 * seconds))][-1]

    study = PendulumStudy()
    standing = after("stand", 1.0)
    for point in ("stance_foot", "other_foot", "zmp"):
        assert stability_margin(standing[point], standing["polygon"]) > 0
    assert after("push", 1.0, push=(3.0, 0.0))["strategy"] == "fallen"
    walking = after("walk", 2.0)
    assert walking["strategy"] != "fallen" and walking["steps"] >= 3
    assert stability_margin(walking["other_foot"], walking["polygon"]) < 0
