"""RViz 2 on a virtual screen."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from legged_balance.markers.scene import CAPTURE_POINT, ZMP
from support.graph import Simulation
from support.real_ros import launch, needs

GO2 = Path(__file__).parents[3] / "shared/makers/go2/go2.urdf"
DISPLAYS, VIEW = (44, 85, 215, 220), (470, 70, 1260, 760)  # in the window, in pixels
HEALTHY, IN_ERROR = (40, 120, 197), (178, 23, 46)  # the colours of a display's name
pytestmark = [
    pytest.mark.ros,
    needs("ros2launch", "rviz2", "robot_state_publisher"),
    pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed"),
]


@pytest.fixture
def screen(monkeypatch):
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, pass_fds=[writer]) as server, os.fdopen(reader) as number:
        os.close(writer)
        monkeypatch.setenv("DISPLAY", display := f":{number.readline().strip()}")
        yield display
        server.terminate()


def count(picture, box, colour):
    """Of the pixels that have this hue, however they are lit."""
    pixels = np.asarray(picture.convert("RGB").crop(box), dtype=float).reshape(-1, 3)
    pixels = pixels[pixels.max(axis=1) > 90]
    hues = pixels / pixels.max(axis=1, keepdims=True)
    return (np.abs(hues - np.divide(colour[:3], max(colour[:3]))) < 0.08).all(axis=1).sum()


@pytest.mark.parametrize(
    ("robot", "namespace", "arguments"),
    [
        (GO2, "", ["gait:=walk"]),
        ("spider", "webb", ["terrain:=stairs"]),
        ("biped", "bob", ["tf:=namespaced"]),
    ],
)
def test_it_shows_why_the_robot_stays_up_with_no_display_in_error(
    robot, namespace, arguments, screen, tmp_path
):
    if robot is GO2 and not GO2.exists():
        pytest.skip("../shared/makers is absent")
    command = launch("bringup.launch.py", f"robot:={robot}")
    with Simulation(*arguments, namespace=namespace, command=command) as sim:
        sim.until(lambda: "OpenGl version" in sim.graph.output, "RViz")
        sim.run(5.0, (0.3, 0, 0.15))
        (picture := ImageGrab.grab(xdisplay=screen)).save(tmp_path / "rviz.png")
        assert "[ERROR]" not in sim.graph.output
    assert count(picture, DISPLAYS, HEALTHY) > 100
    assert count(picture, DISPLAYS, IN_ERROR) == 0
    if "terrain:=stairs" not in arguments:  # a step can hide a point on the ground's plane
        assert min(count(picture, VIEW, colour) for colour in (ZMP, CAPTURE_POINT)) > 20
