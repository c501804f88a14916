"""ROS's own tools have no wheels, so their tests run only where a ROS 2 is sourced."""

import subprocess
from pathlib import Path

import pytest

from legged_ros.release import package_version

LAUNCH_FILES = Path(__file__).parents[2] / "legged_bringup" / "launch"


def needs(*packages):
    absent = [name for name in packages if package_version(name) is None]
    return pytest.mark.skipif(bool(absent), reason=f"source a ROS 2 with {', '.join(absent)}")


def launch(file, *arguments):
    """The command. Its launcher passes signals on to the nodes."""
    return ("ros2", "launch", "--noninteractive", str(LAUNCH_FILES / file), *arguments)


def ros2(probe, *words):
    """Runs the `ros2` command in the probe's domain, and gives what it printed."""
    process = probe.start("ros2", *map(str, words))
    process.may_end = True
    probe.until(lambda: process.has_ended, subprocess.list2cmdline(["ros2", *map(str, words)]))
    assert process.popen.returncode == 0, process.output
    return process.output
