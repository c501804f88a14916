"""A terrain as triangles, for markers, pictures and Gazebo."""

import itertools
import math

import numpy as np
import trimesh

from legged_model.arrays import Array, Indices
from legged_model.terrain.description import Terrain
from legged_model.terrain.solids import BOX, CYLINDER, SPHERE, solids_of

MOST_SAMPLES = 100  # along a side of the height function; a finer one is thinned for display


def terrain_mesh(
    terrain: Terrain, around: tuple[float, float] = (0.0, 0.0)
) -> tuple[Array, Indices]:
    """Vertices (n, 3) and triangles (m, 3) of all but the endless floor.

    Of a terrain that repeats, this is one period, centred within an eighth of one on `around`.
    """
    unit = {
        SPHERE: trimesh.creation.icosphere(subdivisions=2),
        BOX: trimesh.creation.box(extents=(2, 2, 2)),
        CYLINDER: trimesh.creation.cylinder(radius=1, height=2, sections=12),
    }
    corner = terrain.origin
    if terrain.repeats:
        stride = np.ceil(terrain.extent / terrain.cell / 4) * terrain.cell
        corner = corner + np.round((around - terrain.extent / 2 - corner) / stride) * stride
    parts = [_surface(terrain, corner)] if terrain.heights.size else []
    for kind, centre, half, rotation, _ in zip(*solids_of(terrain), strict=True):
        if terrain.repeats:
            if np.any((centre[:2] - terrain.origin) // terrain.extent):
                continue
            centre[:2] = corner + (centre[:2] - corner) % terrain.extent
        parts.append(((unit[kind].vertices * half) @ rotation.T + centre, unit[kind].faces))
    starts = itertools.accumulate((len(vertices) for vertices, _ in parts), initial=0)
    faces = [faces + start for (_, faces), start in zip(parts, starts, strict=False)]
    return (
        np.concatenate([np.zeros((0, 3)), *(vertices for vertices, _ in parts)]),
        np.concatenate([np.zeros((0, 3), np.int64), *faces]),
    )


def height_mesh(terrain: Terrain, columns: Indices, rows: Indices) -> tuple[Array, Indices]:
    """The height function through these samples. If it repeats, they may lie beyond its grid."""
    i, j = np.meshgrid(columns, rows)
    cells = np.array(terrain.heights.shape[::-1]) - 1
    heights = terrain.heights[(j % cells[1], i % cells[0]) if terrain.repeats else (j, i)]
    points = np.dstack([terrain.origin + terrain.cell * np.dstack([i, j]), terrain.floor + heights])
    number = np.arange(i.size).reshape(i.shape)
    a, b, c, d = number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]
    return points.reshape(-1, 3), np.dstack([a, b, c, a, c, d]).reshape(-1, 3)


def _surface(terrain: Terrain, corner: Array) -> tuple[Array, Indices]:
    first = np.round((corner - terrain.origin) / terrain.cell).astype(int)
    cells = np.array(terrain.heights.shape[::-1]) - 1
    columns, rows = (
        start + np.append(np.arange(0, count, math.ceil(count / MOST_SAMPLES)), count)
        for start, count in zip(first, cells, strict=True)
    )
    return height_mesh(terrain, columns, rows)
