"""A reader of large messages, with the best QoS that all of the topic's publishers offer.

No one QoS will do. Best effort matches every publisher, but misses what was latched, and loses a
whole message with any one of its many datagrams.
"""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

from legged_ros.node import NEWEST, BaseNode

DISCOVERY_PERIOD = 0.25  # s


class MatchedTopic:
    """Holds only the newest message, still packed, so there is never a backlog."""

    def __init__(self, node: BaseNode, kind: type, topic: str) -> None:
        self._node, self._kind, self._topic = node, kind, topic
        self._newest: bytes | None = None
        self._replaced: Subscription | None = None
        self._open(NEWEST)
        node.every(DISCOVERY_PERIOD, self._follow_publishers)

    @property
    def is_latched(self) -> bool:
        """Whether the publishers mean their last message to stand."""
        return bool(self._qos.durability == DurabilityPolicy.TRANSIENT_LOCAL)

    def take(self) -> bytes | None:
        """The newest message, if one has come since the last call."""
        newest, self._newest = self._newest, None
        return newest

    def _keep(self, packed: bytes) -> None:
        self._newest = packed

    def _open(self, qos: QoSProfile) -> None:
        self._qos = qos
        self._reader = self._node.listen(self._kind, self._topic, self._keep, qos, raw=True)

    def _follow_publishers(self) -> None:
        if self._replaced:  # it has listened on while the new reader was being found
            self._node.destroy_subscription(self._replaced)
            self._replaced = None
        found = self._node.get_publishers_info_by_topic(self._reader.topic_name)
        offers, qos = [each.qos_profile for each in found], QoSProfile(depth=1)
        if any(each.reliability != ReliabilityPolicy.RELIABLE for each in offers):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        if all(each.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in offers):
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        if (qos := qos if offers else NEWEST) != self._qos:
            self._replaced = self._reader
            self._open(qos)
