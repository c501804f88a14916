"""`legged sweep`."""

import csv
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from PIL import Image
from typer.testing import CliRunner

from legged_bringup.cli import make_app
from legged_bringup.commands.run_options import RunOptions
from legged_bringup.commands.varying import axis_of, varied
from legged_bringup.sweep.pool import in_parallel
from legged_model import InputError, load_robot
from legged_setup.interpreter import python_module

QUICK = "sweep quadruped --sim kinematic --seconds 1"
GAITS = "gaits: [{name: amble, left: [0.2, 0], right: [0.7, 0.5], duty: 0.6}]"
PATIENCE = 180.0  # s; only a failing test waits so long


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def legged(line):
    return CliRunner().invoke(make_app(line.split()), line.split(), catch_exceptions=False)


def rows(name="sweep.csv"):
    return list(csv.DictReader(Path(name).read_text().splitlines())) if Path(name).exists() else []


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_key_of_the_robots_settings_is_varied_and_the_files_others_stay():
    Path("r.yaml").write_text("version: 1\ndescription: quadruped\njoints: {'*': {velocity: 20}}")
    for robot in ("quadruped", "r.yaml"):
        line = f"{robot} --sim kinematic --seconds 1 --csv {robot}.csv --vary robot.height=0.25,0.3"
        legged(f"sweep {line}")
        low, high = (float(row["z"]) for row in rows(f"{robot}.csv"))
        assert high - low == pytest.approx(0.05, abs=0.005)
    limits = RunOptions("r.yaml", assignments=["robot.joints.*.effort=30"]).load().limits
    assert (limits.effort == 30).all() and (limits.velocity == 20).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("robot.hight=0.3", "robot.hight: expected the keys .* height"),
        ("robot.height=tall", "robot.height: .* its unit is m"),
        ("robot.height.of=1", "robot.height"),
        ("robot.height=300", "proportion"),
        ("robot.joints.elbow.effort=3", "elbow"),
    ],
)
def test_a_bad_key_of_the_robots_settings_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        RunOptions("quadruped", assignments=[text]).load()


def test_each_row_is_the_run_that_simulate_makes_and_all_are_plotted():
    shared = "quadruped --seconds 1 --gait trot"
    legged(f"sweep {shared} --vary vx=0.3:0.6:0.3 --vary step_height=1.5 --seeds 2 --seed 3")
    table = rows()
    order = [("0.3", "3"), ("0.3", "4"), ("0.6", "3"), ("0.6", "4")]
    assert [(row["vx"], row["seed"]) for row in table] == order
    assert len({row["cost_of_transport"] for row in table}) == 4
    line = f"simulate {shared} --velocity 0.6 0 0 --set step_height=1.5 --seed 4 --json"
    alone = json.loads(legged(line).stdout)
    for name in ("cost_of_transport", "heat", "steps", "fell"):
        assert float(table[3][name]) == alone[name]
    assert [float(table[3][axis]) for axis in "xyz"] == alone["position"]
    worst = max(each["peak_torque"] / each["torque_limit"] for each in alone["joints"].values())
    assert float(table[3]["peak_torque_share"]) == pytest.approx(worst)
    with Image.open("sweep.png") as image:
        assert (31, 119, 180, 255) in {colour for _, colour in image.getcolors(1 << 24)}


def test_a_run_that_fails_is_a_row_that_says_why_and_text_stays_text():
    urdf = load_robot("quadruped").urdf.replace(
        "<robot ", '<robot xmlns:xacro="http://www.ros.org/wiki/xacro" ', 1
    )
    urdf = urdf.replace("<link", '<xacro:arg name="kg" default="1"/><link', 1)
    before, _, after = urdf.partition('<mass value="')
    Path("dog.xacro").write_text(f'{before}<mass value="$(arg kg)"{after.partition(chr(34))[2]}')
    line = "sweep dog.xacro --seconds 1 --push 0.1 0 0 --vary kg:=4,=1+1;@x --vary push_y=0,-12"
    assert "1 fell and 2 could not be made" in legged(line).stdout
    light, pushed, bad, _ = rows()
    assert (light["fell"], light["error"], pushed["fell"]) == ("0", "", "1")
    assert pushed["push_y"] == "-12" and "push of 12 m/s" in pushed["cause"]
    assert bad["xacro_kg"] == "'=1+1_@x" and "mass" in bad["error"] and not bad["fell"]
    for delimiter in ",;":
        table = csv.reader(Path("sweep.csv").read_text().splitlines(), delimiter=delimiter)
        assert not any(cell.startswith(("=", "@")) for row in table for cell in row)


def test_a_process_that_dies_or_raises_takes_no_other_with_it():
    def task(number):
        return os.kill(os.getpid(), signal.SIGKILL) if number == 1 else 6 // number

    answers = dict(in_parallel(task, range(4), 2))
    assert (answers[2], answers[3]) == (3, 2)
    assert "ZeroDivisionError" in answers[0] and "Killed" in answers[1]


@pytest.mark.slow
def test_it_resumes_after_ctrl_c_and_after_a_kill():
    line = "sweep quadruped --sim kinematic --seconds 12 --vary vx=0.1:1:0.1 --jobs 2"
    command = [*python_module("legged_bringup.cli"), *line.split()]
    for stop in (lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, 9)):
        had = len(rows())
        with psutil.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as sweep:
            until(lambda: len(rows()) > had and sweep.children())  # noqa: B023
            stop(sweep.pid)
            said = sweep.communicate(timeout=PATIENCE)[1]  # every worker holds this pipe
        assert b"Traceback" not in said and had < len(rows()) < 10
    had = len(rows())
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"{10 - had} of 10 runs to make" in done.stderr
    legged(f"{line} --csv whole.csv")
    assert [row | {"run": ""} for row in rows()] == [row | {"run": ""} for row in rows("whole.csv")]


def test_it_goes_on_from_its_own_rows_and_mixes_in_no_others():
    table, line = Path("sweep.csv"), f"{QUICK} --gaits-file gaits.yaml --gait amble --vary vx="
    Path("gaits.yaml").write_text(GAITS)
    legged(f"{line}0.2,0.4")
    whole = table.read_text()
    table.write_bytes(b"\xef\xbb\xbf" + whole[:-30].replace("\n", "\r\n").encode())
    assert "2 of 3 runs to make" in legged(f"{line}0.2:0.6:0.2").stderr
    assert (now := table.read_text()).startswith(whole) and len(rows()) == 3
    for other in ("0.2,0.4", "0.2:0.6:0.2 --set step_height=2", "0.2:0.6:0.2 --vary wz=0"):
        with pytest.raises(InputError, match="another name"):
            legged(line + other)
    Path("gaits.yaml").write_text(GAITS.replace("0.6", "0.7"))
    with pytest.raises(InputError, match="has changed"):
        legged(f"{line}0.2:0.6:0.2")
    assert table.read_text() == now


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("vx=0.1:0.35:0.1", "0.1 0.2 0.3"),
        ("slope=10:-10:-10,15", "10 0 -10 15"),
        ("friction=.5, 0.50,1", "0.5 1"),
        ("get-up=back,side", "back side"),
        ("sampled=True,false", "true false"),
        ("mesh:=package://a:b,007,100:200:100", "package://a:b 007 100 200"),
    ],
)
def test_values_are_lists_and_ranges(text, values):
    assert axis_of(text).values == tuple(values.split())


def test_what_is_varied_wins_over_the_same_option():
    robot, given = load_robot("quadruped"), ["friction=0.3", "backlash=0.01"]
    options = RunOptions("quadruped", velocity=(1, 2, 3), assignments=given, conditions="as_built")
    for name, value in {"friction": "1", "backlash": "0", "vy": "0.5", "delay": "0"}.items():
        options = varied(options, name, value)
    scenario = options.scenario(robot)
    conditions = scenario.conditions
    assert (conditions.friction, conditions.backlash, conditions.delay) == (1, 0, 0)
    assert scenario.velocity == (1, 0.5, 3) and conditions.self_collision


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--vary wings=1,2", "valid: vx"),
        ("--vary vx", "NAME=VALUES"),
        ("--vary vx=", "empty"),
        ("--vary vx=0:1", "START:STOP:STEP"),
        ("--vary vx=0:1:0", "do not take"),
        ("--vary vx=1:0:0.5", "do not take"),
        ("--vary vx=fast", "takes values like"),
        ("--vary vx=nan", "takes values like"),
        ("--vary vx=0:1e99:1e-99", "10000 runs at most"),
        ("--vary vx=0:1:0.01 --seeds 100", "10000 runs at most"),
        ("--vary vx=1 --vary vx=2", "twice"),
        ("--vary velocity=1", "vx, vy, wz"),
        ("--vary speed=0.5,1", "vary vx"),
        ("--vary push_x=1,2", "--push"),
        ("--vary gait=trot,moonwalk", "valid: auto"),
        ("--vary step_height=1:9:1", "step_height must be from"),
        ("--vary wings:=1,2", "wings"),
        ("--show beauty", "valid: fell"),
        ("--plot absent/sweep.png", "folder"),
        ("--csv notes.csv", "another name"),
        ("--csv same.png", "two names"),
    ],
)
def test_bad_input_is_refused_before_any_run(options, words, tmp_path):
    Path("notes.csv").write_text("mine\n")
    with pytest.raises(InputError, match=words):
        legged(f"{QUICK} {options}")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"notes.csv": "mine\n"}
