"""A place in a bag, which moves on or jumps."""

from collections import deque
from collections.abc import Iterator

from legged_logs.reading.bag import Bag
from legged_logs.replay.programme import LATCHED, Programme

SECOND = 1_000_000_000
RUN_UP = SECOND // 4  # played at once before a place that is sought, so that all is drawn there
LONGEST_SILENCE = 2 * SECOND  # one that is longer is skipped

Message = tuple[str, int, bytes]  # the recorded topic, the recorder's time, and CDR


class Playhead:
    def __init__(self, bag: Bag, programme: Programme) -> None:
        self._bag, self._topics = bag, programme.topics
        self._start = self._time = next(time for _, time, _ in bag.packed([programme.pace]))
        self.duration = max(bag.reader.end_time - self._start, 1) / SECOND
        self._coming: Iterator[Message] = iter(())
        self._next: Message | None = None

    @property
    def seconds(self) -> float:
        return min((self._time - self._start) / SECOND, self.duration)

    @property
    def has_ended(self) -> bool:
        return self._next is None

    def seek(self, seconds: float) -> list[Message]:
        """What a viewer needs to show that moment."""
        self._time = self._start + round(min(max(seconds, 0.0), self.duration) * SECOND)
        since = max(self._time - RUN_UP, 0)
        kept: dict[str, deque[Message]] = {
            topic: deque(maxlen=LATCHED[name])
            for topic, (name, _) in self._topics.items()
            if name in LATCHED
        }
        for message in self._read(list(kept), None, since):
            kept[message[0]].append(message)
        self._coming = self._read(list(self._topics), since, None)
        self._next = next(self._coming, None)
        return [*(each for messages in kept.values() for each in messages), *self.advance(0.0)]

    def advance(self, seconds: float) -> list[Message]:
        self._time += round(seconds * SECOND)
        if seconds and self._next and self._next[1] > self._time + LONGEST_SILENCE:
            self._time = self._next[1]
        due = []
        while self._next and self._next[1] <= self._time:
            due.append(self._next)
            self._next = next(self._coming, None)
        return due

    def _read(self, topics: list[str], start: int | None, stop: int | None) -> Iterator[Message]:
        for connection, time, data in self._bag.packed(topics, start, stop):
            yield connection.topic, time, self._bag.as_ros2(connection, data)
