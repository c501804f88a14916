"""Shapes of any kind as one cloud of balls, whose convex hull is theirs."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Vector3
from legged_model.robot import Shape

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_RIMS = np.array([(np.cos(a), np.sin(a), end) for a in _ANGLES for end in (-1.0, 1.0)])


@dataclass(frozen=True, eq=False)
class Outline:
    """Balls, in metres, in the frame in which the links' poses were given."""

    points: Array
    radii: Array  # zero but for spheres
    links: tuple[str, ...]  # the owner of each point

    def __len__(self) -> int:
        return len(self.points)

    def extents(self, direction: Vector3) -> Array:
        """How far each ball reaches along a unit direction."""
        return self.points @ direction + self.radii

    def box(self) -> tuple[Vector3, Vector3]:
        """The lowest and the highest corner of the bounding box."""
        radii = self.radii[:, None]
        return (self.points - radii).min(axis=0), (self.points + radii).max(axis=0)


def outline(placed: Iterable[tuple[Shape, pin.SE3]]) -> Outline:
    """Of shapes, each given with the pose of its link."""
    points, radii = [np.empty((0, 3))], [np.empty(0)]
    links: list[str] = []
    for shape, T_link in placed:
        local, pose = _points(shape), T_link * shape.T_link_shape
        points.append(local @ pose.rotation.T + pose.translation)
        radii.append(np.full(len(local), shape.size[0] if shape.kind == "sphere" else 0.0))
        links += [shape.link] * len(local)
    return Outline(np.concatenate(points), np.concatenate(radii), tuple(links))


def _points(shape: Shape) -> Array:
    if shape.vertices is not None:
        return shape.vertices
    if shape.kind == "box":
        return np.array(_CORNERS * shape.size)
    if shape.kind == "cylinder":
        return np.array(_RIMS * (shape.size[0], *shape.size))
    return np.zeros((1, 3))
