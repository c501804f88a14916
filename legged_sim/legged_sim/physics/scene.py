"""A terrain in MuJoCo.

MuJoCo visits every geom at every step, so the model holds only enough of them for the most crowded
place. They are given the shapes of whatever is near as the robot moves.
"""

import math

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from legged_model.arrays import Indices
from legged_model.terrain import Ground, Terrain
from legged_model.terrain.queries import bucket_at
from legged_model.terrain.solids import BOX, CYLINDER, SPHERE
from legged_sim.physics.contacts import GROUND, WALL
from legged_sim.physics.robot_model import GROUND_BIT
from legged_sim.physics.urdf import GEOMS

SOLIDS = {SPHERE: GEOMS["sphere"], BOX: GEOMS["box"], CYLINDER: GEOMS["cylinder"]}
PARKED = (0.0, 0.0, -1e6)  # where a geom waits when it is not needed


class Scene:
    """Of a terrain that repeats, this is the first tile and what a robot in it can reach."""

    def __init__(
        self, spec: mujoco.MjSpec, terrain: Terrain, friction: float, reach: float
    ) -> None:
        self._spec, self._friction = spec, friction
        self._ground = ground = Ground(terrain, reach)
        self._bucket = (0, 0)
        self._geoms = {}
        # The tree of bounding boxes is built once, and these geoms move.
        spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
        if not terrain.repeats:
            self._add(mujoco.mjtGeom.mjGEOM_PLANE, pos=[0, 0, terrain.floor], size=[0, 0, 1])
        if terrain.heights.size:
            self._add_heights(terrain, reach)
        for kind, shape in SOLIDS.items():
            before = np.append(0, np.cumsum(ground.solids.kinds[ground.index.members] == kind))
            most = np.diff(before[ground.index.buckets]).max(initial=0)
            # Unless it starts out turned, MuJoCo takes a geom to have its body's axes for ever.
            askew = {"pos": PARKED, "size": [1, 1, 1], "quat": [1, 2, 3, 4]}
            self._geoms[kind] = [self._add(shape, **askew) for _ in range(most)]

    def follow(self, model: mujoco.MjModel, x: float, y: float, roles: Indices) -> None:
        """Set out the solids near a point, and mark in `roles` the geoms that are walls."""
        index, solids = self._ground.index, self._ground.solids
        if not len(index.members) or (bucket := bucket_at(index, x, y)) == self._bucket:
            return
        self._bucket = bucket
        near = index.members[slice(*bucket)]
        for kind, geoms in self._geoms.items():
            chosen, ids = near[solids.kinds[near] == kind], [geom.id for geom in geoms]
            model.geom_pos[ids] = PARKED
            if len(chosen):
                used, halves = ids[: len(chosen)], solids.halves[chosen]
                turns = Rotation.from_matrix(solids.rotations[chosen]).as_quat()
                model.geom_pos[used] = solids.centres[chosen]
                model.geom_quat[used] = np.roll(turns, 1, axis=1)
                model.geom_size[used] = halves[:, [0, 2, 1]] if kind == CYLINDER else halves
                model.geom_rbound[used] = np.linalg.norm(halves, axis=1)
                model.geom_aabb[used, 3:] = halves
                roles[used] = np.where(solids.is_wall[chosen], WALL, GROUND)

    def _add(self, kind: mujoco.mjtGeom, **attributes: object) -> mujoco.MjsGeom:
        geom = self._spec.worldbody.add_geom(
            type=kind, contype=0, conaffinity=GROUND_BIT, **attributes
        )
        geom.friction[0], geom.condim, geom.priority = self._friction, 3, 0  # not a maker's default
        return geom

    def _add_heights(self, terrain: Terrain, reach: float) -> None:
        heights = terrain.heights
        if terrain.repeats:
            border = math.ceil(reach / terrain.cell)
            heights = np.pad(heights[:-1, :-1], (border, border + 1), mode="wrap")
        rows, columns = heights.shape
        half_x, half_y = terrain.cell * (columns - 1) / 2, terrain.cell * (rows - 1) / 2
        self._spec.add_hfield(
            name="ground",
            nrow=rows,
            ncol=columns,
            size=[half_x, half_y, max(np.ptp(heights), 1e-9), reach],
            userdata=heights.ravel(),  # MuJoCo scales these to run from 0 to 1
        )
        middle = [*(terrain.origin + terrain.extent / 2), terrain.floor + heights.min()]
        self._add(mujoco.mjtGeom.mjGEOM_HFIELD, hfieldname="ground", pos=middle)
