import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from legged_balance import capture_point, stability_margin, support_polygon
from legged_balance.support import zero_moment_point

FEET = [(0.2, 0.1), (0.2, -0.1), (-0.2, 0.1), (-0.2, -0.1)]
on_grid = st.tuples(st.integers(-4, 4), st.integers(-4, 4))  # many repeats, and many in a line


@pytest.mark.parametrize(
    ("feet", "com", "margin"),
    [(FEET, (0, 0), 0.10), (FEET[1:], (0, 0), 0), (FEET[1:], (0, -0.05), 0.0447)],
)
def test_worked_margins(feet, com, margin):
    assert stability_margin(com, support_polygon(feet)) == pytest.approx(margin, abs=5e-5)


def test_a_segment_a_point_and_flight():
    segment = support_polygon([(0, 0), (1, 0), (2, 0), (2, 0)])
    assert segment.tolist() == [[0, 0], [2, 0]]
    assert stability_margin((1, 0.5), segment) == -0.5
    assert stability_margin((3, 4), support_polygon([(0, 0)])) == -5
    assert len(support_polygon([])) == 0
    assert stability_margin((0, 0), []) == -math.inf


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(on_grid, max_size=12), on_grid)
def test_hull_and_margin_agree_with_qhull(points, point):
    points = 0.1 * np.array([(-1, 0), (1, 0), (0, 1), *points])
    hull, polygon, point = ConvexHull(points), support_polygon(points), 0.1 * np.array(point)
    x, y = polygon.T
    assert len(polygon) == len(hull.vertices)
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(hull.volume)
    depth, margin = -(hull.equations @ [*point, 1]).max(), stability_margin(point, polygon)
    assert margin == pytest.approx(depth, abs=1e-9) if depth >= 0 else margin <= depth + 1e-9


def test_worked_capture_point():
    assert capture_point((0, 0), (1, 0), 0.85) == pytest.approx([0.294, 0], abs=5e-4)


def test_the_zmp_of_a_pendulum_of_a_flywheel_and_of_free_fall():
    com, no_torque = np.array([1.0, 0, 0.85]), np.zeros(3)
    pushed = zero_moment_point(com, np.array([2.0, 0, 9.81 + 1]), no_torque, 0.0, 9.81)
    assert pushed[1] and pushed[0] == pytest.approx([1 - 0.85 * 2 / 10.81, 0])
    spun = zero_moment_point(com, np.array([0, 0, 10.0]), np.array([1.0, 2.0, 0]), 0.0, 9.81)
    assert spun[1] and spun[0] == pytest.approx([0.8, 0.1])
    assert not zero_moment_point(com, np.zeros(3), no_torque, 0.0, 9.81)[1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: capture_point((0, 0), (1, 0), 0),
        lambda: capture_point((0, math.nan), (1, 0), 1),
        lambda: support_polygon([(0, 0), (1,)]),
        lambda: stability_margin("here", FEET),
    ],
)
def test_bad_arguments_raise_value_errors(call):
    with pytest.raises(ValueError, match="must be"):
        call()
