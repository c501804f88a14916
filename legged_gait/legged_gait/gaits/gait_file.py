"""Reads gait tables from YAML."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from legged_model.files.yaml_file import Strict, number, read_yaml

MAX_BYTES = 64_000  # hundreds of gaits
Fraction = Annotated[float, Field(ge=0, lt=1), number("a share of the stride")]
Duty = Annotated[float, Field(ge=0.15, le=0.95), number("a share of the stride")]


class GaitEntry(Strict):
    """One gait as it is written. Touchdowns are fractions of the stride, from front to rear."""

    name: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    left: Annotated[list[Fraction], Field(max_length=8)]
    right: Annotated[list[Fraction], Field(max_length=8)]
    duty: Duty
    fast_duty: Duty | None = None
    period: Annotated[float, Field(ge=1, le=30), number("sqrt(L / g)")] = 2.5  # at rest
    top_froude: Annotated[float, Field(gt=0), number()] | None = None
    static: bool = False
    leads: bool = False


class _GaitFile(Strict):
    version: Annotated[Literal[1], number()] = 1
    gaits: list[GaitEntry]


def read_gaits(path: Path) -> list[GaitEntry]:
    """Every gait in the file, whichever robots it fits."""
    return read_yaml(path, _GaitFile, MAX_BYTES).gaits
