"""Where the feet have been. The oldest prints shrink away and are used again."""

import numpy as np
import viser

from legged_model.arrays import Vector3
from legged_model.numerics.rotations import surface_frame
from legged_model.robot import Robot

PRINTS_A_LEG = 24
COLOR = (176, 196, 224)
OPACITY = 0.4
RADIUS, RAISE = 0.055, 0.003  # in L
CORNERS = 12  # of a round foot's print
SHRINKING = 0.4  # the share of its life in which a print shrinks


class Footprints:
    """One mesh that holds every print, in the map frame."""

    def __init__(self, scene: viser.SceneApi, name: str, robot: Robot) -> None:
        count, length, leg = PRINTS_A_LEG * len(robot.legs), robot.leg_length, robot.legs[0]
        self.capacity = count
        if leg.sole is None:
            angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
            outline = RADIUS * length * np.column_stack((np.cos(angles), np.sin(angles)))
        else:
            outline = (leg.contact_points - leg.home)[:, :2]
        corners = len(outline)
        self._outline = np.column_stack((outline, np.full(corners, RAISE * length)))
        self._centres, self._corners = np.zeros((count, 1, 3)), np.zeros((count, corners, 3))
        self._made = self._shown = 0
        fan = np.array([(0, i, i + 1) for i in range(1, corners - 1)])
        self._mesh = scene.add_mesh_simple(
            name,
            self._corners.reshape(-1, 3),
            (fan + corners * np.arange(count)[:, None, None]).reshape(-1, 3),
            color=COLOR,
            opacity=OPACITY,
            cast_shadow=False,
            receive_shadow=False,
        )

    def add(self, position: Vector3, normal: Vector3, yaw: float) -> None:
        """A print at `position` (m), across a unit `normal` and turned by `yaw` (rad)."""
        slot = self._made % len(self._centres)
        self._centres[slot] = position
        self._corners[slot] = self._outline @ surface_frame(normal, yaw).T
        self._made += 1

    def clear(self) -> None:
        """Remove every print, at the next `show`."""
        self._corners[:] = 0.0
        self._made, self._shown = 0, -1

    def show(self) -> None:
        """Send the mesh to the pages, if it has changed."""
        if self._shown != self._made:
            self._shown, count = self._made, len(self._centres)
            age = (self._made - 1 - np.arange(count)) % count / count
            size = np.minimum((1 - age) / SHRINKING, 1.0)[:, None, None]
            corners = self._centres + size * self._corners
            self._mesh.vertices = corners.reshape(-1, 3).astype(np.float32)
