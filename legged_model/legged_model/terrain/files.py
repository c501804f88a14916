"""A user's own terrain: a YAML file, or a heightmap image."""

import warnings
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from PIL import Image, ImageOps
from pydantic import Field

from legged_model.arrays import Array
from legged_model.errors import InputError
from legged_model.files.reading import note_input
from legged_model.files.yaml_file import Strict, number, read_yaml
from legged_model.terrain.description import MAX_COORDINATE, MAX_SAMPLES, Terrain

YAML_SUFFIXES = (".yaml", ".yml")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".pgm", ".bmp", ".tif", ".tiff")
MAX_BYTES = 500_000  # of YAML: thousands of obstacles
MAX_PIXELS = MAX_SAMPLES - 2  # a side; a border is added
BARE_IMAGE_WIDTH, BARE_IMAGE_HEIGHT = 40.0, 1.0  # L, for an image that comes with no YAML file


Number = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE), number("m")]
Length = Annotated[float, Field(gt=0, le=MAX_COORDINATE), number("m")]
Angle = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE), number("rad")]


class _Heightmap(Strict):
    image: str
    width: Length  # along x
    height: Length  # of white above black
    center: tuple[Number, Number] = (0.0, 0.0)
    repeat: bool = False


class _Sphere(Strict):
    center: tuple[Number, Number, Number]
    radius: Length


class _Box(Strict):
    center: tuple[Number, Number, Number]
    size: tuple[Length, Length, Length]
    rpy: tuple[Angle, Angle, Angle] = (0.0, 0.0, 0.0)


class _Wall(Strict):
    start: tuple[Number, Number]
    end: tuple[Number, Number]
    radius: Length
    height: Length  # above the floor


class _TerrainFile(Strict):
    version: Annotated[Literal[1], number()] = 1
    floor: Number = 0.0
    heightmap: _Heightmap | None = None
    spheres: list[_Sphere] = Field(default_factory=list)
    boxes: list[_Box] = Field(default_factory=list)
    walls: list[_Wall] = Field(default_factory=list)
    exit: tuple[Number, Number] | None = None


def read_terrain(path: Path, leg_length: float) -> Terrain:
    """In the map frame. An image on its own has no scale, so `leg_length` (m) sizes it."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        width, height = BARE_IMAGE_WIDTH * leg_length, BARE_IMAGE_HEIGHT * leg_length
        file = _TerrainFile(heightmap=_Heightmap(image=path.name, width=width, height=height))
    else:
        file = read_yaml(path, _TerrainFile, MAX_BYTES)
    heights, origin, cell = np.zeros((0, 0)), np.zeros(2), 1.0
    try:
        if file.heightmap:
            heights, origin, cell = _grid(file.heightmap, path.parent)
        return Terrain(
            name=path.stem,
            floor=file.floor,
            heights=heights,
            origin=origin,
            cell=cell,
            spheres=np.array([(*each.center, each.radius) for each in file.spheres]),
            boxes=np.array([(*each.center, *each.size, *each.rpy) for each in file.boxes]),
            walls=np.array(
                [(*w.start, *w.end, w.radius, file.floor + w.height) for w in file.walls]
            ),
            repeats=bool(file.heightmap and file.heightmap.repeat),
            exit=np.array(file.exit or ()),
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _grid(heightmap: _Heightmap, folder: Path) -> tuple[Array, Array, float]:
    """The heights, their origin and the cell. The top of the image is toward +y."""
    heights = heightmap.height * _brightness(folder / heightmap.image)[::-1]
    cell = heightmap.width / heights.shape[1]
    origin = np.array(heightmap.center) - cell * (np.array(heights.shape[::-1]) - 1) / 2
    if heightmap.repeat:
        return np.pad(heights, (0, 1), mode="wrap"), origin, cell
    return np.pad(heights, 1), origin - cell, cell


def _brightness(path: Path) -> Array:
    """From 0 for black to 1 for white."""
    try:
        if not path.is_file():
            raise FileNotFoundError("there is no such file")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the limit below is far lower than Pillow's
            opened = Image.open(note_input(path), formats=("PNG", "JPEG", "PPM", "BMP", "TIFF"))
        with opened:
            if max(opened.size) > MAX_PIXELS:
                raise ValueError(f"it is over {MAX_PIXELS} pixels a side; scale it down")
            image = ImageOps.exif_transpose(opened) or opened
            if image.mode == "F":
                raise ValueError("it holds floats; save it with 8 or 16 bits a pixel")
            if image.mode.startswith("I"):
                return np.asarray(np.clip(np.asarray(image) / 65535, 0, 1), dtype=float)
            return np.asarray(np.asarray(image.convert("L")) / 255, dtype=float)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"heightmap.image: can't read {str(path)!r}: {error}") from None
