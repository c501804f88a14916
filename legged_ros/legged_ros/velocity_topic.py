"""An end of `cmd_vel`, in the type that others publish: Nav2 took up `TwistStamped` in Kilted."""

import contextlib
from collections import Counter
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped

from legged_model.arrays import Vector3
from legged_ros.node import NEWEST, BaseNode

TOPIC = "cmd_vel"
KINDS = {f"geometry_msgs/msg/{kind.__name__}": kind for kind in (Twist, TwistStamped)}
DISCOVERY_PERIOD = 0.25  # s
PATIENCE = 8  # periods, in which a cockpit changes its type too
FOLLOWERS = ("cockpit", "driver", "gamepad")  # our own nodes that publish through this class


class VelocityTopic:
    """A reader with `on_message`, or else a publisher. DDS gives a process one type a topic."""

    def __init__(
        self, node: BaseNode, stamped: bool, on_message: Callable[[Any], None] | None = None
    ) -> None:
        self._node, self._on_message = node, on_message
        self.kind = TwistStamped if stamped else Twist
        self._end = self._open()
        self._mixed_for = 0  # looks at the publishers
        node.every(DISCOVERY_PERIOD, self._follow_publishers)

    def drive(self, velocity: Vector3, link: str) -> None:
        """Forward and left in m/s, and yaw in rad/s. It is dropped while the type is changing."""
        message = twist = Twist()
        twist.linear.x, twist.linear.y, twist.angular.z = velocity.tolist()
        if self.kind is TwistStamped:
            message = TwistStamped(twist=twist)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._node.frame(link)
        if self._end is not None:
            self._end.publish(message)

    def _open(self) -> Any:
        if self._on_message:
            return self._node.listen(self.kind, TOPIC, self._on_message, NEWEST)
        return self._node.create_publisher(self.kind, TOPIC, 1)

    def _follow_publishers(self) -> None:
        node, reads = self._node, self._on_message is not None
        if self._end is None:
            with contextlib.suppress(RuntimeError):  # the executor still holds the old end
                self._end = self._open()
            return
        found = node.get_publishers_info_by_topic(self._end.topic_name)
        if (
            not reads
        ):  # two followers would each wait for the other, so the second follows the first
            own = node.get_name()
            leaders = [each for each in found if each.node_name not in (*FOLLOWERS, own)]
            found = leaders or [each for each in found if each.node_name < own]
        others = Counter(KINDS[each.topic_type] for each in found if each.topic_type in KINDS)
        self._mixed_for = self._mixed_for + 1 if len(others) > 1 else 0
        if others and self.kind not in others:
            (node.destroy_subscription if reads else node.destroy_publisher)(self._end)
            self._end, (self.kind,) = None, others
        elif reads and self._mixed_for == PATIENCE:
            fault = f"only {self.kind.__name__} is heard; give them all one type"
            node.warn(f"{TOPIC} has publishers of both Twist and TwistStamped", fault)
