"""A terrain made ready for questions, at a cost that does not grow with its size."""

import numpy as np
from numpy.typing import ArrayLike

from legged_model.arrays import Array, Indices
from legged_model.terrain import queries
from legged_model.terrain.description import Terrain
from legged_model.terrain.solids import Solids, solids_of

MAX_BUCKETS = 512  # along a side; a larger world gets larger buckets
MAX_MEMBERS = 4_000_000  # so do solids that would fill the buckets with more entries than this


class Ground:
    """Answers questions about a `Terrain`: distances, normals, heights and rays.

    A point is x, y and z in metres, in the map frame. Give one, or an array of shape (..., 3), to
    get as many answers. A question costs the same however large the terrain is, because only nearby
    obstacles are looked at: a distance is exact up to `sight` metres, and no less than `sight`
    beyond that.
    """

    def __init__(self, terrain: Terrain, sight: float) -> None:
        self.terrain = terrain
        self.solids = solids = solids_of(terrain, sight)
        corner, size, buckets, members = _sort_into_buckets(solids, sight)
        axes = solids.rotations.transpose(0, 2, 1).reshape(-1, 9)
        self.index = queries.Index(
            floor=terrain.floor,
            heights=terrain.heights,
            x0=float(terrain.origin[0]),
            y0=float(terrain.origin[1]),
            cell=terrain.cell,
            repeats=bool(terrain.repeats),
            solids=np.ascontiguousarray(np.c_[solids.kinds, solids.centres, solids.halves, axes]),
            sight=float(sight),
            bucket_x0=float(corner[0]),
            bucket_y0=float(corner[1]),
            bucket_size=size,
            buckets=buckets,
            members=members,
            tiles=np.zeros((0, 0, 3)),
        )

    def distance(self, points: ArrayLike) -> Array:
        """The distance from each point to the nearest surface, in metres; negative inside."""
        return self._nearest(points)[..., 0]

    def normal(self, points: ArrayLike) -> Array:
        """For each point, the unit vector that leads away from the nearest surface."""
        return self._nearest(points)[..., 1:]

    def height_below(self, points: ArrayLike) -> Array:
        """The z of the first surface under each point, or the point's own if it is in a solid."""
        points = np.array(points, dtype=float, order="C")
        found = np.empty(points.shape[:-1])
        queries.height_below_each(self.index, points.reshape(-1, 3), found.reshape(-1))
        return found

    def ray(self, start: ArrayLike, direction: ArrayLike, limit: float) -> float:
        """The distance in metres from `start` to the first surface along `direction`.

        It is infinite if there is none within `limit` metres. `direction` may have any length but
        zero.
        """
        direction = np.asarray(direction, dtype=float)
        x, y, z = np.asarray(start, dtype=float)
        u, v, w = direction / np.linalg.norm(direction)
        return queries.ray(self.index, (x, y, z), (u, v, w), float(limit))

    def _nearest(self, points: ArrayLike) -> Array:
        points = np.array(points, dtype=float, order="C")
        found = np.empty((*points.shape[:-1], 4))
        queries.nearest_to_each(self.index, points.reshape(-1, 3), found.reshape(-1, 4))
        return found


def _sort_into_buckets(solids: Solids, sight: float) -> tuple[Array, float, Indices, Indices]:
    """The buckets' lowest corner and size, the range of members in each, and the members."""
    if not len(solids.kinds):
        return np.zeros(2), 1.0, np.zeros((0, 0, 2), np.int64), np.zeros(0, np.int64)
    reach = solids.half_bounds()[:, :2] + sight
    low, high = solids.centres[:, :2] - reach, solids.centres[:, :2] + reach
    corner = low.min(axis=0)
    span = float(np.max(high - corner))
    area = float(np.prod(2 * reach, axis=1).sum())
    size = max(sight, span / MAX_BUCKETS, (area / MAX_MEMBERS) ** 0.5)
    first, last = ((low - corner) // size).astype(int), ((high - corner) // size).astype(int) + 1
    columns, rows = last.max(axis=0)
    numbers = np.arange(rows * columns).reshape(rows, columns)
    covered = [numbers[a[1] : b[1], a[0] : b[0]].ravel() for a, b in zip(first, last, strict=True)]
    homes = np.concatenate(covered)
    owners = np.repeat(np.arange(len(covered)), [len(each) for each in covered])
    counts = np.bincount(homes, minlength=rows * columns)
    ends = np.cumsum(counts)
    buckets = np.stack([ends - counts, ends], axis=1).reshape(rows, columns, 2)
    return corner, float(size), buckets, owners[np.argsort(homes, kind="stable")]
