"""The ground as a mapper measures it: a window of heights, with noise and holes."""

from dataclasses import dataclass

import numpy as np

from legged_model.arrays import Array, Vector2
from legged_model.errors import InputError
from legged_model.terrain.description import MAX_COORDINATE, MAX_SAMPLES

FINEST_CELL = 0.005  # m


@dataclass(frozen=True, eq=False)
class ElevationMap:
    """Heights on square cells, in metres. A cell that is masked or not finite is unknown.

    Rows run along the frame's x, and columns along its y. A grid that makes no sense raises
    `InputError`.
    """

    heights: Array  # the z of each cell: [y, x]
    origin: Vector2  # x, y of the centre of heights[0, 0]
    cell: float  # the side of a cell

    def __post_init__(self) -> None:
        try:
            heights: Array = np.array(np.ma.asarray(self.heights, float).filled(np.nan), order="C")
            origin, cell = np.array(self.origin, float), float(self.cell)
        except (TypeError, ValueError) as error:
            raise InputError(f"elevation map: it must be made of numbers: {error}") from None
        if heights.ndim != 2 or min(heights.shape) < 2 or max(heights.shape) > MAX_SAMPLES:
            raise InputError(
                f"elevation map: it must be 2 to {MAX_SAMPLES} cells a side, not {heights.shape}"
            )
        if origin.shape != (2,) or not np.all(np.abs(origin) <= MAX_COORDINATE):
            raise InputError(f"elevation map: its origin is x and y within {MAX_COORDINATE:g} m")
        if not FINEST_CELL <= cell <= MAX_COORDINATE:
            raise InputError(f"elevation map: a cell is at least {FINEST_CELL} m, not {cell:g}")
        heights[~(np.abs(heights) <= MAX_COORDINATE)] = np.nan
        for name, value in (("heights", heights), ("origin", origin), ("cell", cell)):
            object.__setattr__(self, name, value)
