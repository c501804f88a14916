"""The `recorder` node: writes every topic to a bag, and never unpacks a message."""

import functools
from pathlib import Path

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosbags.interfaces import Connection
from rosbags.typesys import Stores, get_typestore

from legged_logs.recording.bag_writer import BagWriter
from legged_logs.ros.message_types import learn, message_class
from legged_model.errors import InputError
from legged_ros.node import BaseNode, run_node

COMMIT_PERIOD = 0.5  # s: the most that is lost
DISCOVERY_PERIOD = 0.2  # s
BACKLOG = 2000  # messages of one topic that may wait for a slow disk


class RecorderNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        self._path = Path(self.fixed("bag", "", "The folder of the new bag."))
        self._types = get_typestore(Stores.EMPTY)
        try:
            self._bag: BagWriter | None = BagWriter(self._path, self._types)
        except OSError as error:
            raise InputError(f"cannot record to {self._path}: {error.strerror}") from None
        self._seen: set[str] = set()
        self.every(DISCOVERY_PERIOD, self._discover)
        self.every(COMMIT_PERIOD, self._commit)

    def wind_down(self) -> bool:
        if self._bag:
            try:
                self._bag.close()
                print(f"Recorded {self._path}", flush=True)
            except OSError as error:
                self._give_up(error)
            self._bag = None
        return True

    def _discover(self) -> None:
        for topic, _ in self.get_topic_names_and_types():
            if self._bag and topic not in self._seen and "/_" not in topic:  # hidden, by custom
                self._subscribe(self._bag, topic)

    def _subscribe(self, bag: BagWriter, topic: str) -> None:
        publishers = self.get_publishers_info_by_topic(topic)
        if not publishers:
            return
        self._seen.add(topic)
        kind, offers = publishers[0].topic_type, [each.qos_profile for each in publishers]
        try:
            learn(self._types, kind)
            message = message_class(kind)
        except Exception as error:  # whatever is wrong with one package, the rest is recorded
            self.get_logger().warning(f"not recording {topic}: {kind} is not usable here ({error})")
            return
        reliable = all(each.reliability == ReliabilityPolicy.RELIABLE for each in offers)
        latched = all(each.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in offers)
        # Best effort matches whoever publishes later, and no publisher ever waits for it.
        qos = QoSProfile(depth=BACKLOG, reliability=ReliabilityPolicy.BEST_EFFORT)
        if reliable and latched:
            qos = QoSProfile(depth=BACKLOG, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        write = functools.partial(self._write, bag.add_topic(topic, kind, reliable, latched))
        self.listen(message, topic, write, qos, raw=True)

    def _write(self, topic: Connection, data: bytes) -> None:
        if self._bag:
            self._bag.write(topic, self.get_clock().now().nanoseconds, data)

    def _commit(self) -> None:
        if self._bag:
            try:
                self._bag.commit()
            except OSError as error:
                self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if self._bag:
            self._bag.abandon()
        self._bag, self.exit_status = None, 1
        self.get_logger().error(
            f"recording stopped: {error.strerror}. {self._path} holds the run until now"
        )


if __name__ == "__main__":
    run_node(RecorderNode)
