"""Every output is whole or absent, and replaces nothing that the run read."""

import resource
import signal
import subprocess
import sys
import time

import pytest
from matplotlib.figure import Figure
from PIL import Image
from typer.testing import CliRunner

from legged_bringup.cli import make_app
from legged_model import InputError, load_robot

SIMULATE = "simulate spider --sim kinematic --seconds 0.2"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def legged(line):
    return CliRunner().invoke(make_app(line.split()), line.split(), catch_exceptions=False)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        f"{SIMULATE} --terrain hills.yaml --plot hills.png",
        f"{SIMULATE} --terrain hills.png --plot symbolic.png",
        f"{SIMULATE} --terrain hills.yaml --plot hard.png",
        "inspect robot.urdf --plot urdf.png",
        "inspect robot.urdf --plot skin.png",
    ],
)
def test_no_output_replaces_an_input(line, tmp_path):
    for name in ("hills.png", "skin.png"):
        Image.new("L", (8, 8)).save(name)
    (tmp_path / "hills.yaml").write_text("heightmap: {image: hills.png, width: 4, height: 0.1}")
    skin = '<material name="skin"><texture filename="skin.png"/></material></robot>'
    (tmp_path / "robot.urdf").write_text(load_robot("quadruped").urdf.replace("</robot>", skin))
    (tmp_path / "symbolic.png").symlink_to("hills.png")
    (tmp_path / "hard.png").hardlink_to("hills.png")
    (tmp_path / "urdf.png").symlink_to("robot.urdf")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="which this run reads"):
        legged(line)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "line",
    [
        f"{SIMULATE} --plot old.png",
        "inspect quadruped --plot old.png",
        "inspect quadruped --save new.yaml",
        "inspect quadruped --ros2-control new.yaml",
        "inspect quadruped --gazebo new",
    ],
)
def test_a_full_disk_leaves_what_was_there(line, tmp_path):
    legged(SIMULATE)  # so that no kernel is cached under the limit
    (tmp_path / "old.png").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"cannot write .*too large"):
            legged(line)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == {tmp_path / "old.png": b"old"}


def test_ctrl_c_while_it_draws_leaves_what_was_there(tmp_path, monkeypatch):
    def interrupted(_, path, **__):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(Figure, "savefig", interrupted)
    (tmp_path / "old.png").write_bytes(b"old")
    assert legged(f"{SIMULATE} --plot old.png").exit_code
    assert contents(tmp_path) == {tmp_path / "old.png": b"old"}


@pytest.mark.parametrize("delay", [0.02, 0.3])
@pytest.mark.parametrize("program", ["legged", "simulator"])
def test_ctrl_c_while_a_program_starts_is_quiet(program, delay):
    script = f"from legged_setup.programs import {program} as main; print(flush=True); main()"
    words = [sys.executable, "-c", script, "simulate", "quadruped", "--seconds", "600"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(delay)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode in (-signal.SIGINT, 130)
