"""`Terrain` to and from its message."""

import numpy as np

from legged_model.errors import InputError
from legged_model.terrain import Terrain
from legged_msgs import msg
from legged_ros.conversions import floats

FLAT_ARRAYS = ("spheres", "boxes", "walls", "exit")


def terrain_message(terrain: Terrain, frame: str) -> msg.Terrain:
    """`frame` is the TF name of the map."""
    message = msg.Terrain(
        name=terrain.name,
        floor=terrain.floor,
        columns=terrain.heights.shape[1],
        origin=terrain.origin,
        cell=terrain.cell,
        repeats=bool(terrain.repeats),
    )
    message.header.frame_id = frame
    for name in ("heights", *FLAT_ARRAYS):
        setattr(message, name, floats(getattr(terrain, name)))
    return message


def terrain_of(message: msg.Terrain) -> Terrain:
    """In the map frame. Raises `InputError` for a terrain that makes no sense."""
    heights, columns = np.array(message.heights), max(message.columns, 1)
    if len(heights) % columns:
        raise InputError(f"terrain: {len(heights)} heights do not fill rows of {columns}")
    return Terrain(
        name=message.name,
        floor=message.floor,
        heights=heights.reshape(-1, columns),
        origin=message.origin,
        cell=message.cell,
        repeats=message.repeats,
        **{name: np.array(getattr(message, name)) for name in FLAT_ARRAYS},
    )
