"""Reads a user's YAML file into a pydantic model. A fault is reported with its line and key."""

from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from legged_model.errors import InputError

MAX_NESTING = 8
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

Schema = TypeVar("Schema", bound=BaseModel)


def read_yaml(path: Path, schema: type[Schema], max_bytes: int) -> Schema:
    """Aliases, repeated keys, deep nesting and anything but a regular file are refused."""
    text = _text(path, max_bytes)
    try:
        _check_nesting(text, path)
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            raise InputError(f"{path} is empty; its keys are {', '.join(schema.model_fields)}")
        _check_keys(root, path)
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


def _text(path: Path, max_bytes: int) -> str:
    try:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes} bytes")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    # What matters in these files is ASCII, so a comment in another encoding does no harm.
    wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _check_nesting(text: str, path: Path) -> None:
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING or isinstance(event, yaml.AliasEvent):
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError(
                f"{path}, line {line}: use no aliases, and nest at most {MAX_NESTING} deep"
            )


def _check_keys(node: yaml.Node, path: Path) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check_keys(item, path)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if (name := str(key.value)) in seen:
                raise InputError(f"{path}, line {key.start_mark.line + 1}: {name} is given twice")
            seen.add(name)
            _check_keys(value, path)


def _describe(error: ValidationError, root: yaml.Node, schema: type[BaseModel], path: Path) -> str:
    # A misspelt key is also a missing one, and the misspelling is the more useful to hear of.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    node, line = root, root.start_mark.line
    for part in fault["loc"]:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == str(part):
                    node, line = value, key.start_mark.line
        elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
            node = node.value[part]
            line = node.start_mark.line
    message = fault["msg"]
    if fault["type"] in ("extra_forbidden", "model_type"):
        location = fault["loc"][:-1] if fault["type"] == "extra_forbidden" else fault["loc"]
        message = f"expected the keys {', '.join(_model_at(schema, location).model_fields)}"
    key = ".".join(str(part) for part in fault["loc"]) or "the top level"
    return f"{path}, line {line + 1}: {key}: {message}"


def _model_at(schema: type[BaseModel], location: tuple[int | str, ...]) -> type[BaseModel]:
    for part in location:
        if isinstance(part, str) and part in schema.model_fields:
            kind = schema.model_fields[part].annotation
            for each in (kind, *getattr(kind, "__args__", ())):
                if isinstance(each, type) and issubclass(each, BaseModel):
                    schema = each
    return schema
