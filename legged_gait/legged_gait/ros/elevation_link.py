"""Reads `elevation_map` for the `gait` node, and says on `/diagnostics` what became of it."""

import math
import time
from collections.abc import Mapping

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from grid_map_msgs.msg import GridMap

from legged_gait.generator import GaitGenerator
from legged_model.errors import InputError, check_known
from legged_ros.grid_map_message import elevation_of, unpacked_grid_map
from legged_ros.matched_topic import MatchedTopic
from legged_ros.node import RobotNode

TOPIC = "elevation_map"
# At most 12.5 maps a second. Counted in plans, the limit needs no clock, which may jump.
PLANS_A_MAP = 4
REPORT_PERIOD = 1.0  # s, when nothing changes
REFUSAL_MEMORY = 2.0  # s for which a refusal stays in the diagnostics, though good maps follow


class ElevationLink:
    """A map that is refused leaves the last good one in use. Stamps are not read."""

    def __init__(self, node: RobotNode, generator: GaitGenerator, layer: str) -> None:
        self._node, self._generator, self._layer = node, generator, layer
        self._maps = MatchedTopic(node, GridMap, TOPIC)
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._plans = PLANS_A_MAP  # since the last map
        self._frame = ""  # of the map in use: "map" or "odom"
        self._in_use = self._refusal = ""  # in words
        self._counts = {"maps taken": 0, "maps refused": 0}
        self._taken_at = self._refused_at = -math.inf
        node.every(REPORT_PERIOD, self._report)

    def read(self, frames: Mapping[str, str]) -> None:
        """Call it after each plan, when the next is furthest off.

        `frames` gives "map" or "odom" for the TF name of each.
        """
        self._plans += 1
        if self._plans < PLANS_A_MAP or (packed := self._maps.take()) is None:
            return
        self._plans = 0
        try:
            self._take(unpacked_grid_map(packed), frames)
        except InputError as error:
            self._refuse(str(error))

    def restart(self) -> None:
        """Odom was placed anew. Only a latched map in the map frame holds: no other will come."""
        if self._frame == "map" and self._maps.is_latched:
            return
        self._maps.take()
        if self._frame:
            self._generator.set_elevation_map(None)
            self._frame, self._in_use = "", "no map has come since the restart"

    def _take(self, message: GridMap, frames: Mapping[str, str]) -> None:
        name = message.header.frame_id.lstrip("/")  # as ROS 1 wrote it
        check_known("frame", name, frames)
        elevation = elevation_of(message, self._layer)
        self._generator.set_elevation_map(elevation, frames[name])
        columns, rows = elevation.heights.shape
        self._in_use = f"{rows} by {columns} cells of {elevation.cell:g} m, in {name}"
        self._frame, self._taken_at = frames[name], time.monotonic()
        self._counts["maps taken"] += 1

    def _refuse(self, cause: str) -> None:
        self._node.warn(f"dropped a message on {TOPIC}", cause)
        is_news, self._refusal, self._refused_at = cause != self._refusal, cause, time.monotonic()
        self._counts["maps refused"] += 1
        if is_news:
            self._report()

    def _report(self) -> None:
        if not any(self._counts.values()):
            return  # most robots have no mapper
        node, now = self._node, time.monotonic()
        if self._taken_at > self._refused_at and now > self._refused_at + REFUSAL_MEMORY:
            self._refusal = ""
        values = self._counts | ({"age (s)": round(now - self._taken_at, 2)} if self._frame else {})
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if self._refusal else DiagnosticStatus.OK,
            name=node.frame("gait: elevation map"),
            message=f"refused a map: {self._refusal}" if self._refusal else self._in_use,
            hardware_id=f"{node.get_namespace()}/{node.robot.name}".lstrip("/"),
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = node.get_clock().now().to_msg()
        self._diagnostics.publish(message)
