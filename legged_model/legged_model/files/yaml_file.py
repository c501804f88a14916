"""Reads a user's YAML file into a pydantic model. A fault is reported with its line and key."""

import difflib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, RootModel, ValidationError, WrapValidator

from legged_model.errors import InputError
from legged_model.files.reading import read_text

MAX_NESTING = 32  # with aliases written out
MAX_EXPANSION = 500_000  # characters that aliases may add to a file
MAX_PARAMETER_BYTES = 1_000_000
ROS_KEY = "ros__parameters"
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """The base of a file's sections: a misspelt key, NaN and infinity are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def number(unit: str = "") -> WrapValidator:
    """Goes last in a number's `Annotated`. It refuses `yes` and `on`, and names the unit."""

    def check(value: object, validate: Callable[[object], object]) -> object:
        try:
            if not isinstance(value, bool):
                return validate(value)
            cause = "expected a number, and YAML reads this as true or false"
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
        raise ValueError(f"{cause}; its unit is {unit}" if unit else cause)

    return WrapValidator(check)


def read_ros_parameters(path: Path) -> Iterator[tuple[str, str, Any]]:
    """The node with its namespace, the dotted name and the value of each parameter in a file.

    A value outside any `ros__parameters` has no node, and all of its keys as its name.
    """

    def walk(value: object, *keys: str) -> Iterator[tuple[str, str, Any]]:
        if isinstance(value, dict):
            for key, each in value.items():
                yield from walk(each, *keys, str(key))
        elif ROS_KEY in keys[1:-1]:
            at = keys.index(ROS_KEY)
            yield "/".join(key.strip("/") for key in keys[:at]), ".".join(keys[at + 1 :]), value
        elif value is not None:
            yield "", ": ".join(keys), value

    return walk(read_yaml(path, RootModel[dict[str, Any]], MAX_PARAMETER_BYTES).root)


def read_yaml(path: Path, schema: type[Model], max_bytes: int) -> Model:
    """Repeated keys, deep nesting, and aliases that expand too far are refused."""
    text = read_text(path, max_bytes)
    try:
        _check_size(text, path)
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            keys = ", ".join(schema.model_fields).replace("root", "the nodes' names")
            raise InputError(f"{path} is empty; its keys are {keys}")
        uses = Counter(_nodes(root, path))
        if isinstance(root, yaml.MappingNode):  # a key of its own may hold what aliases repeat
            root.value = [
                (key, value)
                for key, value in root.value
                if uses[value] == 1
                or key.value == "<<"
                or ROS_KEY in text[value.start_mark.index : value.end_mark.index]
                or difflib.get_close_matches(str(key.value), schema.model_fields, cutoff=0.8)
            ]
        return schema.model_validate(loader.construct_document(root))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except ValidationError as error:
        assert root is not None
        raise InputError(_describe(error, root, schema, path)) from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {str(error).splitlines()[0]}") from None


def _check_size(text: str, path: Path) -> None:
    """Measures the file with its aliases written out, and builds nothing."""
    anchors: dict[str | None, tuple[int, int]] = {}  # the size and the depth of what each marks
    opened: list[list[Any]] = [[None, 0, 0]]  # the anchor, size and depth of each open collection
    added = 0
    for event in yaml.parse(text, _Loader):
        anchor, size, depth = getattr(event, "anchor", None), len(getattr(event, "value", "")), 0
        if isinstance(event, yaml.CollectionStartEvent):
            anchors[anchor] = (MAX_EXPANSION + 1, 0)  # from inside, it would expand for ever
            opened.append([anchor, 0, 0])
            anchor = None
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size, depth = opened.pop()
        elif isinstance(event, yaml.AliasEvent):
            size, depth = anchors.get(anchor, (0, 0))
            added += size + 1
        anchors[anchor] = (size, depth)
        opened[-1][1:] = opened[-1][1] + size + 1, max(opened[-1][2], depth + 1)
        if len(opened) + depth > MAX_NESTING or added > MAX_EXPANSION:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(
                f"{path}, line {line}: nest at most {MAX_NESTING} deep; "
                f"aliases may add {MAX_EXPANSION} characters, and none may be inside its anchor"
            )


def _nodes(node: yaml.Node, path: Path) -> Iterator[yaml.Node]:
    """Each value, as often as it is used. A key that is given twice is refused."""
    yield node
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _nodes(item, path)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if (name := str(key.value)) in seen and name != "<<":
                raise InputError(f"{path}, line {key.start_mark.line + 1}: {name} is given twice")
            seen.add(name)
            yield from _nodes(value, path)


def first_fault(
    error: ValidationError, schema: type[BaseModel]
) -> tuple[tuple[int | str, ...], str]:
    """The keys that lead to it, and a message that starts with them."""
    # A misspelt key is also a missing one, and the misspelling is the more useful to hear of.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] in ("extra_forbidden", "model_type"):
        location = fault["loc"][:-1] if fault["type"] == "extra_forbidden" else fault["loc"]
        message = f"expected the keys {', '.join(_model_at(schema, location).model_fields)}"
    key = ".".join(str(part) for part in fault["loc"]) or "the top level"
    return fault["loc"], f"{key}: {message}"


def _describe(error: ValidationError, root: yaml.Node, schema: type[BaseModel], path: Path) -> str:
    location, message = first_fault(error, schema)
    node, line = root, root.start_mark.line
    for part in location:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == str(part):
                    node, line = value, key.start_mark.line
        elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
            node = node.value[part]
            line = node.start_mark.line
    return f"{path}, line {line + 1}: {message}"


def _model_at(schema: type[BaseModel], location: tuple[int | str, ...]) -> type[BaseModel]:
    for part in location:
        if isinstance(part, str) and part in schema.model_fields:
            kind = schema.model_fields[part].annotation
            for each in (kind, *getattr(kind, "__args__", ())):
                if isinstance(each, type) and issubclass(each, BaseModel):
                    schema = each
    return schema
