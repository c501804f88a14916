"""The shape of the ground."""

from legged_model.terrain.description import Terrain
from legged_model.terrain.elevation import ElevationMap
from legged_model.terrain.ground import Ground

__all__ = ["ElevationMap", "Ground", "Terrain"]
