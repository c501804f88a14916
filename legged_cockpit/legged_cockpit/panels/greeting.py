"""What a page is told once, when it opens."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from legged_balance.markers import polygon, scene
from legged_balance.pendulum import PendulumSettings
from legged_cockpit.panels.driving import Stage
from legged_cockpit.panels.readings import PLOT_SECONDS
from legged_cockpit.scene import footprints, land
from legged_cockpit.scene.meshes import rgb_of
from legged_cockpit.web.requests import STRONGEST_PUSH
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.planar import CYCLES
from legged_model.parameters import declared
from legged_model.robot import Robot
from legged_sim.scenes import SCENES

COLORS = {
    "com": rgb_of(scene.COM),
    "zmp": rgb_of(scene.ZMP),
    "capture": rgb_of(scene.CAPTURE_POINT),
    "plan": rgb_of(scene.PLAN),
    "support": rgb_of(polygon.INSIDE),
    "footprint": footprints.COLOR,
    "sky": land.SKY,
}


def greeting(robot: Robot, stages: Sequence[Stage], namespace: str) -> dict[str, Any]:
    """The `hello` message: the robot's sizes in SI units, and the choices that the page offers."""
    span = max(float(np.linalg.norm(leg.home[:2])) for leg in robot.legs)
    return {
        "kind": "hello",
        "name": robot.name,
        "namespace": namespace.strip("/"),
        "mass": robot.mass,
        "legs": [
            {"name": leg.name, "short": f"{'L' if leg.side > 0 else 'R'}{leg.row + 1}"}
            for leg in robot.legs
        ],
        "sole": None if (sole := robot.legs[0].sole) is None else sole.tolist(),
        "length": robot.leg_length,
        "span": span,
        "height": robot.com_height,
        "speed_scale": robot.speed_scale,
        "stages": [vars(stage) for stage in stages],
        "strongest_push": STRONGEST_PUSH,
        "plot_seconds": PLOT_SECONDS,
        "terrains": SCENES,
        "colors": COLORS,
        "improvise": list(declared(ImproviseSettings)),
        "cycles": list(CYCLES),
        "pendulum": [vars(each) for each in PendulumSettings.parameters()],
    }
