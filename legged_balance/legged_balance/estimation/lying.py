"""How high a fallen robot is, when its feet no longer say: it lies on the ground that it walked on.

The impacts of a tumble are too brief for the accelerometer's samples, and the feet skid, so the
estimate of the ground is itself wrong by then. The one from before the tumble is used.
"""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np
import pinocchio as pin

from legged_balance.estimation.floor import LEVEL
from legged_model.arrays import Array, Vector3
from legged_model.description.outline import outline
from legged_model.kinematics.forward import link_frame
from legged_model.numerics.planes import height_at
from legged_model.robot import Robot

TUMBLE = 8  # in sqrt(L / g): about the longest that a robot scrambles before it falls


class Lying:
    """`remember` is for each tick on its feet, and `height` for each on the ground."""

    def __init__(self, robot: Robot) -> None:
        frames = {shape.link: link_frame(robot, shape.link) for shape in robot.shapes}
        self._balls = outline((shape, frames[shape.link].placement) for shape in robot.shapes)
        self._joints = np.array([frames[link].parentJoint for link in self._balls.links])
        self._period, self._due = robot.time_scale, -math.inf
        self._grounds: deque[Array] = deque(maxlen=TUMBLE + 1)

    @property
    def ground(self) -> Array:
        """The plane that it lies on."""
        return self._grounds[0]

    def begin(self, ground: Array) -> None:
        """The estimate starts anew, on this plane."""
        self._grounds.clear()
        self._grounds.append(ground.copy())

    def remember(self, time: float, ground: Array) -> None:
        """`ground` is a plane in `odom`. A slight gradient is noise, and is dropped."""
        if time >= self._due:
            self._due, plane = time + self._period, ground.copy()
            plane[3:] *= math.hypot(*plane[3:]) > LEVEL
            self._grounds.append(plane)

    def height(self, position: Vector3, placements: Sequence[pin.SE3]) -> float:
        """The z of a body at `position` whose lowest point is on the ground.

        `placements` are the joints', from the body's origin and in world axes.
        """
        ground, balls = self.ground, self._balls
        up = np.array([-ground[3], -ground[4], 1.0, 0.0])
        rows = np.array([up @ placement.homogeneous for placement in placements])[self._joints]
        heights = (rows[:, :3] * balls.points).sum(axis=1) + rows[:, 3] - balls.radii
        return float(height_at(ground, position[0], position[1]) - heights.min())
