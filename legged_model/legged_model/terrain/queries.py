"""Compiled distance, normal and ray queries. Each looks only at the solids listed near a point."""

import math
from typing import NamedTuple

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import borrowing, inlined, jitable, kernel
from legged_model.numerics.small_matrices import clamp
from legged_model.numerics.triples import Triple, between, direction_and_length, dot, moved
from legged_model.terrain.solids import BOX, SPHERE

Surface = tuple[float, float, float, float]  # a distance or a height, then the unit normal

# A row of `Index.solids`: kind, centre, half extents, and its three axes.
KIND, CENTRE, HALF, AXES = 0, 1, 4, 7
RISER_SIGHT = 0.15  # of `Index.sight`: a riser among tiles is missed from further away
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
    tiles: Array  # [y, x, 3], or none: see `tiles`. They lie where `heights` do, and replace them


@inlined
def _in_first_tile(index: Index, x: float, y: float) -> tuple[float, float]:
    if not index.repeats:
        return x, y
    rows, columns = index.heights.shape
    return (
        index.x0 + (x - index.x0) % (index.cell * (columns - 1)),
        index.y0 + (y - index.y0) % (index.cell * (rows - 1)),
    )


@kernel
@borrowing
def bucket_at(index: Index, x: float, y: float) -> tuple[int, int]:
    """The range of `members` that are near a point of the first tile."""
    u, v = (x - index.bucket_x0) / index.bucket_size, (y - index.bucket_y0) / index.bucket_size
    if not (0 <= v < index.buckets.shape[0] and 0 <= u < index.buckets.shape[1]):
        return 0, 0
    return index.buckets[int(v), int(u), 0], index.buckets[int(v), int(u), 1]


@inlined
def _on_tile(index: Index, i: int, j: int, u: float, v: float) -> float:
    """The height of one tile's plane, at a place that is counted in cells."""
    tiles = index.tiles
    return float(
        tiles[j, i, 0] + index.cell * (tiles[j, i, 1] * (u - i) + tiles[j, i, 2] * (v - j))
    )


@inlined
def _riser_distance(index: Index, x: float, y: float, z: float, best: Surface) -> Surface:
    """`best` is to the tile under a point, and the side or the edge of another may be nearer."""
    u, v = (x - index.x0) / index.cell, (y - index.y0) / index.cell
    rows, columns, _ = index.tiles.shape
    if not (-0.5 < u < columns - 0.5 and -0.5 < v < rows - 0.5):
        return best
    cells = min(abs(best[0]), RISER_SIGHT * index.sight) / index.cell
    stride = int(cells / 2) + 1
    for j in range(max(int(v + 0.5 - cells), 0), min(int(v + 0.5 + cells) + 1, rows), stride):
        for i in range(
            max(int(u + 0.5 - cells), 0), min(int(u + 0.5 + cells) + 1, columns), stride
        ):
            a, b = u - clamp(u, i - 0.5, i + 0.5), v - clamp(v, j - 0.5, j + 0.5)
            above = z - _on_tile(index, i, j, u - a, v - b)
            if (a or b) and best[0] > 0:
                way, distance = direction_and_length(
                    (a * index.cell, b * index.cell, max(above, 0.0))
                )
                best = (distance, *way) if distance < best[0] else best
            elif (a or b) and above > 0:
                way, depth = direction_and_length((-a * index.cell, -b * index.cell, 0.0))
                best = (-depth, *way) if -depth > best[0] else best
    return best


@inlined
@borrowing
def height_function(index: Index, x: float, y: float) -> Surface:
    """The height and the normal of the ground without its obstacles."""
    x, y = _in_first_tile(index, x, y)
    grid = index.heights
    u, v = (x - index.x0) / index.cell, (y - index.y0) / index.cell
    if -0.5 < u < index.tiles.shape[1] - 0.5 and -0.5 < v < index.tiles.shape[0] - 0.5:
        i, j = int(u + 0.5), int(v + 0.5)
        slope_x, slope_y = index.tiles[j, i, 1], index.tiles[j, i, 2]
        norm = math.sqrt(slope_x * slope_x + slope_y * slope_y + 1)
        return _on_tile(index, i, j, u, v), -slope_x / norm, -slope_y / norm, 1 / norm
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


@inlined
def _triple(solids: Array, k: int, first: int) -> Triple:
    """Three numbers of a solid's row. A slice would cost more."""
    return solids[k, first], solids[k, first + 1], solids[k, first + 2]


@inlined
def _axes(solids: Array, k: int) -> tuple[Triple, Triple, Triple]:
    """A solid's own x, y and z, in the map."""
    return _triple(solids, k, AXES), _triple(solids, k, AXES + 3), _triple(solids, k, AXES + 6)


@inlined
def _into_solid(solids: Array, k: int, vector: Triple) -> Triple:
    x_axis, y_axis, z_axis = _axes(solids, k)
    return dot(x_axis, vector), dot(y_axis, vector), dot(z_axis, vector)


@jitable
def _solid_distance(solids: Array, k: int, point: Triple) -> Surface:
    x, y, z = offset = between(_triple(solids, k, CENTRE), point)
    half_x, half_y, half_z = _triple(solids, k, HALF)
    if solids[k, KIND] == SPHERE:
        norm = math.sqrt(dot(offset, offset))
        if norm == 0:
            return -half_x, 0.0, 0.0, 1.0
        return norm - half_x, x / norm, y / norm, z / norm
    if solids[k, KIND] == BOX:
        x, y, z = _into_solid(solids, k, offset)
        a, b = abs(x) - half_x, abs(y) - half_y
    else:
        a, b = math.hypot(x, y) - half_x, -math.inf
    c = abs(z) - half_z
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
    x_axis, y_axis, z_axis = _axes(solids, k)
    normal = moved((0.0, 0.0, 0.0), math.copysign(a, x), x_axis)
    x, y, z = moved(moved(normal, math.copysign(b, y), y_axis), c, z_axis)
    return distance, x, y, z


@jitable
@borrowing
def nearest(index: Index, x: float, y: float, z: float) -> Surface:
    """The signed distance to the nearest surface, and the direction away from it.

    Solids beyond `index.sight` may be missed. The height function counts as the plane of its
    facet under the point.
    """
    x, y = _in_first_tile(index, x, y)
    height, nx, ny, nz = height_function(index, x, y)
    best = ((z - height) * nz, nx, ny, nz)
    if index.tiles.size:
        best = _riser_distance(index, x, y, z, best)
    first, last = bucket_at(index, x, y)
    for member in range(first, last):
        found = _solid_distance(index.solids, index.members[member], (x, y, z))
        if found[0] < best[0]:
            best = found
    return best


@jitable
def _between_faces(position: float, rate: float, half: float) -> tuple[float, float]:
    if rate == 0:
        return (-math.inf, math.inf) if abs(position) <= half else (math.inf, -math.inf)
    middle, spread = -position / rate, half / abs(rate)
    return middle - spread, middle + spread


@jitable
def _within_radius(a: float, b: float, c: float) -> tuple[float, float]:
    """Where a t² + 2 b t + c is negative."""
    if a == 0:
        return (-math.inf, math.inf) if c <= 0 else (math.inf, -math.inf)
    if b * b < a * c:
        return math.inf, -math.inf
    root = math.sqrt(b * b - a * c)
    return (-b - root) / a, (-b + root) / a


@jitable
def _solid_span(solids: Array, k: int, start: Triple, direction: Triple) -> tuple[float, float]:
    """Where a line enters a solid and where it leaves; the wrong way round for a miss."""
    x, y, z = offset = _into_solid(solids, k, between(_triple(solids, k, CENTRE), start))
    u, v, w = way = _into_solid(solids, k, direction)
    half, half_y, half_z = _triple(solids, k, HALF)
    low, high = _between_faces(z, w, half_z)
    if solids[k, KIND] == SPHERE:
        enter, leave = _within_radius(1.0, dot(offset, way), dot(offset, offset) - half**2)
    elif solids[k, KIND] == BOX:
        enter, leave = _between_faces(x, u, half)
        low, high = max(low, enter), min(high, leave)
        enter, leave = _between_faces(y, v, half_y)
    else:
        enter, leave = _within_radius(u * u + v * v, x * u + y * v, x * x + y * y - half**2)
    return max(low, enter), min(high, leave)


@jitable
def _solid_entry(solids: Array, k: int, start: Triple, direction: Triple) -> float:
    """How far along a ray it enters a solid: zero from inside, infinite for a miss."""
    enter, leave = _solid_span(solids, k, start, direction)
    return max(enter, 0.0) if max(enter, 0.0) <= leave else math.inf


@kernel
@borrowing
def height_below(index: Index, x: float, y: float, z: float) -> float:
    """The height of the first surface under a point; z itself if the point is in a solid."""
    x, y = _in_first_tile(index, x, y)
    height = height_function(index, x, y)[0]
    first, last = bucket_at(index, x, y)
    for member in range(first, last):
        fall = _solid_entry(index.solids, index.members[member], (x, y, z), (0.0, 0.0, -1.0))
        height = max(height, z - fall)
    return height


@jitable
@borrowing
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


@jitable
def _is_underground(index: Index, start: Triple, direction: Triple, along: float) -> bool:
    x, y, z = moved(start, along, direction)
    return z <= height_function(index, x, y)[0]


@kernel
@borrowing
def ray(index: Index, start: Triple, heading: Triple, limit: float) -> float:
    """How far along a unit `heading` the first surface is; infinite if beyond `limit`."""
    is_gridded = index.heights.size or index.tiles.size
    stride = min(index.sight, index.cell / 4) if is_gridded else index.sight
    stride = min(stride, limit + 1e-12)
    along = 0.0
    while along <= limit:
        x, y, z = moved(start, along, heading)
        x, y = _in_first_tile(index, x, y)
        here, hit = (x, y, z), math.inf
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
    for k, (x, y, z) in enumerate(points):
        found[k, 0], found[k, 1], found[k, 2], found[k, 3] = nearest(index, x, y, z)


@kernel
def height_below_each(index: Index, points: Array, found: Array) -> None:
    """Fill `found` with what `height_below` gives for each row of `points`."""
    for k, (x, y, z) in enumerate(points):
        found[k] = height_below(index, x, y, z)
