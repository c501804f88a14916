import numpy as np
import pytest

from legged_balance.markers.polygon import margin_color, polygon_shapes

PENTAGON = np.array([[1, 0, 0], [0.3, 1, 0], [-1, 0.5, 0], [-1, -0.5, 0], [0.3, -1, 0]])


@pytest.mark.parametrize(
    ("corners", "visible"),
    [
        (0, set()),
        (1, {"support_corners"}),
        (2, {"support_corners", "support_outline"}),
        (3, {"support_corners", "support_outline", "support_polygon"}),
    ],
)
def test_flight_a_point_a_line_and_an_area_each_draw_what_they_can(corners, visible):
    shapes = polygon_shapes(PENTAGON[:corners], 0.0, 1.0)
    assert {shape.name for shape in shapes if shape.is_visible} == visible


def test_the_fill_covers_the_polygon_once_and_faces_up():
    fill, outline, _ = polygon_shapes(PENTAGON, 0.0, 1.0)
    a, b, c = fill.points.reshape(-1, 3, 3).transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert areas.min() > 0 and areas.sum() == pytest.approx(2.65)
    assert (outline.points[0] == outline.points[-1]).all()


def test_the_colour_goes_from_red_to_green_with_the_margin():
    outside, inside = margin_color(-0.1, 0.3), margin_color(0.1, 0.3)
    assert outside[0] > outside[1] and inside[1] > inside[0]
