"""What a viewer draws."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from legged_model.arrays import Array

Color = tuple[float, float, float, float]  # red, green, blue, opacity
Kind = Literal["spheres", "segments", "strip", "triangles", "text"]

FEWEST_POINTS = {"spheres": 1, "segments": 2, "strip": 2, "triangles": 3, "text": 1}


@dataclass(frozen=True, eq=False)
class Shape:
    """Segments take their points in pairs, and triangles in threes."""

    name: str
    kind: Kind
    points: Array  # (n, 3)
    color: Color
    size: float = 1.0  # a sphere's diameter, a line's width or a letter's height
    text: str = ""

    @property
    def is_visible(self) -> bool:
        """RViz takes an empty or non-finite shape for an error."""
        enough = len(self.points) >= FEWEST_POINTS[self.kind]
        return enough and bool(np.isfinite(self.points).all())


def segments_of(path: Array) -> Array:
    """The pairs of points that draw a path."""
    return np.repeat(path, 2, axis=0)[1:-1]
