"""The files of a bag, made fit to open.

A recorder that is killed leaves no metadata.yaml, a last part that is cut short, and parts at every
stage of compression. So each part is read by itself, and the metadata only says which belong.
"""

import functools
import heapq
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import zstandard
from pydantic import BaseModel
from rosbags.highlevel import AnyReader
from rosbags.interfaces import Connection
from rosbags.rosbag2 import Reader
from rosbags.rosbag2.storage_mcap import McapReader

from legged_logs.recording.sealed_file import COPY_SIZE, copy_whole_records, is_cut_short
from legged_model.errors import InputError
from legged_model.files.reading import note_input
from legged_model.files.yaml_file import read_yaml

STORAGE_SUFFIXES = (".mcap", ".db3", ".bag")
COMPRESSED = ".zstd"
MAX_METADATA_BYTES = 20_000_000
MAX_EXPANSION = 1000  # times a compressed file's size
SPLIT_NUMBER = re.compile(r"_\d+(?=\.\w+$)")

WINDOW = 1_000_000_000  # ns; a message that is later still comes in the order of the file
MOST_WAITING = 20_000


class _Information(BaseModel):
    relative_file_paths: list[str]


class _Metadata(BaseModel):
    rosbag2_bagfile_information: _Information


def readable_parts(path: Path, spare: Path, notes: list[str]) -> list[Path]:
    """The bag's own files, or mended copies of them in the folder `spare`."""
    files = _files_of(path, notes) if path.is_dir() else [path]
    files = [
        note_input(file) for file in files if Path(_plain_name(file)).suffix in STORAGE_SUFFIXES
    ]
    if not files:
        raise InputError(f"{path} is not a bag: it has no {', '.join(STORAGE_SUFFIXES)} file")
    parts, failures = [], []
    for file in files:
        try:
            part = _mended(file, spare, notes)
            if len(files) > 1 and part.suffix != ".bag":
                with Reader(part):
                    pass
            parts.append(part)
        except (InputError, OSError):
            raise
        except Exception as error:  # damage comes out of the decoders as almost any kind of error
            failures.append(error)
            notes.append(f"{file.name} is empty or damaged, and was left out.")
    if not parts:
        raise failures[0]
    return parts


def _plain_name(file: Path) -> str:
    return file.name.removesuffix(COMPRESSED)


def _files_of(folder: Path, notes: list[str]) -> list[Path]:
    # A part is deleted once it is compressed, so while both exist the plain one is the whole one.
    found = {_plain_name(file): file for file in sorted(folder.iterdir(), reverse=True)}
    listed = _listed(folder / "metadata.yaml", notes)
    if not listed.isdisjoint(found):  # otherwise it is absent, or the files were renamed
        notes.extend(f"{name} is missing." for name in sorted(listed - found.keys()))
        series = {SPLIT_NUMBER.sub("_", name) for name in listed}
        found = {
            name: file for name, file in found.items() if SPLIT_NUMBER.sub("_", name) in series
        }
    return sorted(found.values())


def _listed(metadata: Path, notes: list[str]) -> set[str]:
    try:
        information = read_yaml(metadata, _Metadata, MAX_METADATA_BYTES).rosbag2_bagfile_information
    except InputError:
        if metadata.exists():
            notes.append(f"{metadata.name} is damaged; every file beside it was read.")
        return set()
    return {_plain_name(Path(name)) for name in information.relative_file_paths}


def _mended(file: Path, spare: Path, notes: list[str]) -> Path:
    part = _decompressed(file, spare) if file.suffix == COMPRESSED else file
    if part.suffix == ".mcap" and is_cut_short(part):
        notes.append(f"{file.name} is cut short; it was read as far as it goes.")
        copy_whole_records(part, whole := spare / f"whole_{part.name}")
        return whole
    if (log := part.with_name(f"{part.name}-wal")).is_file():  # SQLite's newest rows are in it
        shutil.copyfile(note_input(log), spare / log.name)
        part = shutil.copyfile(part, spare / part.name)
        with closing(sqlite3.connect(part)) as database:
            database.execute("PRAGMA journal_mode = DELETE")
    return part


def _decompressed(file: Path, spare: Path) -> Path:
    """As much of it as was written."""
    target, most = spare / _plain_name(file), MAX_EXPANSION * file.stat().st_size
    with file.open("rb") as old, target.open("xb") as new:
        for block in zstandard.ZstdDecompressor().read_to_iter(old, write_size=COPY_SIZE):
            if new.tell() + new.write(block) > most:
                raise InputError(f"{file} expands past the limit of {MAX_EXPANSION} times its size")
    return target


def order_unindexed(reader: AnyReader) -> None:
    """Put the messages of an MCAP file with no index in order, where the library would refuse it.

    rosbag2 stamps a message when DDS receives it, and writes it when its topic's turn comes.
    """
    for part in reader.readers:
        storage = getattr(part, "storage", None)
        if isinstance(storage, McapReader) and not storage.chunks:
            vars(storage)["messages"] = functools.partial(_in_order, storage)


def _in_order(
    storage: McapReader, *which: Any, **times: Any
) -> Iterator[tuple[Connection, int, bytes]]:
    waiting: list[tuple[int, int, tuple[Connection, int, bytes]]] = []
    for number, message in enumerate(storage.messages_scan(*which, **times)):
        heapq.heappush(waiting, (message[1], number, message))
        while waiting[0][0] < message[1] - WINDOW or len(waiting) > MOST_WAITING:
            yield heapq.heappop(waiting)[2]
    yield from (message for _, _, message in sorted(waiting))
