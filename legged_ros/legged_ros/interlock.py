"""Keeps a simulation from sending anything while a real robot shares its topics."""

import functools
import sys
import time
from collections.abc import Iterator, Sequence

from rclpy.duration import Duration
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Imu, JointState

from legged_model.errors import InputError
from legged_ros.node import SENSOR, BaseNode
from legged_setup.requirements import BAD_INPUT

SENSORS = {"joint_states": JointState, "imu/data": Imu}
COMMANDS = ("joint_command", "joint_trajectory")
PLANS = ("gait/plan", "gait/joint_trajectory")
SIMULATED_FRAME = "simulated"  # the `frame_id` of a simulation's commands
# A simulation's publishers are known by this lifespan. It changes nothing, and unlike a node's
# name it is discovered together with the publisher.
MARK = Duration(seconds=123_456_789)
DISCOVERY = 0.5  # s in which all of a program's topics are seen, once one of them is
FIRST_READING = 2.0  # s in which another's sensor is heard, once its publisher is seen
LOOK_PERIOD = 0.1  # s
WALL_CLOCK = 10**8  # s: no simulation runs for so long


def marked(depth: int) -> QoSProfile:
    """For a publisher of simulated sensors or commands."""
    return QoSProfile(depth=depth, lifespan=MARK)


class Interlock:
    """`start` it, and let it `publish` the messages on `topics`. Unless `enabled`, it is clear.

    A sign of a real robot raises `InputError` in `start`, and later ends the node with status 2. At
    the start, anyone else who publishes a sensor is one. Later, it takes both sensors or a stamp of
    the wall clock, so that a program may add its own readings to a simulation that runs.
    """

    def __init__(self, node: BaseNode, topics: Sequence[str], enabled: bool) -> None:
        self._node, self._enabled = node, enabled
        self.frame_id = SIMULATED_FRAME if enabled else ""
        self._topics = [node.resolve_topic_name(topic) for topic in topics]
        self._readers = [node.count_subscribers(topic) for topic in self._topics]
        self._held_until = time.monotonic() + DISCOVERY  # zero once it has looked again
        self._stamps: dict[str, int] = {}  # s: the greatest, on each topic that others publish

    def start(self) -> None:
        """Waits out what is left of `DISCOVERY`, which a node may spend on its own start."""
        if self._enabled:
            time.sleep(max(self._held_until - time.monotonic(), 0.0))
            if refusal := self._refusal(starting=True):
                raise InputError(refusal)
            self._held_until = 0.0
            self._node.every(LOOK_PERIOD, self._look)

    @property
    def was_clear(self) -> bool:
        """As of the last count of subscribers, which is too slow to repeat within a tick."""
        return not self._enabled or (not self._held_until and self._node.exit_status is None)

    def is_clear(self) -> bool:
        """A new subscriber may be a driver, so it is not until that has had time to show."""
        if not self._enabled:
            return True
        before, self._readers = self._readers, [*map(self._node.count_subscribers, self._topics)]
        if any(now > then for now, then in zip(self._readers, before)):
            self._held_until = max(self._held_until, time.monotonic() + DISCOVERY)
        return self.was_clear

    def publish(self, publisher: Publisher, message: object) -> None:
        """If it is clear. Each message has its own check, as a driver may come between two."""
        if self.is_clear():
            publisher.publish(message)

    def _look(self) -> None:
        if self._node.exit_status is None and (refusal := self._refusal(starting=False)):
            print(f"legged: {refusal}", file=sys.stderr, flush=True)
            self._node.exit_status = BAD_INPUT
        self.is_clear()
        if time.monotonic() > self._held_until:
            self._held_until = 0.0

    def _refusal(self, starting: bool) -> str | None:
        sign = next(self._signs(starting), None)
        return sign and (
            f"a real robot may be here: {sign}. So that a simulation can't drive it, start the "
            "simulation in another namespace, as with namespace:=sim, or another ROS_DOMAIN_ID"
        )

    def _signs(self, starting: bool) -> Iterator[str]:
        node, publishers = self._node, {name: self._others(name) for name in SENSORS}
        for name in filter(publishers.get, SENSORS):
            if starting or all(publishers.values()) or self._stamps.get(name, 0) > WALL_CLOCK:
                topic = node.resolve_topic_name(name)
                yield f"{publishers[name][0]} publishes {topic}, and is not our simulator"
            elif name not in self._stamps:
                self._stamps[name], self._held_until = 0, time.monotonic() + FIRST_READING
                node.listen(SENSORS[name], name, functools.partial(self._hear, name), SENSOR)
        if "balance" in self._others(COMMANDS[0]):  # one's own controller may drive a simulator
            yield "a `balance` node without simulated:=true publishes joint commands"
        if ("controller_manager", node.get_namespace()) in node.get_node_names_and_namespaces():
            yield "a controller manager of ros2_control runs in this namespace"

    def _others(self, topic: str) -> list[str]:
        """The nodes that publish it, and are no part of a simulation."""
        found = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(topic))
        names = (each.node_name for each in found if each.qos_profile.lifespan != MARK)
        return ["a node" if "UNKNOWN" in name else name for name in names]

    def _hear(self, topic: str, message: Imu | JointState) -> None:
        self._stamps[topic] = max(self._stamps[topic], message.header.stamp.sec)
