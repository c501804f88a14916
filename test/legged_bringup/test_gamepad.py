"""The gamepad's core and its place in the graph. No node is started."""

import math

import numpy as np
import pytest

from legged_bench.trials.robots import named_robot
from legged_bringup.gamepad.pad import Gamepad
from legged_bringup.gamepad.settings import GamepadSettings
from legged_bringup.graph import build_graph, parse_arguments
from legged_gait.limits.legs import pose_limits, speed_limits
from legged_model import InputError
from support.pad import reading

PERIOD = 0.02


class Hand:
    def __init__(self, mode="active", at_rest=True, **settings):
        self.robot, self.now = named_robot("quadruped"), 100.0
        self.pad = Gamepad(self.robot, GamepadSettings(**settings))
        self.pad.follow_mode(mode)
        if at_rest:
            self.hold()

    def send(self, message):
        self.now += PERIOD
        if message:
            self.pad.hear(**message, now=self.now)
        return self.pad.orders(self.now)

    def hold(self, *buttons, **sticks):
        return self.send(reading(*buttons, **sticks))

    def walks(self, *buttons):
        velocity = self.hold("LB", *buttons, left_y=1).velocity
        return velocity is not None and bool(velocity.any())


def is_silent(orders):
    return all(each is None for each in orders)


def test_only_the_dead_man_button_drives_and_an_idle_pad_says_nothing():
    hand = Hand()
    assert is_silent(hand.hold("Y", "A", "X", "BACK", "RB", left_y=1, right_x=1))
    assert is_silent(hand.hold("LB", left_y=0.08, left_trigger=-1))
    assert hand.walks()
    after = [hand.hold(left_y=1) for _ in range(10)]
    assert [orders.velocity.tolist() for orders in after[:3]] == [[0, 0, 0]] * 3
    assert all(map(is_silent, after[3:]))


def test_the_sticks_span_what_the_robot_may_do():
    hand = Hand()
    limit = math.sqrt(0.05) * hand.robot.speed_scale  # until `gait` says that it is no real robot
    assert hand.hold("LB", left_y=1).velocity == pytest.approx((limit, 0, 0))
    assert hand.hold("LB", left_y=0.55).velocity == pytest.approx((limit / 2, 0, 0))
    hand.pad.scale.follow_limits(4.0, servos=False)
    tops = 0.6 * speed_limits(hand.robot)
    assert hand.hold("LB", left_y=1, right_x=-1).velocity == pytest.approx(tops * (1, 0, -1))
    assert hand.hold("LB", left_x=1).velocity == pytest.approx(tops * (0, 1, 0))
    assert -tops[0] < hand.hold("LB", left_y=-1).velocity[0] < 0
    assert np.hypot(*hand.hold("LB", left_x=1, left_y=1).velocity[:2] / tops[:2]) < 1.001


@pytest.mark.parametrize(
    ("message", "ticks", "said"),
    [
        (None, 11, "silent"),
        (reading("LB", left_y=math.nan), 1, "not a number"),
        (reading("LB", left_y=32767), 1, "not a number"),
        (reading("LB", left_y=1) | {"axes": [0.0, 1.0]}, 1, "turn_axis is 2"),
        ({"axes": [], "buttons": []}, 1, "has only 0"),
    ],
)
def test_a_lost_pad_stops_the_walk_and_must_be_at_rest_to_drive_again(message, ticks, said):
    hand = Hand()
    assert hand.walks()
    orders = [hand.send(message) for _ in range(ticks)]
    assert not orders[-1].velocity.any()
    assert said in hand.pad.problem
    assert not hand.walks()
    hand.hold("LB")  # the driver may have kept a button that was down when the pad went
    assert not hand.walks()
    hand.hold()
    assert hand.walks() and not hand.pad.problem


def test_a_trigger_that_rests_at_one_never_turns_the_robot():
    hand = Hand(at_rest=False)
    assert is_silent(hand.hold(right_x=1)) and is_silent(hand.hold("LB", right_x=1))


def test_a_button_acts_once_and_not_if_it_was_held_when_the_pad_came():
    hand = Hand("passive", at_rest=False)
    for _ in ("at the start", "on reconnection"):
        assert all(is_silent(hand.hold(*held)) for held in (["LB", "Y"], ["Y"], ["LB", "Y"]))
        for button, service in (("Y", "stand_up"), ("A", "lie_down"), ("BACK", "reset")):
            hand.hold("LB")
            assert [hand.hold("LB", button).service for _ in range(2)] == [service, None]
        hand.now += 1.0


def test_the_stop_needs_no_dead_man_and_no_sound_pad_and_wins():
    hand = Hand(at_rest=False)
    assert [hand.hold("B", left_y=math.nan).service for _ in range(2)] == ["emergency_stop", None]
    hand.hold()
    assert hand.walks()
    hand.pad.hear(**reading("LB", "B", left_y=1), now=hand.now)  # a tap between two of our ticks
    orders = hand.hold("LB", "Y", left_y=1)
    assert orders.service == "emergency_stop" and not orders.velocity.any()
    hand.hold("B")
    hand.pad.follow_mode("stopped")
    assert hand.hold("LB", "B", "BACK").service is None
    hand.pad.follow_mode("passive")
    assert hand.hold("B").service == "emergency_stop"


def test_a_stick_that_was_pushed_before_the_robot_stood_must_be_centred():
    hand = Hand("standing_up")
    assert not hand.walks()
    hand.pad.follow_mode("active")
    assert not hand.walks()
    hand.hold("LB")
    assert hand.walks()


def test_a_pose_lasts_while_its_button_is_held_and_does_not_become_a_walk():
    hand = Hand()
    lowest, highest = pose_limits(hand.robot)
    hand.hold("LB", "RB")
    orders = hand.hold("LB", "RB", left_y=1, left_x=1, right_y=-1, right_x=1)
    assert orders.pose == pytest.approx((0, 0, lowest[2], lowest[3], highest[4], highest[5]))
    assert orders.velocity is None
    orders = hand.hold("LB", left_y=1)
    assert not orders.pose.any() and orders.velocity is None


def test_a_gait_lasts_while_the_dead_man_button_is_held():
    hand = Hand(gaits="trot, walk")
    presses = (["LB", "X"], ["LB", "X"], ["LB"], ["LB", "X"], [], [], ["LB"])
    gaits = [hand.hold(*held).gait for held in presses]
    assert gaits == ["trot", None, None, "walk", "auto", None, "walk"]
    hand.now += 1.0
    assert hand.send(None).gait == "auto"


def test_buttons_can_be_moved_or_dropped_but_not_shared():
    hand = Hand(deadman_button=10, pose_button=-1)
    assert not hand.walks() and hand.walks("RB")
    with pytest.raises(InputError, match="stop_button and stand_button are both 1"):
        GamepadSettings(stand_button=1)
    with pytest.raises(InputError, match="deadman_button must be from 0"):
        GamepadSettings(deadman_button=-1)


def test_ros_driver_is_started_if_it_is_installed_and_missed_aloud_if_not(tmp_path, monkeypatch):
    def build(**texts):
        graph = build_graph(parse_arguments({"viewer": "none", **texts}), tmp_path)
        return {node.name: node for node in graph.nodes}, " ".join(graph.notes)

    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    nodes, notes = build()
    assert "gamepad" not in nodes and "joy" not in notes
    nodes, notes = build(joy="true")
    assert "gamepad" in nodes and "joy" not in nodes and "is not installed" in notes
    (program := tmp_path / "lib/joy/game_controller_node").parent.mkdir(parents=True)
    program.touch()
    nodes, notes = build(joy="true")
    assert nodes["joy"].command == (str(program),) and not notes
    assert nodes["joy"].parameters["use_sim_time"] is False
    with pytest.raises(InputError, match="nothing to drive"):
        build(joy="true", actuation="none")


def test_get_up_has_a_button_only_if_one_is_chosen():
    assert "get_up" not in GamepadSettings().indices("button")
    hand = Hand("stopped", gait_button=-1, get_up_button=2)
    assert hand.hold("X").service is None
    hand.hold("LB")
    assert hand.hold("LB", "X").service == "get_up"
