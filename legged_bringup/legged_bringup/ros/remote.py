"""A client of a running graph, through its public topics and services."""

import math
import os
import time
from typing import Any

import rclpy
from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from legged_model.errors import InputError
from legged_msgs.msg import BalanceState
from legged_msgs.srv import Push, SetGait
from legged_ros.conversions import seconds_of
from legged_ros.node import NEWEST

COMMAND_PERIOD = 0.05  # s


class Remote:
    def __init__(self, namespace: str, patience: float) -> None:
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node(f"drive_{os.getpid()}", namespace=namespace)
        self._patience = patience

    def __enter__(self) -> "Remote":
        return self

    def __exit__(self, *_: object) -> None:
        self._node.destroy_node()
        rclpy.try_shutdown()

    def trigger(self, name: str) -> str:
        return self._call(Trigger, name) or f"{name}: done"

    def set_gait(self, gait: str) -> None:
        self._call(SetGait, "set_gait", gait=gait)

    def push(self, x: float, y: float) -> None:
        self._call(Push, "push", delta_v=Vector3(x=x, y=y))

    def drive(
        self, topic: str, stamped: bool, velocity: tuple[float, float, float], seconds: float
    ) -> float:
        """Gives the distance from start to end. The robot stops even if we are interrupted."""
        kind = TwistStamped if stamped else Twist
        publisher, command = self._node.create_publisher(kind, topic, 1), kind()
        twist = command.twist if stamped else command
        twist.linear.x, twist.linear.y, twist.angular.z = velocity
        states: list[BalanceState] = []
        self._node.create_subscription(BalanceState, "balance/state", states.append, NEWEST)
        deadline = time.monotonic() + self._patience
        while not publisher.get_subscription_count():
            if time.monotonic() > deadline:
                raise self._silence(topic)
            time.sleep(COMMAND_PERIOD)
        first = last = self._next(states)
        try:
            while seconds_of(last.header.stamp) - seconds_of(first.header.stamp) < seconds:
                if last.mode in ("passive", "stopped"):
                    fix = "--call stand_up" if last.mode == "passive" else "--call reset"
                    raise InputError(f"the robot is {last.mode}: see /diagnostics, then {fix}")
                publisher.publish(command)
                time.sleep(COMMAND_PERIOD)
                last = self._next(states)
        finally:
            publisher.publish(kind())
            time.sleep(COMMAND_PERIOD)
        return math.hypot(last.com.x - first.com.x, last.com.y - first.com.y)

    def _next(self, states: list[BalanceState]) -> BalanceState:
        deadline = time.monotonic() + self._patience
        while not states:
            if time.monotonic() > deadline:
                raise self._silence("balance/state")
            rclpy.spin_once(self._node, timeout_sec=COMMAND_PERIOD)
        return states.pop()

    def _call(self, kind: Any, name: str, **fields: object) -> str:
        client = self._node.create_client(kind, name)
        if not client.wait_for_service(min(self._patience, 1e6)):
            raise self._silence(name)
        answer = client.call_async(kind.Request(**fields))
        rclpy.spin_until_future_complete(self._node, answer, timeout_sec=min(self._patience, 1e6))
        if not answer.done():
            raise self._silence(name)
        if not answer.result().success:
            raise InputError(f"{name}: {answer.result().message}")
        return str(answer.result().message)

    def _silence(self, name: str) -> InputError:
        return InputError(
            f"no node answers on {self._node.resolve_topic_name(name)}: start `legged up`, and "
            "check --namespace, --discovery and ROS_DOMAIN_ID"
        )
