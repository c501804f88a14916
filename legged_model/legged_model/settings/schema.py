"""What the schemas of the settings files share."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from legged_model.files.yaml_file import Strict, number

MAX_BYTES = 200_000
POSITIVE, NOT_NEGATIVE = Field(gt=0), Field(ge=0)
Length = Annotated[float, POSITIVE, number("m")]
Offset = Annotated[float, number("m")]
Duration = Annotated[float, POSITIVE, number("s")]
Speed = Annotated[float, NOT_NEGATIVE, number("m/s")]
TurnRate = Annotated[float, NOT_NEGATIVE, number("rad/s")]


class Schema(Strict):
    """A key whose lines are all commented out is left out."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _prepare(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        keys = cls.own_keys(data)
        return {k: v for k, v in keys.items() if v is not None or k not in cls.model_fields}

    @classmethod
    def own_keys(cls, data: dict[Any, Any]) -> dict[Any, Any]:
        """The part of the section's `data` that holds its keys."""
        return data
