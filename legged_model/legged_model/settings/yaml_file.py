"""YAML files, read within limits and checked against a schema."""

import difflib
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from legged_model.description.files import read_text
from legged_model.errors import InputError, unknown

MAX_BYTES = 200_000
MAX_NESTING = 10


class Schema(BaseModel):
    """A YAML mapping. A misspelt key is an error, and a key with no value is left out."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError(f"must hold `key: value` lines; valid: {', '.join(cls.model_fields)}")
        for key in data:
            if key not in cls.model_fields:
                near = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = f". Did you mean {near[0]!r}?" if near else ""
                raise ValueError(f"{unknown('setting', key, cls.model_fields)}{hint}")
        return {key: value for key, value in data.items() if value not in ("", "~", "null")}


Checked = TypeVar("Checked", bound=Schema)


class _Loader(yaml.BaseLoader):
    """Keeps every scalar as text, so that a joint named `no` or `01` keeps its name."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.YAMLError(f"{name!r} is given again on line {key.start_mark.line + 1}")
            seen.add(name)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    text, depth = read_text(path, MAX_BYTES), 0
    try:
        for event in yaml.parse(text):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise InputError(f"{path} nests over the limit of {MAX_NESTING} levels")
            if isinstance(event, yaml.AliasEvent):
                raise InputError(f"{path} uses the alias *{event.anchor}; write the value out")
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def check(schema: type[Checked], data: object, path: Path) -> Checked:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ")
        if isinstance(fault["input"], str) and fault["type"] != "value_error":
            message += f", not {fault['input'][:40]!r}"
        place = ".".join(str(part) for part in fault["loc"])
        raise InputError(f"{path}: {place + ': ' if place else ''}{message}") from None
