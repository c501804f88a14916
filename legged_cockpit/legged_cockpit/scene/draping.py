"""Lays the marks of the ground on the terrain that is drawn.

`balance` puts them on one plane through the feet, which passes under every edge and hummock.
"""

import dataclasses

import numpy as np
import pinocchio as pin

from legged_balance.markers.shapes import Shape
from legged_model.arrays import Array
from legged_model.terrain import Ground

ON_THE_GROUND = (
    *("support_polygon", "support_outline", "com_projection"),
    *("zmp", "zmp_trail", "capture_point", "capture_point_trail"),
)
PIECES = 6  # into which an edge of the polygon is cut, so that it can bend
REACH = 0.6  # in L: a surface that is further above or below is a wall's top or a pit's floor
RAISE = 0.005  # in L


def _small_triangles() -> Array:
    """The corners of the pieces of a triangle, as weights of its own three."""
    cells = [(i, j) for i in range(PIECES) for j in range(PIECES - i)]
    corners = [((i, j), (i + 1, j), (i, j + 1)) for i, j in cells]
    corners += [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in cells if i + j < PIECES - 1]
    shares = np.reshape(corners, (-1, 2)) / PIECES
    return np.column_stack((1 - shares.sum(axis=1), shares))


SMALL_TRIANGLES = _small_triangles()


def draped(shape: Shape, ground: Ground, T_map_odom: pin.SE3, leg_length: float) -> Shape:
    """The shape is in odom, and `ground` in the map. One that is not of the ground stays."""
    if not shape.is_visible or shape.name not in (*ON_THE_GROUND, "plumb_line"):
        return shape
    points = _divided(shape)
    in_map = points @ T_map_odom.rotation.T + T_map_odom.translation
    reach = REACH * leg_length
    rises = ground.height_below(in_map + np.array([0, 0, reach])) - in_map[:, 2]
    rises = np.where(np.abs(rises) < 0.99 * reach, rises + RAISE * leg_length, 0.0)
    if shape.name == "plumb_line":
        rises[0] = 0.0  # the centre of mass
    return dataclasses.replace(shape, points=points + rises[:, None] * T_map_odom.rotation[2])


def _divided(shape: Shape) -> Array:
    points = shape.points
    if shape.kind == "triangles":
        triangles = points[: len(points) // 3 * 3].reshape(-1, 3, 3)
        return np.asarray(SMALL_TRIANGLES @ triangles).reshape(-1, 3)
    if shape.name == "support_outline":
        places = np.linspace(0, len(points) - 1, PIECES * (len(points) - 1) + 1)
        return np.column_stack([np.interp(places, range(len(points)), axis) for axis in points.T])
    return points
