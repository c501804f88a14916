"""`grid_map_msgs/GridMap` is read as the grid_map library reads it."""

import functools
import math

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

from builtin_interfaces.msg import Time
from grid_map_msgs.msg import GridMap
from rclpy.serialization import serialize_message
from std_msgs.msg import Float32MultiArray, MultiArrayDimension

from legged_model.errors import InputError
from legged_model.files.packages import installed_packages
from legged_model.terrain import ElevationMap
from legged_ros.grid_map_message import elevation_of, grid_map_message, unpacked_grid_map
from legged_ros.release import is_before

# grid_map_core's answers. A map of 2 by 1.5 m in cells of 0.5 m was made at (1, -2) and moved to
# (1.6, -1.1), and its buffer was filled with 0 to 11. `atPosition` then gave these, at x from 0.75
# to 2.25 along a row and y from -1.5 to -0.5 down a column.
AT_POSITION = np.array([[2, 1, 0, 3], [10, 9, 8, 11], [6, 5, 4, 7]], float)
CENTRE, START = (1.5, -1.0), (3, 1)
BUFFER = np.arange(12.0).reshape(4, 3, order="F")
REAL_HASH = "RIHS01_343b0e72887541beda6b035cc053f2d6fffaad9d6dcb2773c15a808dfca31fde"


def layer_of(matrix, order="F"):
    layer = Float32MultiArray(data=matrix.ravel(order).tolist())
    sides = list(zip(("row_index", "column_index"), matrix.shape))[:: 1 if order == "C" else -1]
    layer.layout.dim = [MultiArrayDimension(label=label, size=size) for label, size in sides]
    return layer


def moved_map(order="F", **layers):
    layers = layers or {"elevation": BUFFER}
    message = GridMap(layers=list(layers), data=[layer_of(m, order) for m in layers.values()])
    message.info.resolution, message.info.length_x, message.info.length_y = 0.5, 2.0, 1.5
    message.info.pose.position.x, message.info.pose.position.y = CENTRE
    message.outer_start_index, message.inner_start_index = START
    return message


def read(message, *layer):
    return elevation_of(unpacked_grid_map(serialize_message(message)), *layer)


@pytest.mark.skipif(is_before("iron"), reason="types have no hash yet")
def test_the_type_is_the_real_one():
    (share, *_) = installed_packages("grid_map_msgs")
    assert REAL_HASH in (share / "msg" / "GridMap.json").read_text()


@pytest.mark.parametrize("order", ["F", "C"])
def test_a_moved_map_has_its_heights_where_grid_map_has_them(order):
    elevation = read(moved_map(order, variance=BUFFER + 50, elevation=BUFFER))
    assert elevation.heights.tolist() == AT_POSITION.tolist()
    assert (*elevation.origin, elevation.cell) == (0.75, -1.5, 0.5)


def test_what_grid_map_overlooks_is_overlooked():
    message = moved_map()
    message.info.pose.position.z, message.info.pose.orientation.w = 0.4, 0.0
    message.info.length_x = 2.2  # a mapper may send the length that it was asked for
    message.basic_layers = ["elevation", "left_out"]
    elevation = read(message)
    assert elevation.heights.tolist() == AT_POSITION.tolist() and elevation.origin[0] == 0.75


def test_padding_before_the_values_is_skipped():
    message = moved_map()
    message.data[0].data.insert(0, 99.0)
    message.data[0].layout.data_offset = 1
    assert read(message).heights.tolist() == AT_POSITION.tolist()


def test_a_cell_is_unknown_if_a_basic_layer_is_but_an_inpainted_layer_stands_alone():
    holed, unsure = np.where(BUFFER == 9, np.inf, BUFFER), np.where(BUFFER == 3, np.nan, 0)
    message = moved_map(elevation=holed, variance=unsure, color=BUFFER * np.nan, inpaint=BUFFER)
    message.basic_layers = ["elevation", "variance"]
    assert sorted(AT_POSITION[np.isnan(read(message).heights)]) == [3, 9]
    assert read(message, "inpaint").heights.tolist() == AT_POSITION.tolist()


def test_what_is_written_is_read_back_and_a_place_keeps_its_cell_as_the_window_moves():
    world = np.random.default_rng(0).integers(0, 1000, (20, 20)).astype(float)
    world[4, 5] = np.nan
    buffers = []
    for x, y in ((0, 0), (2, 1)):
        window = ElevationMap(world[y : y + 7, x : x + 9], 0.1 * np.array([x - 1.3, y + 4.6]), 0.1)
        message = grid_map_message(window, "map", Time())
        np.testing.assert_array_equal(read(message).heights, window.heights)
        assert read(message).origin == pytest.approx(window.origin)
        buffers.append(np.nan_to_num(message.data[0].data))
    assert np.sum(buffers[0] == buffers[1]) == (9 - 2) * (7 - 1)


def dims(*sides):
    return [MultiArrayDimension(label=label, size=size) for label, size in sides]


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("layers", [], "names 0 layers"),
        ("layers", ["elevation", "variance"], "names 2 layers, and has data for 1"),
        ("layers", ["height"], "unknown layer 'elevation'; valid: height"),
        ("info.resolution", 0.0, "resolution"),
        ("info.resolution", math.nan, "resolution"),
        ("info.resolution", 5e-324, "too large"),
        ("info.length_x", -2.0, "lengths"),
        ("info.length_y", math.inf, "lengths"),
        ("info.length_x", 1000.0, "too large: 2000 by 3 cells"),
        ("info.length_x", 2.5, "has 4 by 3 cells, but .* make 5 by 3"),
        ("info.length_y", 0.1, "4 by 0 cells"),
        ("info.pose.position.x", math.nan, "finite"),
        ("info.pose.position.y", 1e9, "origin"),
        ("info.pose.orientation.z", 0.3, "turned"),
        ("outer_start_index", 4, "start index"),
        ("inner_start_index", 3, "start index"),
        ("layer.data", [0.0] * 11, "11 values"),
        ("layer.data", [0.0] * 13, "13 values"),
        ("layer.layout.data_offset", 100, "0 values"),
        ("layer.layout.dim", [], "labelled"),
        ("layer.layout.dim", dims(("x", 4), ("y", 3)), "labelled"),
        ("layer.layout.dim", dims(("column_index", 4), ("row_index", 3)), "has 3 by 4 cells"),
    ],
)
def test_a_malformed_map_is_refused_with_its_cause(field, value, cause):
    message = moved_map()
    *path, name = field.removeprefix("layer.").split(".")
    root = message.data[0] if field.startswith("layer.") else message
    setattr(functools.reduce(getattr, path, root), name, value)
    with pytest.raises(InputError, match=cause):
        read(message)


def test_too_many_bytes_and_too_few_are_refused():
    message = grid_map_message(ElevationMap(np.zeros((1025, 1025)), (0, 0), 0.1), "map", Time())
    assert read(message).heights.shape == (1025, 1025)
    with pytest.raises(InputError, match="not a GridMap"):
        unpacked_grid_map(serialize_message(message)[:200])
    message.layers, message.data = list("abcd"), message.data * 4
    with pytest.raises(InputError, match=r"too large: 16\.8 MB"):
        read(message, "a")
