"""A client of a running graph, through its public topics and services."""

import math
import os
import time
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.node import Node
from std_srvs.srv import Trigger

from legged_model.errors import InputError
from legged_msgs.msg import BalanceState
from legged_msgs.srv import Push, SetGait
from legged_ros.conversions import seconds_of
from legged_ros.node import NEWEST, spin_until

IN_TRANSIT = 0.5  # s for which a state may be from before a request
COMMAND_PERIOD = 0.05  # s


class Remote(Node):
    """Start it with `client_node`. It waits `patience` seconds for each answer."""

    def __init__(self, patience: float) -> None:
        super().__init__(f"drive_{os.getpid()}")
        self._patience = patience
        self._states: list[BalanceState] = []
        self.create_subscription(BalanceState, "balance/state", self._states.append, NEWEST)

    def trigger(self, name: str) -> str:
        """Call a service with no argument, and give its message."""
        return self._call(Trigger, name) or f"{name}: done"

    def await_getting_up(self) -> str:
        """Gives the mode in which it ends. Raises `InputError` if that is a stop."""
        self._states.clear()
        settled = time.monotonic() + IN_TRANSIT
        while (mode := self._newest_state().mode) == "getting_up" or time.monotonic() < settled:
            pass
        if mode == "stopped":
            raise InputError(self.trigger("emergency_stop"))  # whose answer is the first cause
        return f"The robot is {mode.replace('_', ' ')}."

    def set_gait(self, gait: str) -> None:
        """Raises `InputError` if the robot has no such gait."""
        self._call(SetGait, "set_gait", gait=gait)

    def push(self, x: float, y: float) -> None:
        """A change of velocity, in m/s along the map's axes."""
        self._call(Push, "push", delta_v=Vector3(x=x, y=y))

    def drive(
        self, topic: str, stamped: bool, velocity: tuple[float, float, float], seconds: float
    ) -> float:
        """Gives the distance from start to end. The robot stops even if we are interrupted."""
        kind = TwistStamped if stamped else Twist
        publisher, command = self.create_publisher(kind, topic, 1), kind()
        twist = command.twist if stamped else command
        twist.linear.x, twist.linear.y, twist.angular.z = velocity
        self._await(topic, publisher.get_subscription_count)
        self._states.clear()
        first = last = self._newest_state()
        try:
            while seconds_of(last.header.stamp) - seconds_of(first.header.stamp) < seconds:
                if last.mode in ("passive", "stopped"):
                    fix = "--call stand_up" if last.mode == "passive" else "--call reset"
                    raise InputError(f"the robot is {last.mode}: see /diagnostics, then {fix}")
                publisher.publish(command)
                time.sleep(COMMAND_PERIOD)
                last = self._newest_state()
        finally:
            publisher.publish(kind())
            time.sleep(COMMAND_PERIOD)
        return math.hypot(last.com.x - first.com.x, last.com.y - first.com.y)

    def _newest_state(self) -> BalanceState:
        self._await("balance/state", lambda: self._states)
        return self._states.pop()

    def _call(self, kind: Any, name: str, **fields: object) -> str:
        client = self.create_client(kind, name)
        self._await(name, client.service_is_ready)
        answer = client.call_async(kind.Request(**fields))
        self._await(name, answer.done)
        if not answer.result().success:
            raise InputError(f"{name}: {answer.result().message}")
        return str(answer.result().message)

    def _await(self, name: str, done: Callable[[], object]) -> None:
        if not spin_until(self, self._patience, done):
            raise InputError(
                f"no node answers on {self.resolve_topic_name(name)}: start `legged up`, and "
                "check --namespace, --discovery and ROS_DOMAIN_ID"
            )
