import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from legged_bringup.commands.inspect import inspect
from legged_bringup.inspection.advice import advice, standing_torques
from legged_model import InputError, load_robot
from legged_model.random_robots import random_robot


def command(*arguments):
    program = [sys.executable, "-m", "legged_bringup.cli", "inspect", *map(str, arguments)]
    return subprocess.run(program, capture_output=True, text=True)


def test_json_has_the_contracts_keys_beside_a_picture(tmp_path):
    result = command("quadruped", "--json", "--plot", tmp_path / "stance.png")
    report = json.loads(result.stdout)
    assert (report["base_link"], report["imu_link"]) == ("base_link", "imu_link")
    assert (report["mass"], report["leg_length"]) == pytest.approx((12, 0.348), abs=0.001)
    assert {"name": "front_left", "foot": "front_left_foot"}.items() <= report["legs"][0].items()
    assert list(report["stance"]) == [joint for leg in report["legs"] for joint in leg["joints"]]
    assert "trot" in report["gaits"] and report["warnings"] == []
    assert len(Image.open(tmp_path / "stance.png").getcolors(10**6)) > 100


def test_bad_input_is_one_message_and_status_2(tmp_path):
    (tmp_path / "broken.urdf").write_text("<robot><link></robot>")
    result = command(tmp_path / "broken.urdf")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "not well-formed XML" in result.stderr


@pytest.mark.parametrize("seed", range(3))
def test_saved_file_loads_as_the_same_robot_and_is_never_overwritten(seed, tmp_path, capsys):
    urdf, settings = tmp_path / "robot.urdf", tmp_path / "robot.yaml"
    urdf.write_text(random_robot(seed).replace("part_", "[/b] é: #"), encoding="utf-8")
    inspect(str(urdf), save=settings)
    first, second = load_robot(urdf), load_robot(settings)
    assert first.legs[0].foot in capsys.readouterr().out
    assert [leg.foot for leg in second.legs] == [leg.foot for leg in first.legs]
    np.testing.assert_allclose(second.stance, first.stance, atol=1e-5)
    np.testing.assert_allclose(second.kp, first.kp, rtol=1e-4)
    settings.write_text("edited")
    with pytest.raises(InputError, match="exists"):
        inspect(str(urdf), save=settings)
    assert settings.read_text() == "edited"


@pytest.mark.parametrize("limit", ["", "100000", "0"])
def test_each_value_that_a_saved_file_shows_may_be_uncommented(limit, tmp_path):
    urdf, settings, text = tmp_path / "robot.urdf", tmp_path / "robot.yaml", random_robot(0)
    urdf.write_text(re.sub(r'(effort|velocity)="[^"]*', rf'\1="{limit}', text) if limit else text)
    inspect(str(urdf), save=settings)
    settings.write_text(re.sub(r"(?m)^  # (.+: \S)", r"  \1", settings.read_text()))
    assert "\n  # " not in settings.read_text().split("\ngait:")[0]
    assert load_robot(settings).limits.effort == pytest.approx(load_robot(urdf).limits.effort, 1e-3)


def test_standing_knee_torque_is_a_quarter_of_the_weight_on_its_lever():
    robot = load_robot("quadruped")
    lever = 0.22 * abs(np.sin(robot.stance[1] + robot.stance[2]))
    assert standing_torques(robot)[2] == pytest.approx(robot.weight / 4 * lever, rel=0.05)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("effort: 2", "too weak to stand"),
        ("effort: 6", "too weak to step"),
        ("velocity: 1", "slow"),
        ("spring_stiffness: 40", "knee is too strong"),
    ],
)
def test_advice_says_why_it_will_not_walk_and_what_to_set(setting, reason, tmp_path):
    path = tmp_path / "robot.yaml"
    path.write_text(f"version: 1\ndescription: quadruped\njoints: {{'*': {{{setting}}}}}")
    (message,) = advice(load_robot(path))
    assert reason in message and f"`{setting.split(':')[0]}`" in message
