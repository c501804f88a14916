"""Writes a file whole or not at all, and over nothing but an earlier one of its kind."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from legged_model.errors import InputError

REPORT_START = "<!doctype html>\n<!-- legged analyze"
SERIES_START = "time,com_x,com_y,com_z,com_velocity_x"


def free_name(stem: str, suffix: str) -> Path:
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def written(path: Path, signature: str) -> Iterator[TextIO]:
    """`signature` is how a file starts that may be replaced."""
    try:
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
            with path.open("w", encoding="utf-8") as file:
                yield file
            return
        if path.exists():
            with path.open("rb") as old:
                if old.read(len(signature)) not in (b"", signature.encode()):
                    raise InputError(f"{path} exists and was not written by this; give a new name")
        target = path.resolve()
        draft = target.with_name(f".legged-{os.getpid()}-{target.name[-100:]}")
        try:
            with draft.open("x", encoding="utf-8") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; give another path") from None
