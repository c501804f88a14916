"""Compiled distance, normal and ray queries. Each looks only at the solids listed near a point."""

import math
from typing import NamedTuple

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel
from legged_model.terrain.solids import BOX, SPHERE

Surface = tuple[float, float, float, float]  # a distance or a height, then the unit normal
Triple = tuple[float, float, float]

# A row of `Index.solids`: kind, centre, half extents, rotation by rows.
KIND, CENTRE, HALF, ROTATION = 0, 1, 4, 7
BISECTIONS = 30  # of a ray's step across the height function: a billionth of a cell


class Index(NamedTuple):
    """A terrain laid out for kernels, with its solids sorted into square buckets."""

    floor: float
    heights: Array
    x0: float  # of the height grid
    y0: float
    cell: float
    repeats: bool
    solids: Array
    sight: float  # a bucket lists every solid within this distance of it
    bucket_x0: float
    bucket_y0: float
    bucket_size: float
    buckets: Indices  # [y, x, 2]: a range of `members`
    members: Indices


@kernel
def _in_first_tile(index: Index, x: float, y: float) -> tuple[float, float]:
    if not index.repeats:
        return x, y
    rows, columns = index.heights.shape
    return (
        index.x0 + (x - index.x0) % (index.cell * (columns - 1)),
        index.y0 + (y - index.y0) % (index.cell * (rows - 1)),
    )


@kernel
def bucket_at(index: Index, x: float, y: float) -> tuple[int, int]:
    """The range of `members` that are near a point of the first tile."""
    u, v = (x - index.bucket_x0) / index.bucket_size, (y - index.bucket_y0) / index.bucket_size
    if not (0 <= v < index.buckets.shape[0] and 0 <= u < index.buckets.shape[1]):
        return 0, 0
    return index.buckets[int(v), int(u), 0], index.buckets[int(v), int(u), 1]


@kernel
def height_function(index: Index, x: float, y: float) -> Surface:
    """The height and the normal of the ground without its obstacles."""
    x, y = _in_first_tile(index, x, y)
    grid = index.heights
    u, v = (x - index.x0) / index.cell, (y - index.y0) / index.cell
    if not (0 <= u <= grid.shape[1] - 1 and 0 <= v <= grid.shape[0] - 1):
        return index.floor, 0.0, 0.0, 1.0
    i, j = min(int(u), grid.shape[1] - 2), min(int(v), grid.shape[0] - 2)
    if u - i > v - j:
        rise_x, rise_y = grid[j, i + 1] - grid[j, i], grid[j + 1, i + 1] - grid[j, i + 1]
    else:
        rise_x, rise_y = grid[j + 1, i + 1] - grid[j + 1, i], grid[j + 1, i] - grid[j, i]
    height = index.floor + grid[j, i] + (u - i) * rise_x + (v - j) * rise_y
    norm = math.sqrt(rise_x * rise_x + rise_y * rise_y + index.cell * index.cell)
    return height, -rise_x / norm, -rise_y / norm, index.cell / norm


@kernel
def _into_solid(solids: Array, k: int, x: float, y: float, z: float) -> Triple:
    r = ROTATION
    return (
        solids[k, r] * x + solids[k, r + 3] * y + solids[k, r + 6] * z,
        solids[k, r + 1] * x + solids[k, r + 4] * y + solids[k, r + 7] * z,
        solids[k, r + 2] * x + solids[k, r + 5] * y + solids[k, r + 8] * z,
    )


@kernel
def _solid_distance(solids: Array, k: int, x: float, y: float, z: float) -> Surface:
    x, y, z = x - solids[k, CENTRE], y - solids[k, CENTRE + 1], z - solids[k, CENTRE + 2]
    if solids[k, KIND] == SPHERE:
        norm = math.sqrt(x * x + y * y + z * z)
        if norm == 0:
            return -solids[k, HALF], 0.0, 0.0, 1.0
        return norm - solids[k, HALF], x / norm, y / norm, z / norm
    if solids[k, KIND] == BOX:
        x, y, z = _into_solid(solids, k, x, y, z)
        a, b = abs(x) - solids[k, HALF], abs(y) - solids[k, HALF + 1]
    else:
        a, b = math.hypot(x, y) - solids[k, HALF], -math.inf
    c = abs(z) - solids[k, HALF + 2]
    distance = max(a, b, c)
    if distance > 0:
        a, b, c = max(a, 0.0), max(b, 0.0), max(c, 0.0)
        distance = math.sqrt(a * a + b * b + c * c)
        a, b, c = a / distance, b / distance, c / distance
    elif c == distance:
        a, b, c = 0.0, 0.0, 1.0
    else:
        a, b, c = (1.0, 0.0, 0.0) if a == distance else (0.0, 1.0, 0.0)
    c = math.copysign(c, z)
    if solids[k, KIND] != BOX:
        bearing = math.atan2(y, x)
        return distance, a * math.cos(bearing), a * math.sin(bearing), c
    a, b, r = math.copysign(a, x), math.copysign(b, y), ROTATION
    return (
        distance,
        solids[k, r] * a + solids[k, r + 1] * b + solids[k, r + 2] * c,
        solids[k, r + 3] * a + solids[k, r + 4] * b + solids[k, r + 5] * c,
        solids[k, r + 6] * a + solids[k, r + 7] * b + solids[k, r + 8] * c,
    )


@kernel
def nearest(index: Index, x: float, y: float, z: float) -> Surface:
    """The signed distance to the nearest surface, and the direction away from it.

    Solids beyond `index.sight` may be missed. The height function counts as the plane of its
    facet under the point.
    """
    x, y = _in_first_tile(index, x, y)
    height, nx, ny, nz = height_function(index, x, y)
    best = ((z - height) * nz, nx, ny, nz)
    first, last = bucket_at(index, x, y)
    for member in range(first, last):
        found = _solid_distance(index.solids, index.members[member], x, y, z)
        if found[0] < best[0]:
            best = found
    return best


@kernel
def _between_faces(position: float, rate: float, half: float) -> tuple[float, float]:
    if rate == 0:
        return (-math.inf, math.inf) if abs(position) <= half else (math.inf, -math.inf)
    middle, spread = -position / rate, half / abs(rate)
    return middle - spread, middle + spread


@kernel
def _within_radius(a: float, b: float, c: float) -> tuple[float, float]:
    """Where a t² + 2 b t + c is negative."""
    if a == 0:
        return (-math.inf, math.inf) if c <= 0 else (math.inf, -math.inf)
    if b * b < a * c:
        return math.inf, -math.inf
    root = math.sqrt(b * b - a * c)
    return (-b - root) / a, (-b + root) / a


@kernel
def _solid_span(solids: Array, k: int, start: Triple, direction: Triple) -> tuple[float, float]:
    """Where a line enters a solid and where it leaves; the wrong way round for a miss."""
    x, y = start[0] - solids[k, CENTRE], start[1] - solids[k, CENTRE + 1]
    x, y, z = _into_solid(solids, k, x, y, start[2] - solids[k, CENTRE + 2])
    u, v, w = _into_solid(solids, k, direction[0], direction[1], direction[2])
    half = solids[k, HALF]
    low, high = _between_faces(z, w, solids[k, HALF + 2])
    if solids[k, KIND] == SPHERE:
        enter, leave = _within_radius(1.0, x * u + y * v + z * w, x * x + y * y + z * z - half**2)
    elif solids[k, KIND] == BOX:
        enter, leave = _between_faces(x, u, half)
        low, high = max(low, enter), min(high, leave)
        enter, leave = _between_faces(y, v, solids[k, HALF + 1])
    else:
        enter, leave = _within_radius(u * u + v * v, x * u + y * v, x * x + y * y - half**2)
    return max(low, enter), min(high, leave)


@kernel
def _solid_entry(solids: Array, k: int, start: Triple, direction: Triple) -> float:
    """How far along a ray it enters a solid: zero from inside, infinite for a miss."""
    enter, leave = _solid_span(solids, k, start, direction)
    return max(enter, 0.0) if max(enter, 0.0) <= leave else math.inf


@kernel
def height_below(index: Index, x: float, y: float, z: float) -> float:
    """The height of the first surface under a point; z itself if the point is in a solid."""
    x, y = _in_first_tile(index, x, y)
    height = height_function(index, x, y)[0]
    first, last = bucket_at(index, x, y)
    for member in range(first, last):
        fall = _solid_entry(index.solids, index.members[member], (x, y, z), (0.0, 0.0, -1.0))
        height = max(height, z - fall)
    return height


@kernel
def standing_height(index: Index, x: float, y: float, z: float, headroom: float) -> float:
    """The height of the surface under a point, or of the first above it that has headroom."""
    height = height_below(index, x, y, z)
    x, y = _in_first_tile(index, x, y)
    first, last = bucket_at(index, x, y)
    member = first
    while member < last:
        low, high = _solid_span(index.solids, index.members[member], (x, y, 0.0), (0.0, 0.0, 1.0))
        member += 1
        if low <= high and low < height + headroom and high > height:
            height, member = high, first
    return height


@kernel
def _is_underground(index: Index, start: Triple, direction: Triple, along: float) -> bool:
    x, y = start[0] + along * direction[0], start[1] + along * direction[1]
    return bool(start[2] + along * direction[2] <= height_function(index, x, y)[0])


@kernel
def ray(index: Index, start: Triple, heading: Triple, limit: float) -> float:
    """How far along a unit `heading` the first surface is; infinite if beyond `limit`."""
    stride = min(index.sight, index.cell / 4) if index.heights.size else index.sight
    stride = min(stride, limit + 1e-12)
    along = 0.0
    while along <= limit:
        x, y = _in_first_tile(index, start[0] + along * heading[0], start[1] + along * heading[1])
        here, hit = (x, y, start[2] + along * heading[2]), math.inf
        first, last = bucket_at(index, x, y)
        for member in range(first, last):
            hit = min(hit, along + _solid_entry(index.solids, index.members[member], here, heading))
        low, high = along, along + stride
        if _is_underground(index, start, heading, high):
            for _ in range(BISECTIONS):
                middle = (low + high) / 2
                under = _is_underground(index, start, heading, middle)
                low, high = (low, middle) if under else (middle, high)
            hit = min(hit, high)
        along += stride
        if hit <= along:
            return hit if hit <= limit else math.inf
    return math.inf


@kernel
def nearest_to_each(index: Index, points: Array, found: Array) -> None:
    """Fill a row of `found` with what `nearest` gives for each row of `points`."""
    for k in range(len(points)):
        surface = nearest(index, points[k, 0], points[k, 1], points[k, 2])
        found[k, 0], found[k, 1], found[k, 2], found[k, 3] = surface


@kernel
def height_below_each(index: Index, points: Array, found: Array) -> None:
    """Fill `found` with what `height_below` gives for each row of `points`."""
    for k in range(len(points)):
        found[k] = height_below(index, points[k, 0], points[k, 1], points[k, 2])
