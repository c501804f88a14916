"""A terrain's obstacles as three kinds of convex solid, for queries, physics and meshes."""

import itertools
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from legged_model.arrays import Array, Flags, Indices
from legged_model.terrain.description import Terrain

SPHERE, BOX, CYLINDER = 0, 1, 2  # a cylinder is upright


class Solids(NamedTuple):
    """A row for each convex solid. Map frame, metres."""

    kinds: Indices
    centres: Array  # (solids, 3)
    halves: Array  # (solids, 3): half extents along the solid's own axes
    rotations: Array  # (solids, 3, 3)
    is_wall: Flags

    def half_bounds(self) -> Array:
        """Half extents of the boxes, along the map's axes, that hold the solids."""
        bounds: Array = np.einsum("nij,nj->ni", np.abs(self.rotations), self.halves)
        return bounds


def solids_of(terrain: Terrain, margin: float = 0.0) -> Solids:
    """The solids; for a terrain that repeats, all those within `margin` of its first tile."""
    spheres, boxes = terrain.spheres, terrain.boxes
    rows = [(SPHERE, *centre, r, r, r, 0, 0, 0, False) for *centre, r in spheres]
    rows += [(BOX, *box[:3], *box[3:6] / 2, *box[6:], False) for box in boxes]
    posts = set()
    for x0, y0, x1, y1, radius, top in terrain.walls:
        z, half_height = (top + terrain.floor) / 2, (top - terrain.floor) / 2
        length, yaw = np.hypot(x1 - x0, y1 - y0), np.arctan2(y1 - y0, x1 - x0)
        if length > 0:
            middle = ((x0 + x1) / 2, (y0 + y1) / 2, z)
            rows.append((BOX, *middle, length / 2, radius, half_height, 0, 0, yaw, True))
        posts |= {(x, y, z, radius, radius, half_height) for x, y in ((x0, y0), (x1, y1))}
    rows += [(CYLINDER, *post, 0, 0, 0, True) for post in sorted(posts)]
    table = np.array(rows, dtype=float).reshape(-1, 11)
    if terrain.repeats:
        table = _tiled(table, terrain, margin)
    rotations = np.zeros((0, 3, 3))
    if len(table):
        rotations = Rotation.from_euler("xyz", table[:, 7:10]).as_matrix()
    return Solids(
        kinds=table[:, 0].astype(np.int64),
        centres=table[:, 1:4].copy(),
        halves=table[:, 4:7].copy(),
        rotations=np.ascontiguousarray(rotations),
        is_wall=table[:, 10] > 0,
    )


def _tiled(table: Array, terrain: Terrain, margin: float) -> Array:
    extent = terrain.extent
    middle = terrain.origin + extent / 2
    reach = extent / 2 + margin + np.linalg.norm(table[:, 4:7], axis=1, keepdims=True)
    copies = []
    for tile in itertools.product((-1, 0, 1), repeat=2):
        copy = table.copy()
        copy[:, 1:3] = terrain.origin + (copy[:, 1:3] - terrain.origin) % extent + extent * tile
        copies.append(copy[np.all(np.abs(copy[:, 1:3] - middle) <= reach, axis=1)])
    return np.concatenate(copies)
