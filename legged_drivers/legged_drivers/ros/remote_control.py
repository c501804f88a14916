"""Drives from Unitree's remote: the sticks walk, B stops, START stands up and SELECT lies down."""

from collections.abc import Callable
from typing import Any

from std_srvs.srv import Trigger

from legged_drivers.settings import DriverSettings
from legged_drivers.sticks import StickScale
from legged_drivers.unitree.remote import BUTTONS, RemoteState
from legged_ros.node import RobotNode
from legged_ros.velocity_topic import VelocityTopic

PERIOD = 0.05  # s between velocities
SPEED_SHARE = 0.6  # of the top speeds, at most
STOPPED = "stopped with B on the remote"


class RemoteControl:
    """`stop` acts in the driver itself, so that it needs no `balance`."""

    def __init__(
        self, node: RobotNode, settings: DriverSettings, stop: Callable[[str], None]
    ) -> None:
        self._node, self._stop, self._scale = node, stop, StickScale(node.robot, SPEED_SHARE)
        self._scale.follow_limits(settings.remote_froude, servos=False)
        # Held from the start, so that a button which really is held has not been pressed.
        self._state, self._drives = RemoteState(frozenset(BUTTONS)), False
        self._velocity = VelocityTopic(node, settings.cmd_vel_stamped)
        names = ("reset", "stand_up", "lie_down")
        self._clients = {name: node.create_client(Trigger, name) for name in names}
        node.every(PERIOD, self._drive)

    def update(self, state: RemoteState) -> None:
        """Give it each state that the robot reports."""
        pressed, self._state = state.held - self._state.held, state
        if "B" in state.held:
            self._stop(STOPPED)
        elif "SELECT" in pressed:
            self._call("lie_down")
        elif "START" in pressed:
            self._call("reset", "stand_up")

    def _call(self, name: str, *then: str) -> None:
        def answered(future: Any) -> None:
            if not future.result().success:
                self._node.warn(f"the remote's {name}", future.result().message)
            elif then:
                self._call(*then)

        if self._clients[name].service_is_ready():
            self._clients[name].call_async(Trigger.Request()).add_done_callback(answered)

    def _drive(self) -> None:
        """Centred sticks send one stop, and then leave `cmd_vel` to others."""
        drove, self._drives = self._drives, bool(self._state.sticks)
        if drove or self._drives:
            velocity = self._scale.velocity(dict(self._state.sticks))
            self._velocity.drive(velocity, self._node.robot.base_link)
