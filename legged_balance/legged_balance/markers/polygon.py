"""The support polygon, whether it is an area, a line, a point or nothing."""

import numpy as np

from legged_balance.markers.shapes import Color, Shape
from legged_model.arrays import Array

OUTSIDE, EDGE, INSIDE = (0.9, 0.2, 0.2), (0.98, 0.72, 0.1), (0.15, 0.75, 0.4)
CLEAR_MARGIN = 0.1  # in L: the margin at which the colour is wholly green, or red
FILL_OPACITY = 0.4
LINE_WIDTH = 0.015  # in L
RAISE = 0.005  # in L: off the floor, which would flicker through


def margin_color(margin: float, leg_length: float) -> Color:
    """From red outside the polygon to green inside it. Both arguments are in metres."""
    stops = np.array([-1, 0, 1]) * CLEAR_MARGIN * leg_length
    red, green, blue = (float(np.interp(margin, stops, c)) for c in zip(OUTSIDE, EDGE, INSIDE))
    return red, green, blue, 1.0


def polygon_shapes(corners: Array, margin: float, leg_length: float) -> list[Shape]:
    """Its fill, outline and corners, coloured by `margin`. Lengths are in metres."""
    color, width = margin_color(margin, leg_length), LINE_WIDTH * leg_length
    corners = corners + np.array([0.0, 0.0, RAISE * leg_length])
    fan = [(0, i, i + 1) for i in range(1, len(corners) - 1)]
    fill = corners[np.array(fan, dtype=int).ravel()]
    outline = np.concatenate((corners, corners[:1])) if len(corners) > 2 else corners
    return [
        Shape("support_polygon", "triangles", fill, (*color[:3], FILL_OPACITY)),
        Shape("support_outline", "strip", outline, color, width),
        Shape("support_corners", "spheres", corners, color, 2 * width),
    ]
