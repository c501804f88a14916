"""`./run`, once it is set up."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

RUN = Path(__file__).parents[2] / "run"
pytestmark = pytest.mark.skipif(
    not Path(sys.prefix, "packages.stamp").exists(), reason="needs ./run's own environment"
)


def test_it_becomes_the_command_in_the_callers_folder(tmp_path):
    code = "import os, sys; from legged_msgs.msg import GaitPlan; print(os.getpid(), os.getcwd())"
    command = [RUN, "python", "-c", f"{code}; sys.exit(7)"]
    environment = {name: os.environ[name] for name in ("PATH", "HOME")}
    if "ROS_DISTRO" in os.environ:
        environment = None
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as child:
        assert child.stdout.read().decode() == f"{child.pid} {tmp_path}\n"
    assert child.returncode == 7


def test_with_no_command_it_says_how_to_use_it():
    result = subprocess.run([RUN], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "") and "usage" in result.stderr


def test_ctrl_c_while_python_itself_starts_is_quiet():
    command = [RUN, "legged", "simulate", "quadruped", "--seconds", "600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as child:
        while "python" not in Path(f"/proc/{child.pid}/exe").resolve().name:
            time.sleep(0.001)
        time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[1] == b""
    assert child.returncode in (-signal.SIGINT, 130)
