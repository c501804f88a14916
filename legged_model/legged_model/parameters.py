"""Settings that are declared once: validation, ROS parameters and the reference come from that."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from legged_model.errors import InputError, apart, unknown

Value = TypeVar("Value", float, int, bool, str)


@dataclass(frozen=True)
class Parameter:
    """A field of a settings dataclass."""

    name: str
    default: float | int | bool | str
    description: str
    bounds: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def check(self, value: object) -> None:
        """Raises `InputError` for a value of another type, or outside the bounds or the choices."""
        kind = type(self.default)
        accepted = (int, float) if kind is float else (kind,)
        if not isinstance(value, accepted) or (isinstance(value, bool) and kind is not bool):
            raise InputError(f"{self.name} must be of type {kind.__name__}, not {value!r}")
        if self.choices and value not in self.choices:
            raise unknown(self.name, value, self.choices)
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{self.name} must be finite, not {value}")
        if self.bounds and not self.bounds[0] <= cast(float, value) <= self.bounds[1]:
            low, high, _ = apart(*self.bounds, cast(float, value))
            raise InputError(f"{self.name} must be from {low} to {high}, not {value}")


def parameter(
    default: Value,
    description: str,
    bounds: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> Value:
    """Declare a field of a `Settings` dataclass.

    The type of `default` is the field's type. `description` is shown to users, so it gives the
    unit. A number must lie within `bounds`, ends included, and a text among `choices`.
    """
    metadata = {"description": description, "bounds": bounds, "choices": choices}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """The base of frozen dataclasses whose fields are declared with `parameter`.

    Every value is checked when an instance is made, and a bad one raises `InputError`.
    """

    def __post_init__(self) -> None:
        for each in self.parameters():
            each.check(getattr(self, each.name))

    @classmethod
    def parameters(cls) -> tuple[Parameter, ...]:
        """The declaration of each field, in order."""
        return tuple(
            Parameter(field.name, cast(Any, field.default), **field.metadata)
            for field in dataclasses.fields(cls)
        )


def declared(*kinds: type[Settings]) -> dict[str, Parameter]:
    """The fields of these settings, by name."""
    return {each.name: each for kind in kinds for each in kind.parameters()}
