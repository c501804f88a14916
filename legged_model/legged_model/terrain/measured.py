"""Ground whose heights were measured, and so have noise, holes and edges between their cells."""

import numpy as np

from legged_model.terrain.description import Terrain
from legged_model.terrain.elevation import ElevationMap
from legged_model.terrain.ground import Ground
from legged_model.terrain.tiles import UNSEEN, fit_tiles, level_tiles, noise_of

NEAR = 4.0  # times the `sight`: how far from the robot its next footholds may be
MOST_CELLS = 48  # each way, however fine the map: this bounds the time that a new one takes


class MeasuredGround(Ground):
    """Within the `elevation` map the ground is its tiles. Beyond it is the `terrain`, or unseen."""

    def __init__(
        self, elevation: ElevationMap, sight: float, terrain: Terrain | None = None
    ) -> None:
        super().__init__(terrain or Terrain(floor=UNSEEN, cell=elevation.cell), sight)
        self._elevation, self._noise = elevation, noise_of(elevation.heights)
        self._fitted = np.zeros(elevation.heights.shape, bool)
        tiles = level_tiles(elevation.heights, self._noise, elevation.cell)
        x, y = elevation.origin.tolist()
        self.index = self.index._replace(tiles=tiles, x0=x, y0=y)

    def look_around(self, x: float, y: float) -> None:
        """Take the noise out of the tiles near a point. Those far away only show the walls."""
        elevation, index = self._elevation, self.index
        column, row = round((x - index.x0) / index.cell), round((y - index.y0) / index.cell)
        window = (row, column, min(round(NEAR * index.sight / index.cell), MOST_CELLS))
        fit_tiles(index.tiles, self._fitted, elevation.heights, window, self._noise, index.cell)
