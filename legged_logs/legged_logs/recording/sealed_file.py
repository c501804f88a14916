"""MCAP files that end properly, whatever becomes of their writer."""

import os
import struct
from pathlib import Path

MAGIC = b"\x89MCAP0\r\n"
RECORD = struct.Struct("<BQ")  # its kind and its length
FOOTER, DATA_END = 0x02, 0x0F
# These few bytes make any run of whole records a valid file.
ENDING = RECORD.pack(DATA_END, 4) + bytes(4) + RECORD.pack(FOOTER, 20) + bytes(20) + MAGIC
COPY_SIZE = 1 << 20


def is_cut_short(path: Path) -> bool:
    """Whether it starts as an MCAP file does, but lacks the ending."""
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


class SealedFile:
    """To an MCAP writer it is a stream. Nothing reaches the disk before `commit`."""

    def __init__(self, path: Path) -> None:
        """`path` holds whole records so far."""
        self._descriptor = os.open(path, os.O_WRONLY)
        self._size = os.fstat(self._descriptor).st_size
        self._pending = bytearray()

    def write(self, data: bytes) -> int:
        self._pending += data
        return len(data)

    def tell(self) -> int:
        return self._size + len(self._pending)

    def close(self) -> None:
        """The writer has ended the file itself, with an index."""
        try:
            self.commit(ending=b"")
        finally:
            self.abandon()

    def abandon(self) -> None:
        """Close it as of the last `commit`."""
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    def commit(self, ending: bytes = ENDING) -> None:
        """Put the new records over the old ending. If they do not fit, the old ending is back."""
        data, done = bytes(self._pending) + ending, 0
        try:
            while done < len(data):
                done += os.pwrite(self._descriptor, data[done:], self._size + done)
            os.fdatasync(self._descriptor)  # a fall may pull the battery out
        except OSError:
            os.ftruncate(self._descriptor, self._size + len(ENDING))
            os.pwrite(self._descriptor, ENDING, self._size)
            raise
        self._size, self._pending = self.tell(), bytearray()
