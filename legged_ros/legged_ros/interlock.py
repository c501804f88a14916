"""Keeps a simulation from sending anything while a real robot shares its topics."""

import sys
import time
from collections.abc import Iterator, Sequence

from rclpy.duration import Duration
from rclpy.qos import QoSProfile

from legged_model.errors import InputError
from legged_ros.node import BaseNode
from legged_setup.requirements import BAD_INPUT

SENSORS = ("joint_states", "imu/data")
COMMANDS = ("joint_command", "joint_trajectory")
PLANS = ("gait/plan", "gait/joint_trajectory")
SIMULATED_FRAME = "simulated"  # the `frame_id` of a simulation's `JointCommand`
# A simulation's publishers are known by this lifespan. It changes nothing, and unlike a node's
# name it is discovered together with the publisher.
MARK = Duration(seconds=123_456_789)
DISCOVERY = 0.5  # s in which all of a program's topics are seen, once one of them is
LOOK_PERIOD = 0.1  # s


def marked(depth: int) -> QoSProfile:
    """For a publisher of simulated sensors or commands."""
    return QoSProfile(depth=depth, lifespan=MARK)


class Interlock:
    """Ask `is_clear` before each message on `topics`. Unless `simulated`, it always is.

    A sign of a real robot raises `InputError` here, and later ends the node with status 2.
    """

    def __init__(self, node: BaseNode, topics: Sequence[str], simulated: bool) -> None:
        self._node, self._simulated = node, simulated
        self._topics = [node.resolve_topic_name(topic) for topic in topics]
        self._readers = [node.count_subscribers(topic) for topic in self._topics]
        self._held_until = 0.0  # on the monotonic clock; zero once it has looked again
        if simulated:
            time.sleep(DISCOVERY)
            if refusal := self._refusal():
                raise InputError(refusal)
            node.every(LOOK_PERIOD, self._look)

    def is_clear(self) -> bool:
        """A new subscriber may be a driver, so it is not until that has had time to show."""
        if not self._simulated:
            return True
        before, self._readers = self._readers, [*map(self._node.count_subscribers, self._topics)]
        if any(now > then for now, then in zip(self._readers, before)):
            self._held_until = time.monotonic() + DISCOVERY
        return not self._held_until and self._node.exit_status is None

    def _look(self) -> None:
        if self._node.exit_status is None and (refusal := self._refusal()):
            print(f"legged: {refusal}", file=sys.stderr, flush=True)
            self._node.exit_status = BAD_INPUT
        self.is_clear()
        if time.monotonic() > self._held_until:
            self._held_until = 0.0

    def _refusal(self) -> str | None:
        sign = next(self._signs(), None)
        return sign and (
            f"a real robot may be here: {sign}. So that a simulation can't drive it, start the "
            "simulation in another namespace, as with namespace:=sim, or another ROS_DOMAIN_ID"
        )

    def _signs(self) -> Iterator[str]:
        node = self._node
        for name in (*SENSORS, COMMANDS[0]):
            topic = node.resolve_topic_name(name)
            for each in node.get_publishers_info_by_topic(topic):
                if each.qos_profile.lifespan == MARK:
                    continue
                if name in SENSORS:
                    owner = "a node" if "UNKNOWN" in each.node_name else each.node_name
                    yield f"{owner} publishes {topic}, and is not our simulator"
                elif each.node_name == "balance":  # one's own controller may drive a simulator
                    yield f"a `balance` node without simulated:=true publishes {topic}"
        if ("controller_manager", node.get_namespace()) in node.get_node_names_and_namespaces():
            yield "a controller manager of ros2_control runs in this namespace"
