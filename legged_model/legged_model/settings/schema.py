"""What the schemas of the settings files share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_BYTES = 200_000
Positive = Annotated[float, Field(gt=0, lt=1e6)]
NotNegative = Annotated[float, Field(ge=0, lt=1e6)]
Offset = Annotated[float, Field(gt=-1, lt=1)]  # m


class Schema(BaseModel):
    """A misspelt key is an error. A key whose lines are all commented out is left out."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _prepare(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        keys = cls.own_keys(data)
        return {k: v for k, v in keys.items() if v is not None or k not in cls.model_fields}

    @classmethod
    def own_keys(cls, data: dict[Any, Any]) -> dict[Any, Any]:
        return data
