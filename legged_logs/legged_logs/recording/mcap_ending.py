"""The few bytes that make any run of whole MCAP records a valid file."""

import struct
from pathlib import Path

MAGIC = b"\x89MCAP0\r\n"
RECORD = struct.Struct("<BQ")  # its kind and its length
FOOTER, DATA_END = 0x02, 0x0F
ENDING = RECORD.pack(DATA_END, 4) + bytes(4) + RECORD.pack(FOOTER, 20) + bytes(20) + MAGIC
COPY_SIZE = 1 << 20


def is_cut_short(path: Path) -> bool:
    with path.open("rb") as file:
        starts = file.read(len(MAGIC)) == MAGIC
        file.seek(max(0, path.stat().st_size - len(MAGIC)))
        return starts and file.read() != MAGIC


def copy_whole_records(source: Path, target: Path) -> None:
    """Make a valid file of what a recorder had written when it was interrupted."""
    size = source.stat().st_size
    with source.open("rb") as old, target.open("xb") as new:
        new.write(old.read(len(MAGIC)))
        while len(head := old.read(RECORD.size)) == RECORD.size:
            kind, length = RECORD.unpack(head)
            if kind in (0, DATA_END) or length > size - old.tell():
                break
            new.write(head)
            for start in range(0, length, COPY_SIZE):
                new.write(old.read(min(COPY_SIZE, length - start)))
        new.write(ENDING)
