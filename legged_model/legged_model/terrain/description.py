"""The one description of the ground. Physics, footholds, messages and markers all come from it.

Everything is in the map frame, in metres.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from legged_model.arrays import Array, Vector2
from legged_model.errors import InputError

MAX_OBSTACLES = 20_000
MAX_SAMPLES = 1025  # along each side of the height grid
MAX_COORDINATE = 1e5  # m


@dataclass(frozen=True, eq=False)
class Terrain:
    """The shape of the ground: a height function, with obstacles on it.

    Everything is in the map frame, in metres and radians. `Terrain()` is an endless level floor.
    The height is `floor` plus the grid of `heights`, which is flat in each half of a cell. The
    diagonal runs from a cell's lowest x and y to its highest, as in MuJoCo. A height that is
    NaN takes that of the nearest sample that is not.

    Obstacles are rows of numbers, and may be given as one flat array. A box is turned by its roll,
    pitch and yaw. A wall is an upright slab with round ends that rises from the floor. A value that
    makes no sense raises `InputError`.
    """

    name: str = "flat"  # for messages and plots
    floor: float = 0.0  # m: the z of the level plane under everything
    heights: Array = field(default_factory=lambda: np.zeros((0, 0)))  # m above the floor: [y, x]
    origin: Vector2 = field(default_factory=lambda: np.zeros(2))  # m: x, y of heights[0, 0]
    cell: float = 1.0  # m between the samples of `heights`
    spheres: Array = field(default_factory=lambda: np.zeros(0))  # m: x, y, z, radius
    boxes: Array = field(default_factory=lambda: np.zeros(0))  # centre, size (m), rpy (rad)
    walls: Array = field(default_factory=lambda: np.zeros(0))  # m: x, y, x, y, radius, top z
    repeats: bool = False  # whether the grid and what stands on it tile the plane
    exit: Array = field(default_factory=lambda: np.zeros(0))  # m: x, y of a way out, or empty

    def __post_init__(self) -> None:
        for name, columns in (("spheres", 4), ("boxes", 9), ("walls", 6)):
            values = self._numbers(name)
            if values.size % columns:
                raise InputError(f"terrain: each of the {name} needs {columns} numbers")
            object.__setattr__(self, name, values.reshape(-1, columns))
        object.__setattr__(self, "heights", _filled(np.array(self.heights, dtype=float)))
        for name in ("heights", "origin", "exit"):
            object.__setattr__(self, name, self._numbers(name))
        for name in ("floor", "cell"):
            object.__setattr__(self, name, self._numbers(name).item())
        if not self.heights.size:
            object.__setattr__(self, "heights", np.zeros((0, 0)))
        self._check()

    @property
    def is_flat(self) -> bool:
        """Whether it is only a level floor, which is what a robot with no map assumes."""
        return not (self.heights.size or self.obstacle_count)

    @property
    def obstacle_count(self) -> int:
        """The number of spheres, boxes and walls together."""
        return len(self.spheres) + len(self.boxes) + len(self.walls)

    @property
    def extent(self) -> Vector2:
        """The grid's size along x and y, in metres. If the terrain repeats, it is the period."""
        return np.array([self.cell * max(samples - 1, 0) for samples in self.heights.shape[::-1]])

    def _numbers(self, name: str) -> Array:
        values = np.array(getattr(self, name), dtype=float, order="C")
        if not np.all(np.abs(values) <= MAX_COORDINATE):
            raise InputError(f"terrain: {name} must be finite and within {MAX_COORDINATE:g} m")
        return values

    def _check(self) -> None:
        shape = self.heights.shape
        gridded = len(shape) == 2 and min(shape) >= 2 and max(shape) <= MAX_SAMPLES
        rules = {
            f"heights must be a grid of 2 to {MAX_SAMPLES} a side": gridded or shape == (0, 0),
            "heights must not be negative; lower the floor": np.all(self.heights >= 0),
            "cell must be at least a millimetre": self.cell >= 1e-3,
            "origin needs two numbers": self.origin.shape == (2,),
            "exit needs two numbers, or none": self.exit.shape in ((0,), (2,)),
            "it needs heights in order to repeat": gridded or not self.repeats,
            f"it may have {MAX_OBSTACLES} obstacles at most": self.obstacle_count <= MAX_OBSTACLES,
            "a sphere's radius must be positive": np.all(self.spheres[:, 3] > 0),
            "a box's size must be positive": np.all(self.boxes[:, 3:6] > 0),
            "a wall's radius must be positive": np.all(self.walls[:, 4] > 0),
            "a wall's top must be above the floor": np.all(self.walls[:, 5] > self.floor),
        }
        for rule, holds in rules.items():
            if not holds:
                raise InputError(f"terrain: {rule}")


def _filled(heights: Array) -> Array:
    unknown = np.isnan(heights)
    if not unknown.any() or unknown.all():
        return heights
    nearest = ndimage.distance_transform_edt(unknown, return_distances=False, return_indices=True)
    return np.asarray(heights[tuple(nearest)])


def slab(start: Vector2, end: Vector2, width: float, thickness: float) -> list[float]:
    """The box whose face runs from `start` to `end`, each (x, z), with the solid on its right."""
    along = end - start
    length = float(np.hypot(*along))
    x, z = (start + end) / 2 + np.array([along[1], -along[0]]) / length * thickness / 2
    return [x, 0.0, z, length, width, thickness, 0.0, -math.atan2(along[1], along[0]), 0.0]
