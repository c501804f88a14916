"""What `legged simulate` gives of a run: its effort, its table and its film."""

import csv
import json
from pathlib import Path

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from legged_bringup.cli import make_app
from legged_bringup.film.raster import nearest_triangles
from legged_model import InputError, load_robot
from legged_sim.scenario import Scenario, run


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def legged(line):
    return CliRunner().invoke(make_app(line.split()), line.split(), catch_exceptions=False).stdout


def columns(name):
    titles, *rows = csv.reader(Path(name).read_text().splitlines())
    return dict(zip(titles, np.array([[float(cell or "nan") for cell in row] for row in rows]).T))


@pytest.mark.parametrize(
    "walk",
    [
        "quadruped --velocity 0.8 0 0",
        "biped --velocity 0.6 0 0",
        "spider --velocity 0.3 0 0 --actuation position",
    ],
)
def test_the_cost_of_transport_is_that_of_the_tables_torques_and_speeds(walk):
    found = json.loads(legged(f"simulate {walk} --seconds 5 --json --csv run.csv"))
    whole = columns("run.csv")
    table = {name: values[whole["time"] >= 2.5] for name, values in whole.items()}
    robot = load_robot(walk.split()[0])
    torques = np.array([table[f"{name}.torque"] for name in robot.joint_names])
    speeds = np.array([table[f"{name}.velocity"] for name in robot.joint_names])
    power = np.abs(torques * speeds).sum(axis=0).mean()
    cost = power / (table["mass"][0] * 9.81 * table["com_velocity_x"].mean())
    assert found["cost_of_transport"] == pytest.approx(cost, rel=0.015)
    if "position" in walk:  # a servo's torque ripples within a tick, which adds to its RMS
        return
    rms = np.sqrt(np.mean(torques**2, axis=1))
    assert [each["rms_torque"] for each in found["joints"].values()] == pytest.approx(rms, rel=0.06)

    analysed = json.loads(legged(f"analyze run.csv --robot {walk.split()[0]} --json"))
    assert analysed["cost_of_transport"] == pytest.approx(cost, rel=0.1)
    assert analysed["heat"] == pytest.approx(found["heat"], rel=0.1)
    peaks = [np.abs(whole[f"{name}.torque"]).max() for name in robot.joint_names]
    assert [each["peak_torque"] for each in analysed["joints"].values()] == pytest.approx(peaks)


def test_the_table_of_a_run_that_ends_as_it_falls_is_analysed_as_a_walk_and_a_fall():
    line = "simulate biped --velocity 0.57 0 0 --push 3 7 2 --json --csv run.csv"
    ended_at = json.loads(legged(line))["seconds"]
    found = json.loads(legged("analyze run.csv --robot biped --json"))
    (fall,) = found["falls"]
    assert fall["time"] == pytest.approx(ended_at, abs=0.2) and "push" in fall["cause"]
    assert found["distance"] < 3 * 0.57 and found["speed"] == pytest.approx(0.57, abs=0.04)


def test_the_text_has_each_joint_and_playback_has_no_torques():
    text = legged("simulate quadruped --velocity 0.5 0 0 --seconds 1")
    assert "a cost of transport of" in text and "W of heat" in text
    assert all(name in text for name in load_robot("quadruped").joint_names)
    line = "simulate quadruped --sim kinematic --velocity 0.5 0 0 --seconds 1 --csv run.csv --json"
    found, table = json.loads(legged(line)), columns("run.csv")
    assert [found[key] for key in ("cost_of_transport", "heat", "joints")] == [None] * 3
    assert np.isnan(table["front_left_knee.torque"]).all()
    turned = 0.02 * table["front_left_knee.velocity"][1:]
    assert turned == pytest.approx(np.diff(table["front_left_knee.position"]), abs=1e-5)
    assert np.ptp(turned) > 0.05


def test_a_users_gait_is_walked():
    gait = "{name: hobble, left: [0, 0.25], right: [0.5, 0.75], duty: 0.9}"
    Path("gaits.yaml").write_text(f"gaits: [{gait}]")
    result = run(Scenario(sim="kinematic", gait="hobble", seconds=3, gaits_file=Path("gaits.yaml")))
    assert result.gaits[-1] == "hobble" and 0.8 < result.truth.contacts.mean() < 0.95
    line = "simulate quadruped --sim kinematic --seconds 3 --gait hobble --json"
    assert json.loads(legged(f"{line} --gaits-file gaits.yaml"))["steps"] == result.steps > 0


@pytest.mark.parametrize("suffix", ["mp4", "webm", "gif"])
def test_a_film_shows_the_robot_on_its_polygon_as_it_moves(suffix):
    legged(f"simulate spider --sim kinematic --velocity 0.3 0 0 --seconds 0.6 --video run.{suffix}")
    with av.open(f"run.{suffix}") as film:
        frames = list(film.decode(video=0))
    assert len(frames) == 15 and frames[-1].time == pytest.approx(0.56)
    first, last = (np.asarray(frames[n].to_image(), int)[60:-60] for n in (0, -1))  # no words
    for picture in (first, last):
        red, green, _ = picture.T
        assert (picture.max(axis=2) < 80).sum() > 2000  # the spider is black
        assert (green > red + 25).sum() > 5000  # and the polygon is green
    assert (np.abs(first - last).max(axis=2) > 60).sum() > 1000


def test_the_nearer_triangle_hides_the_further_whichever_comes_first():
    level = np.array([(-1, -1, 5), (30, -1, 5), (-1, 30, 5)], float)
    tilted = np.array([(-1, -1, -0.5), (-1, 30, -0.5), (30, -1, 30.5)])  # depth: column + 0.5
    nearest, depths = nearest_triangles(np.array([level, tilted]), 30, 30)
    assert nearest[0, :8].tolist() == [1] * 5 + [0] * 3 and nearest[29, 29] == -1
    assert depths[0, 3] == pytest.approx(3.5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--video run.avi", "valid: .mp4"),
        ("--video absent/run.mp4", "folder"),
        ("--video run.mp4 --seconds 601", "600 s at most"),
        ("--csv run.png --plot run.png", "two names"),
        ("--csv notes.csv --video run.mp4", "was not written by this"),
        ("--gaits-file absent.yaml --csv run.csv", "no file"),
    ],
)
def test_a_bad_output_is_refused_and_nothing_is_lost(options, words, tmp_path):
    Path("notes.csv").write_text("mine\n")
    with pytest.raises(InputError, match=words):
        legged(f"simulate quadruped {options}")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"notes.csv": "mine\n"}
