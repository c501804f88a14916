"""Where the feet have been. The oldest prints fade and are used again."""

import numpy as np
import pinocchio as pin
import trimesh
import viser

from legged_cockpit.scene.body import wxyz_of
from legged_model.arrays import Vector3
from legged_model.robot import Robot

PRINTS_A_LEG = 24
COLOR = (176, 196, 224)
OPACITY = 0.5
RADIUS, THICKNESS = 0.055, 0.006  # in L


class Footprints:
    def __init__(self, scene: viser.SceneApi, name: str, robot: Robot) -> None:
        count, length, sole = PRINTS_A_LEG * len(robot.legs), robot.leg_length, robot.legs[0].sole
        if sole is None:
            mark = trimesh.creation.cylinder(RADIUS * length, THICKNESS * length, sections=16)
        else:
            mark = trimesh.creation.box(extents=(*2 * sole, THICKNESS * length))
        self._positions, self._wxyzs = np.zeros((count, 3)), np.tile([1.0, 0, 0, 0], (count, 1))
        self._made, self._shown = 0, 0
        self._marks = scene.add_batched_meshes_simple(
            name,
            mark.vertices,
            mark.faces,
            self._wxyzs,
            self._positions,
            batched_scales=np.zeros(count),
            batched_colors=COLOR,
            batched_opacities=np.zeros(count),
            lod="off",
            flat_shading=True,
            cast_shadow=False,
            receive_shadow=False,
        )

    def add(self, position: Vector3, normal: Vector3, yaw: float) -> None:
        tilt = pin.Quaternion.FromTwoVectors(np.array([0.0, 0.0, 1.0]), normal).matrix()
        slot = self._made % len(self._positions)
        self._positions[slot] = position
        self._wxyzs[slot] = wxyz_of(tilt @ pin.rpy.rpyToMatrix(0.0, 0.0, yaw))
        self._made += 1

    def clear(self) -> None:
        self._made, self._shown = 0, -1

    def show(self) -> None:
        if self._shown == self._made:
            return
        self._shown, count = self._made, len(self._positions)
        age = (self._made - 1 - np.arange(count)) % count
        self._marks.batched_positions, self._marks.batched_wxyzs = self._positions, self._wxyzs
        self._marks.batched_scales = (age < self._made).astype(np.float32)
        self._marks.batched_opacities = (OPACITY * (1 - age / count)).astype(np.float32)
