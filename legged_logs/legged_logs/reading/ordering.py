"""Puts the messages of an MCAP file with no index in order, where the library would refuse it.

rosbag2 stamps a message when DDS receives it, and writes it when its topic's turn comes.
"""

import functools
import heapq
from collections.abc import Iterator
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.interfaces import Connection
from rosbags.rosbag2.storage_mcap import McapReader

WINDOW = 1_000_000_000  # ns; a message that is later still comes in the order of the file
MOST_WAITING = 20_000


def order_unindexed(reader: AnyReader) -> None:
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
