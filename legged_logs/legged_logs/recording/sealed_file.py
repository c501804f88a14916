"""An MCAP file that ends properly after each addition, whatever becomes of its writer."""

import os
from pathlib import Path

from legged_logs.recording.mcap_ending import ENDING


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
