"""`ElevationMap` to and from `grid_map_msgs/GridMap`.

A layer is a matrix whose rows count down x and whose columns count down y. It is a circular buffer:
the cell at the greatest x and y is in row `outer_start_index` and column `inner_start_index`,
whichever way the matrix is stored.
"""

import array

import numpy as np
from builtin_interfaces.msg import Time
from grid_map_msgs.msg import GridMap, GridMapInfo
from rclpy.serialization import deserialize_message
from std_msgs.msg import Float32MultiArray, MultiArrayDimension

from legged_model.arrays import Array
from legged_model.errors import InputError, check_known
from legged_model.terrain import ElevationMap
from legged_model.terrain.description import MAX_SAMPLES
from legged_ros.conversions import put_xyz, se3_of

LAYER = "elevation"
ROWS, COLUMNS = "row_index", "column_index"
MAX_BYTES = 16_000_000  # all layers are unpacked to read one, and a plan must not wait for that
MAX_TURN = 1e-3  # rad: rounding alone


def grid_map_message(elevation: ElevationMap, frame: str, stamp: Time) -> GridMap:
    """As a mapper sends it: while the window moves, a place keeps its cell of the buffer."""
    matrix, cell = elevation.heights[::-1, ::-1].T, elevation.cell
    (rows, columns), size = matrix.shape, np.array(matrix.shape)
    start = (-(elevation.origin // cell) % size).astype(int).tolist()
    values = np.roll(matrix, start, (0, 1)).astype(np.float32).tobytes(order="F")
    layer = Float32MultiArray(data=array.array("f", values))
    layer.layout.dim = [
        MultiArrayDimension(label=COLUMNS, size=columns, stride=rows * columns),
        MultiArrayDimension(label=ROWS, size=rows, stride=rows),
    ]
    info = GridMapInfo(resolution=cell, length_x=rows * cell, length_y=columns * cell)
    put_xyz(info.pose.position, [*(elevation.origin + cell * (size - 1) / 2), 0.0])
    message = GridMap(info=info, layers=[LAYER], basic_layers=[LAYER], data=[layer])
    message.header.stamp, message.header.frame_id = stamp, frame
    message.outer_start_index, message.inner_start_index = start
    return message


def unpacked_grid_map(packed: bytes) -> GridMap:
    """Raises `InputError` for one that is too large, before it has cost any time."""
    if len(packed) > MAX_BYTES:
        raise InputError(
            f"it is too large: {len(packed) / 1e6:.1f} MB, and the most is {MAX_BYTES / 1e6:g}; "
            "publish fewer layers or cells"
        )
    try:
        return deserialize_message(packed, GridMap)
    except RuntimeError:
        raise InputError("its bytes are not a GridMap as this computer defines it") from None


def elevation_of(message: GridMap, layer: str = LAYER) -> ElevationMap:
    """In the frame of its header. Raises `InputError` for a map that makes no sense.

    As in grid_map, heights are the frame's own z, and the z of the map's pose is not added.
    """
    info, names = message.info, message.layers
    if not names or len(names) != len(message.data):
        raise InputError(f"it names {len(names)} layers, and has data for {len(message.data)}")
    check_known("layer", layer, names)
    size, pose = _size_of(info), se3_of(info.pose.position, info.pose.orientation)
    if np.abs(pose.rotation - np.eye(3)).max() > MAX_TURN:
        raise InputError("its pose is turned, but a grid map lies along the axes of its frame")
    start = message.outer_start_index, message.inner_start_index
    if start[0] >= size[0] or start[1] >= size[1]:
        raise InputError(f"its start index {start} is outside its {size[0]} by {size[1]} cells")
    matrix = _matrix_of(message, layer, size)
    # A cell needs all its basic layers. Any other layer, such as an inpainted one, stands alone.
    if layer in message.basic_layers:
        for other in set(message.basic_layers).intersection(names) - {layer}:
            matrix = np.where(np.isfinite(_matrix_of(message, other, size)), matrix, np.nan)
    heights = np.roll(matrix, (-start[0], -start[1]), (0, 1)).T[::-1, ::-1]
    origin = pose.translation[:2] - info.resolution * (np.array(size) - 1) / 2
    return ElevationMap(heights, origin, info.resolution)


def _size_of(info: GridMapInfo) -> tuple[int, int]:
    """Cells along x and y, rounded as grid_map does."""
    cell, x, y = info.resolution, info.length_x, info.length_y
    if not all(0 < each < np.inf for each in (cell, x, y)):
        raise InputError(
            f"its resolution and lengths must be finite and above 0, not {cell:g}, {x:g} and {y:g}"
        )
    rows, columns = np.floor(np.array([x / cell, y / cell]) + 0.5)
    if max(rows, columns) > MAX_SAMPLES:
        raise InputError(
            f"it is too large: {rows:g} by {columns:g} cells, and the most is {MAX_SAMPLES} a side"
        )
    return int(rows), int(columns)


def _matrix_of(message: GridMap, name: str, size: tuple[int, int]) -> Array:
    """A view of the layer's buffer. Like grid_map, we go by the sizes and not by the strides."""
    layer = message.data[message.layers.index(name)]
    labels = [each.label for each in layer.layout.dim]
    if labels not in ([COLUMNS, ROWS], [ROWS, COLUMNS]):
        raise InputError(
            f"the layout of layer {name!r} must be labelled {COLUMNS} and {ROWS}, not {labels}"
        )
    found = {each.label: each.size for each in layer.layout.dim}
    if (found[ROWS], found[COLUMNS]) != size:
        raise InputError(
            f"layer {name!r} has {found[ROWS]} by {found[COLUMNS]} cells, but the lengths and the "
            f"resolution make {size[0]} by {size[1]}"
        )
    values = np.asarray(layer.data)[layer.layout.data_offset :]
    if len(values) != size[0] * size[1]:
        raise InputError(
            f"layer {name!r} has {len(values)} values for {size[0]} by {size[1]} cells"
        )
    return values.reshape(size, order="C" if labels[0] == ROWS else "F")
