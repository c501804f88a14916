"""What release 0.1.0 stored opens whole, and means what it meant."""

import json
import subprocess
from pathlib import Path

import pytest

from legged_balance import Controller
from legged_model import load_robot
from legged_model.terrain import Ground
from legged_setup.interpreter import python_module
from legged_sim import load_terrain

DATA = Path(__file__).parent / "data"
AS_READ = json.loads((DATA / "as_read.json").read_text())  # by that release


def test_a_settings_file():
    robot = load_robot(DATA / "robot.yaml")
    for name in ("stance", "servo_trim", "servo_direction"):
        assert getattr(robot, name) == pytest.approx(AS_READ[name], abs=1e-5)
    assert AS_READ["preferences"].items() <= vars(robot.preferences).items()
    assert set(robot.limits.velocity) == {20.0}


def test_a_gait_file():
    controller = Controller(load_robot("quadruped"), gaits_file=DATA / "gaits.yaml")
    controller.set_gait("amble")
    plan = [controller.generator.update(0.02 * tick, None) for tick in range(100)][-1]
    phases = (plan.steps.touchdown[:, 1] - plan.steps.touchdown[2, 1]) / plan.period
    assert plan.gait == "amble"
    assert (phases + 0.05) % 1 - 0.05 == pytest.approx([0.2, 0.7, 0, 0.5], abs=0.01)


def test_a_terrain_file():
    terrain = load_terrain(str(DATA / "terrain.yaml"), load_robot("quadruped"))
    heights = Ground(terrain, 1.0).height_below(AS_READ["points"])
    assert heights == pytest.approx(AS_READ["heights"], abs=1e-5)
    assert terrain.exit.tolist() == [6, 0]


def test_a_bag_and_the_formats_of_its_analysis(tmp_path):
    command = [*python_module("legged_bringup.cli"), "analyze", DATA / "bag", "--json"]
    output = subprocess.check_output([*command, "--csv", tmp_path / "states.csv"])
    now, then = json.loads(output), json.loads((DATA / "analysis.json").read_text())
    assert {key: type(value) for key, value in then.items()}.items() <= {
        key: type(value) for key, value in now.items()
    }.items()
    for key in ("version", "robot", "start", "duration", "readings", "steps", "fell"):
        assert now[key] == then[key]
    assert now["distance"] == pytest.approx(then["distance"], abs=0.01)
    columns = (DATA / "analysis_header.csv").read_text().strip()
    assert (tmp_path / "states.csv").read_text().startswith(columns)
