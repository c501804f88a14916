"""The one writer of outputs: the whole file or nothing, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from legged_model.errors import InputError
from legged_model.files.packages import is_there
from legged_model.files.reading import INPUTS


@contextmanager
def replacing(path: Path, suffix: str = "") -> Iterator[Path]:
    """A draft to fill, which then takes the place of `path` in one step. Raises `OSError`."""
    draft = path.with_name(f".legged-{secrets.token_hex(8)}{suffix}")
    try:
        draft.touch()
        yield draft
        with draft.open("rb") as file:
            os.fsync(file)  # some file systems tell only now that they are full
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def output_file(path: Path, replaces: str | None = "") -> Iterator[Path]:
    """A draft with the suffix of `path`, to write a user's output to. Raises `InputError`.

    An old file gives way only if it is empty or starts with `replaces`; with None, never.
    """
    try:
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
            yield path
            return
        _check(path, replaces)
        with replacing(Path(os.path.realpath(path)), path.suffix) as draft:
            yield draft
            _check(path, replaces)  # more may have been read meanwhile
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"cannot write {path}: {cause}; check its folder and disk") from None


def write_texts(texts: Mapping[Path, str], replaces: str | None = "") -> None:
    """Write all of these files, or none, as `output_file` does."""
    with ExitStack() as stack:
        for path, text in texts.items():
            stack.enter_context(output_file(path, replaces)).write_text(text, encoding="utf-8")


def _check(path: Path, replaces: str | None) -> None:
    if replaces is None and os.path.lexists(path):
        raise InputError(f"{path} exists and may hold your edits; give a new name")
    if replaces is None or not path.exists():
        return
    for source in filter(path.samefile, filter(is_there, INPUTS)):
        raise InputError(f"{path} would overwrite {source}, which this run reads; give a new name")
    with path.open("r+b") as old:  # so that a folder or a read-only file is refused too
        if old.read(len(replaces)) not in (b"", replaces.encode()):
            raise InputError(f"{path} exists and was not written by this; give a new name")
