"""`cmd_vel`, in whichever type it is published: Nav2 changed to `TwistStamped` in Kilted."""

import contextlib
from collections.abc import Callable

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.subscription import Subscription

from legged_model.ros.node import NEWEST, BaseNode

KINDS = {f"geometry_msgs/msg/{kind.__name__}": kind for kind in (Twist, TwistStamped)}
DISCOVERY_PERIOD = 0.25  # s


class VelocityLink:
    """DDS lets a process read a topic as one type only, so we follow the publishers."""

    def __init__(
        self, node: BaseNode, stamped: bool, drive: Callable[[float, float, float], None]
    ) -> None:
        self._node, self._drive = node, drive
        self._kind = TwistStamped if stamped else Twist
        self._reader: Subscription | None = self._listen()
        self._unheard: set[str] = set()
        node.listen(TwistStamped, "cmd_vel_stamped", self._on_twist, NEWEST)
        node.every(DISCOVERY_PERIOD, self._follow_publishers)

    def _listen(self) -> Subscription:
        return self._node.listen(self._kind, "cmd_vel", self._on_twist, NEWEST)

    def _on_twist(self, message: Twist | TwistStamped) -> None:
        twist = getattr(message, "twist", message)
        self._drive(twist.linear.x, twist.linear.y, twist.angular.z)

    def _follow_publishers(self) -> None:
        if self._reader is None:
            with contextlib.suppress(RuntimeError):  # the executor still holds the old reader
                self._reader = self._listen()
            return
        node, ours = self._node, self._kind
        publishers = node.get_publishers_info_by_topic(self._reader.topic_name)
        kinds = {KINDS[each.topic_type] for each in publishers if each.topic_type in KINDS}
        if kinds and ours not in kinds:
            node.destroy_subscription(self._reader)
            self._reader, self._kind = None, kinds.pop()
            return
        unheard = {e.node_name for e in publishers if KINDS.get(e.topic_type) is not ours}
        if unheard - self._unheard:
            who = ", ".join(sorted(unheard))
            fix = "give its publishers one type; ours follow cmd_vel_stamped"
            node.warn(f"cmd_vel is read as {ours.__name__}", f"{who} is not heard; {fix}")
        self._unheard = unheard
