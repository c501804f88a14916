"""Which topics of a bag are played, and a place among them that moves on or jumps.

They are those that a viewer draws, and never a command.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from legged_logs.reading.bag import Bag
from legged_logs.reading.bag_log import DIAGNOSTICS, IMU, JOINTS, STATE, sensor_topics

TF, MARKERS = "tf2_msgs/msg/TFMessage", "visualization_msgs/msg/MarkerArray"
DRAWN = {
    "balance/state": STATE,
    "gait/plan": "legged_msgs/msg/GaitPlan",
    "markers": MARKERS,
    "tf": TF,
    "diagnostics": DIAGNOSTICS,
    "robot_description": "std_msgs/msg/String",
    "terrain": "legged_msgs/msg/Terrain",
    "terrain_markers": MARKERS,
    "tf_static": TF,
}
LATCHED = {"robot_description": 1, "terrain": 1, "terrain_markers": 1, "tf_static": 100}  # depths

SECOND = 1_000_000_000
RUN_UP = SECOND // 4  # played at once before a place that is sought, so that all is drawn there
LONGEST_SILENCE = 2 * SECOND  # one that is longer is skipped

Message = tuple[str, int, bytes]  # the recorded topic, the recorder's time, and CDR


@dataclass(frozen=True)
class Programme:
    topics: dict[str, tuple[str, str]]  # for each that is recorded: its name when played, its type
    pace: str  # the recorded topic whose stamps are the clock
    needs_estimator: bool  # only the sensors were recorded


def programme_of(bag: Bag, imu: str | None, joints: str | None) -> Programme:
    """`imu` and `joints` name the robot's topics, in a bag with several."""
    imu, joints = sensor_topics(bag, imu, joints)
    states = bag.beside(joints, STATE, "balance/state")
    if states is None:
        return Programme({imu: ("imu/data", IMU), joints: ("joint_states", JOINTS)}, joints, True)
    found = {bag.beside(joints, kind, name): (name, kind) for name, kind in DRAWN.items()}
    return Programme({topic: each for topic, each in found.items() if topic}, states, False)


class Playhead:
    """It counts seconds from `start` (ns): the first message of the programme's `pace`."""

    def __init__(self, bag: Bag, programme: Programme) -> None:
        self._bag, self._topics = bag, programme.topics
        self.start = self._time = next(time for _, time, _ in bag.packed([programme.pace]))
        self.duration = max(bag.reader.end_time - self.start, 1) / SECOND
        self._coming: Iterator[Message] = iter(())
        self._next: Message | None = None

    @property
    def seconds(self) -> float:
        """How far into the bag it is."""
        return min((self._time - self.start) / SECOND, self.duration)

    @property
    def has_ended(self) -> bool:
        """Whether no message is left."""
        return self._next is None

    def seek(self, seconds: float) -> list[Message]:
        """What a viewer needs to show that moment."""
        self._time = self.start + round(min(max(seconds, 0.0), self.duration) * SECOND)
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
        """Move on by so many recorded seconds, and give the messages that were passed."""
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
