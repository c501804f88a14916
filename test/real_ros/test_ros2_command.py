"""The manual's `ros2` commands, and the keyboard's teleop."""

import os
import pty
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.graph import Simulation
from support.real_ros import needs, ros2

MANUAL = Path(__file__).parents[2] / "docs" / "ros.md"
pytestmark = [pytest.mark.ros, needs("ros2topic", "ros2param", "ros2service")]


@pytest.fixture(scope="module")
def sim():
    with Simulation("nodes:=simulator,gait,balance") as simulation:
        yield simulation
        subprocess.run(["ros2", "daemon", "stop"], env=simulation.environment, check=True)


def manuals(sim, start):
    """Runs the manual's line that starts so."""
    (line,) = re.findall(rf"^ros2 ({start}.*)", MANUAL.read_text(), re.MULTILINE)
    return ros2(sim, *shlex.split(line, comments=True))


def test_topics_drive_and_report(sim):
    sim.reset()
    manuals(sim, "topic pub")
    assert sim.position[0] > 0.2
    sim.run(2.0)
    assert float(manuals(sim, "topic echo").split("---")[0].split()[-1]) > 0


def test_parameters_are_described_checked_and_live(sim):
    sim.reset()
    height = sim.position[2]
    assert "Max value" in manuals(sim, "param describe")
    assert "successful" in manuals(sim, "param set")
    sim.run(1.0)
    assert sim.position[2] < height - 0.03
    assert "ride_height: 0.8" in ros2(sim, "param", "dump", "/gait")


def test_services_change_the_gait_push_and_stop(sim):
    sim.reset()
    for service in ("set_gait", "push", "emergency_stop"):
        assert "success=True" in manuals(sim, f"service call /{service}")
    sim.until(lambda: sim.states[-1].mode == "stopped")


@needs("teleop_twist_keyboard")
@pytest.mark.parametrize("stamped", [False, True])
def test_the_keyboard_drives(sim, stamped):
    sim.reset()
    keys, terminal = pty.openpty()
    program = ("ros2", "run", *["teleop_twist_keyboard"] * 2)
    teleop = sim.start(*program, "--ros-args", "-p", f"stamped:={stamped}", stdin=terminal)
    try:
        sim.until(lambda: os.write(keys, b"i") and sim.run(0.1)[0] > 0.3 and sim.position[0] > 0.5)
    finally:
        teleop.may_end = True
        sim.until(lambda: os.write(keys, b"\x03") and sim.run(0.1) is not None and teleop.has_ended)
        os.close(keys)
        os.close(terminal)
    assert sim.is_up
