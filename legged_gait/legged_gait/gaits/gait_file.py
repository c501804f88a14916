"""Reads gait tables from YAML."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from legged_model.files.yaml_file import read_yaml

MAX_BYTES = 64_000  # hundreds of gaits
Fraction = Annotated[float, Field(ge=0, lt=1)]
Duty = Annotated[float, Field(ge=0.15, le=0.95)]


class GaitEntry(BaseModel):
    """One gait as it is written. Touchdowns are fractions of the stride, from front to rear."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    left: Annotated[list[Fraction], Field(max_length=8)]
    right: Annotated[list[Fraction], Field(max_length=8)]
    duty: Duty
    fast_duty: Duty | None = None
    period: Annotated[float, Field(ge=1, le=30)] = 2.5  # at rest, in sqrt(L / g)
    top_froude: Annotated[float, Field(gt=0)] | None = None
    static: bool = False
    leads: bool = False


class _GaitFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    gaits: list[GaitEntry]


def read_gaits(path: Path) -> list[GaitEntry]:
    return read_yaml(path, _GaitFile, MAX_BYTES).gaits
