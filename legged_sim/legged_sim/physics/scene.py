"""A terrain in MuJoCo."""

import math

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from legged_model.terrain import Terrain
from legged_model.terrain.solids import BOX, CYLINDER, SPHERE, solids_of
from legged_sim.physics.robot_model import GEOMS, ROBOT_BIT

WALL_GROUP = 1
SOLIDS = {SPHERE: GEOMS["sphere"], BOX: GEOMS["box"], CYLINDER: GEOMS["cylinder"]}


def add_terrain(spec: mujoco.MjSpec, terrain: Terrain, friction: float, margin: float) -> None:
    """Of a terrain that repeats, this is the first tile and a `margin` around it."""

    def add(kind: mujoco.mjtGeom, **attributes: object) -> None:
        geom = spec.worldbody.add_geom(type=kind, contype=0, conaffinity=ROBOT_BIT, **attributes)
        geom.friction[0] = friction

    if not terrain.repeats:
        add(mujoco.mjtGeom.mjGEOM_PLANE, pos=[0, 0, terrain.floor], size=[0, 0, 1])
    if terrain.heights.size:
        heights = terrain.heights
        if terrain.repeats:
            border = math.ceil(margin / terrain.cell)
            heights = np.pad(heights[:-1, :-1], (border, border + 1), mode="wrap")
        rows, columns = heights.shape
        half_x, half_y = terrain.cell * (columns - 1) / 2, terrain.cell * (rows - 1) / 2
        spec.add_hfield(
            name="ground",
            nrow=rows,
            ncol=columns,
            size=[half_x, half_y, max(np.ptp(heights), 1e-9), margin],
            userdata=heights.ravel(),  # MuJoCo scales these to run from 0 to 1
        )
        middle = [*(terrain.origin + terrain.extent / 2), terrain.floor + heights.min()]
        add(mujoco.mjtGeom.mjGEOM_HFIELD, hfieldname="ground", pos=middle)
    for kind, centre, half, rotation, is_wall in zip(*solids_of(terrain, margin), strict=True):
        add(
            SOLIDS[kind],
            pos=centre,
            quat=np.roll(Rotation.from_matrix(rotation).as_quat(), 1),
            size=[half[0], half[2], 0] if kind == CYLINDER else half,
            group=WALL_GROUP if is_wall else 0,
        )
