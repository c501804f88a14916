"""A node's statuses on `/diagnostics`."""

import math
import time
from collections.abc import Sequence

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from legged_balance.state import Diagnostic
from legged_ros.node import RobotNode

PERIOD = 1.0  # s, when nothing changes
LEVELS = {
    "ok": DiagnosticStatus.OK,
    "warning": DiagnosticStatus.WARN,
    "error": DiagnosticStatus.ERROR,
}


class DiagnosticsTopic:
    """Each status is named "`source`: its name"."""

    def __init__(self, node: RobotNode, source: str) -> None:
        self._node, self._source = node, source
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._hardware = f"{node.get_namespace()}/{node.robot.name}".lstrip("/")
        self._levels: dict[str, str] = {}
        self._published_at = -math.inf

    def publish(self, found: Sequence[Diagnostic], is_news: bool = False) -> None:
        """At once, with a line in the log, when a level changes or the first one `is_news`."""
        if is_news:
            self._levels.pop(found[0].name, None)
        levels = {each.name: each.level for each in found}
        if levels == self._levels and time.monotonic() < self._published_at + PERIOD:
            return
        node, message = self._node, DiagnosticArray()
        message.header.stamp = node.get_clock().now().to_msg()
        for each in found:
            is_usual = (each.name, each.level) == ("plan", "warning")  # while `gait` starts
            if each.level not in ("ok", self._levels.get(each.name)) and not is_usual:
                node.warn(each.name, each.message, is_news)
            status = DiagnosticStatus(level=LEVELS[each.level], message=each.message)
            status.name = node.frame(f"{self._source}: {each.name}")
            status.hardware_id = self._hardware
            status.values = [KeyValue(key=k, value=f"{v:.4g}") for k, v in each.values.items()]
            message.status.append(status)
        self._levels, self._published_at = dict(levels), time.monotonic()
        self._publisher.publish(message)
