"""Where compiled kernels are kept.

numba checks only a kernel's own file, though it compiles in the kernels that it calls. So the
folder is named for the text of all of them, and an upgrade or an edit gets a new one.
"""

import contextlib
import functools
import hashlib
import importlib.util
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

PACKAGES = ("legged_model", "legged_gait", "legged_balance", "legged_sim")  # that have kernels
MARKS = (b"\n@kernel", b"\n@inlined", b"\n@jitable")
HERE = Path(__file__).parent


@functools.cache
def cache_folder() -> Path | None:
    """The first place that can be written to, or None if there is none."""
    name, installed = _digest(), HERE / "__pycache__" / "kernels"
    for place in _places(installed):
        with contextlib.suppress(OSError):
            return _prepared(place / name, installed / name)
    return None


def _places(installed: Path) -> Iterator[Path]:
    install = "legged-" + hashlib.sha256(os.fsencode(HERE)).hexdigest()[:12]
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, install)
    yield installed
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    if Path(home).is_absolute():  # a service may have no home
        yield Path(home, install)
    with contextlib.suppress(OSError):
        private = Path(tempfile.gettempdir(), f"{install}-{os.getuid()}")
        private.mkdir(mode=0o700, exist_ok=True)
        status = private.lstat()
        if status.st_uid == os.getuid() and not status.st_mode & 0o077:  # a cache is code
            yield private


def _prepared(folder: Path, precompiled: Path) -> Path:
    """Raises `OSError` if it can't be written to."""
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        for outdated in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(outdated, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        # numba reads only a cache that it can write, so a read-only install's is copied.
        for file in list(precompiled.glob("*/*.nb[ic]")) if precompiled != folder else ():
            copy = folder / file.relative_to(precompiled)
            copy.parent.mkdir(exist_ok=True)
            draft = copy.with_name(f"{copy.name}.{os.getpid()}")  # other nodes start with us
            shutil.copyfile(file, draft).replace(copy)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def _digest() -> str:
    digest = hashlib.sha256()
    for spec in filter(None, map(importlib.util.find_spec, PACKAGES)):
        for root in spec.submodule_search_locations or ():
            for text in map(Path.read_bytes, sorted(Path(root).rglob("*.py"))):
                if any(mark in text for mark in MARKS):
                    digest.update(text)
    return digest.hexdigest()[:16]
