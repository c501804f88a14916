"""`inspect --try`, `inspect --save-urdf`, and the cause that `simulate` names."""

import dataclasses
import json
import re

import pytest
import trimesh

from legged_bringup.commands.inspect import inspect
from legged_bringup.commands.simulate import simulate
from legged_bringup.inspection.diagnosis import failure
from legged_bringup.inspection.trial import trials, verdict
from legged_model import InputError, load_robot
from legged_sim.scenario import Push, Scenario, run
from legged_sim.scenes import step_ahead
from support.edited import Edited, built_in, strolling

SPUR = (
    '<collision><origin xyz="0 0 -0.22"/><geometry><sphere radius="0.24"/></geometry></collision>'
)
BAR = (  # across the front of the other thigh
    '<collision><origin xyz="0.08 -0.15 -0.3"/>'
    '<geometry><box size="0.04 0.5 0.2"/></geometry></collision>'
)


def cause_of(scenario):
    return failure(run(scenario), scenario)


@pytest.mark.parametrize(
    ("edit", "conditions", "words"),
    [
        (lambda r: r.joints("knee", "limit", effort=3), {}, r"knee was saturated.*3 N m.*`effort`"),
        (lambda r: r.joints("", "limit", velocity=1), {}, r"1 rad/s.*`velocity`"),
        (
            lambda r: r.joints("hip_pitch", "limit", lower=0.7, upper=0.76),
            {},
            r"hip_pitch was at its (\w+) limit.*`\1`",
        ),
        (lambda r: r, {"friction": 0.03, "froude": 0.2}, r"slipped.*--friction"),
        (lambda r: r.add("link", "thigh", SPUR), {}, r"thigh touched the ground.*`height`"),
        (lambda r: r, {"payload": 3}, "ran with payload=3"),
        (lambda r: r, {"delay": 0.1}, "^It ran with delay=0.1"),
    ],
    ids=["torque", "speed", "limit", "slip", "touch", "payload", "delay"],
)
def test_a_failed_run_names_its_cause_and_the_setting(edit, conditions, words, tmp_path):
    assert re.search(
        words, cause_of(strolling(edit(Edited("quadruped")).load(tmp_path), **conditions))
    )


def test_legs_that_collide_are_the_cause_or_else_a_warning(tmp_path):
    robot = Edited("biped").add("link", "left_thigh", BAR).load(tmp_path)
    assert "Legs collide: links left_thigh and right_thigh" in cause_of(
        strolling(robot, self_collision=True)
    )
    assert all(each.walks and "legs collide" in verdict(each) for each in trials(robot, "none"))


def test_a_push_and_a_clamped_command_are_named_and_a_sound_walk_has_no_cause(tmp_path):
    scenario = strolling(built_in("quadruped"), seconds=3)
    assert cause_of(scenario) is None
    assert "push of 9 m/s" in cause_of(dataclasses.replace(scenario, pushes=(Push(1, (0, 9, 0)),)))
    text = "version: 1\ndescription: quadruped\ngait: {max_forward_speed: 0.1}"
    (tmp_path / "slow.yaml").write_text(text)
    cause = cause_of(strolling(load_robot(tmp_path / "slow.yaml"), seconds=3))
    assert "cut to 0.10 m/s" in cause and "`gait.max_forward_speed`" in cause


def test_joints_with_speed_to_spare_are_not_blamed_and_a_crawl_is_no_failure():
    scenario = strolling(built_in("quadruped"), seconds=3)
    assert "Ask for less" in cause_of(dataclasses.replace(scenario, velocity=(0, 0, 9)))
    assert cause_of(dataclasses.replace(scenario, velocity=(0.005, 0, 0))) is None
    played = dataclasses.replace(scenario, sim="kinematic", velocity=(9, 0, 0))
    assert "played back" in cause_of(played)


def test_both_commands_report_the_speed_or_the_cause(tmp_path, capsys):
    inspect("quadruped", as_json=True, walk=True)
    for trial in json.loads(capsys.readouterr().out)["trials"]:
        assert trial["walks"] and trial["speed"] == pytest.approx(0.37, abs=0.02)
    weak = str(Edited("quadruped").joints("knee", "limit", effort=3).save(tmp_path))
    inspect(weak, walk=True)
    assert "it does not walk: it fell" in capsys.readouterr().out
    simulate(weak, velocity=(0.3, 0, 0))
    assert "Likely cause   Joint" in capsys.readouterr().out


def test_the_saved_urdf_needs_no_repair_and_lists_each_change(tmp_path, capsys):
    edited = (
        Edited("quadruped")
        .remove("foot", "collision", "visual")
        .remove("shin", "collision", "visual")
    )
    edited.remove("front_left_thigh", "inertial").joints("rear_left_knee", "limit", effort=0)
    source, saved = edited.save(tmp_path), tmp_path / "repaired.urdf"
    inspect(str(source), as_json=True, save_urdf=saved)
    changes = json.loads(capsys.readouterr().out)["changes"]
    assert len(changes) == 6 and all(change in saved.read_text() for change in changes)
    assert "link front_left_foot: 1 <collision> added" in changes
    assert any(each.startswith("joint rear_left_knee: limit effort 0 -> ") for each in changes)
    before, after = load_robot(source), load_robot(saved)
    assert before.warnings and not after.warnings
    assert (after.mass, *after.stance) == pytest.approx((before.mass, *before.stance), abs=1e-4)
    with pytest.raises(InputError, match="exists"):
        inspect(str(source), save_urdf=source)


def test_a_saved_urdf_finds_its_meshes_from_another_folder(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    trimesh.creation.box((0.1, 0.1, 0.1)).export(tmp_path / "a/b/box.stl")
    shape = '<visual><geometry><mesh filename="package://b/box.stl"/></geometry></visual>'
    source = Edited("quadruped").add("link", "trunk", shape).save(tmp_path / "a/b")
    inspect(str(source), save_urdf=tmp_path / "moved.urdf")
    assert any(visual.mesh for visual in load_robot(tmp_path / "moved.urdf").visuals)


def test_stairs_are_named_when_they_slow_a_robot_stop_it_or_fell_it_blind():
    stairs = Scenario(built_in("quadruped"), velocity=(0.4, 0, 0), terrain="building", seconds=5)
    assert "no fault: the robot slows for stairs" in cause_of(stairs)
    wall = dataclasses.replace(stairs, terrain=step_ahead(stairs.robot, 1.0))
    refused = cause_of(wall)
    assert refused.startswith("It refused the ground ahead: a rise of")
    cliff = dataclasses.replace(stairs, terrain=step_ahead(stairs.robot, -4), mapped=False)
    assert "without `--blind`" in cause_of(cliff)


@pytest.mark.slow
def test_stairs_are_named_though_the_robot_is_back_at_speed_beyond_them():
    stairs = Scenario(built_in("quadruped"), velocity=(0.4, 0, 0), terrain="stairs", seconds=38)
    result = run(stairs)
    assert result.controller.plan.velocity[0] == pytest.approx(0.4)
    assert "no fault: the robot slows for stairs" in failure(result, stairs)
