"""Where a new bag goes: never over anything."""

import os
from pathlib import Path

from legged_model.errors import InputError


def checked_destination(text: str) -> Path:
    """The absolute path, if a bag can be made there. Nothing is made yet."""
    path = Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111 (they never raise)
    if os.path.lexists(path):
        raise _taken(path)
    parent = next(each for each in path.parents if os.path.lexists(each))
    if not (parent.is_dir() and os.access(parent, os.W_OK | os.X_OK)):
        raise InputError(f"cannot record to {path}: {parent} is not a writable folder")
    return path


def make_folder(path: Path) -> None:
    """A new one, with its parents. Raises `InputError` if it can't."""
    try:
        path.mkdir(parents=True)
    except FileExistsError:
        raise _taken(path) from None


def _taken(path: Path) -> InputError:
    return InputError(f"{path} exists, and a recording never overwrites; give record:= a new path")
