"""The node with which the benchmark drives and times a graph."""

import time

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Twist
from rosgraph_msgs.msg import Clock

from legged_balance.ros.commands import command_of
from legged_balance.signals import JointCommand, Sensors
from legged_msgs import msg
from legged_ros.conversions import seconds_of, stamp_of
from legged_ros.node import NEWEST, RobotNode, spin_until
from legged_sim.ros.outputs import SensorOutput

PATIENCE = 180.0  # wall seconds for a node to answer
REPEAT_AFTER = 0.05  # wall seconds; until a node has started, what we send is lost


class Meter(RobotNode):
    """Start it with `client_node`."""

    def __init__(self) -> None:
        super().__init__("meter")
        self._velocity_topic = self.create_publisher(Twist, "cmd_vel", 1)
        self._clock_topic = self.create_publisher(Clock, "clock", 1)
        self._state: msg.BalanceState | None = None

    def watch_state(self) -> None:
        """Listen to `balance/state`, and wait for the first."""
        self.listen(msg.BalanceState, "balance/state", self._on_state, NEWEST)
        if not spin_until(self, PATIENCE, lambda: self._state):
            raise TimeoutError("a node of the graph did not answer")

    @property
    def robot_time(self) -> float:
        """The stamp of the newest state, in seconds."""
        return seconds_of(self._state.header.stamp) if self._state else 0.0

    @property
    def is_active(self) -> bool:
        """Whether the robot is up and under control."""
        return self._state is not None and self._state.mode == "active"

    def drive(self, forward: float, turn: float) -> None:
        """Publish a forward speed in m/s and a yaw rate in rad/s."""
        twist = Twist()
        twist.linear.x, twist.angular.z = forward, turn
        self._velocity_topic.publish(twist)

    def send_clock(self, now: float) -> None:
        """Publish a simulated time, in seconds."""
        self._clock_topic.publish(Clock(clock=stamp_of(now)))

    def spin_for(self, seconds: float) -> None:
        """In wall seconds."""
        spin_until(self, seconds)

    def _on_state(self, state: msg.BalanceState) -> None:
        self._state = state


class Stopwatch:
    """Plays a robot's driver to one node, whose topics start with `prefix`."""

    def __init__(self, meter: Meter, prefix: str = "") -> None:
        self._meter, self._output = meter, SensorOutput(meter, prefix)
        self._answer = msg.JointCommand()
        self._awaited, self._answered_at = Time(), 0.0
        meter.listen(msg.JointCommand, f"{prefix}joint_command", self._on_command, NEWEST)

    @property
    def command(self) -> JointCommand:
        """The newest answer."""
        return command_of(self._answer, self._meter.robot)

    @property
    def follows_plan(self) -> bool:
        """Whether `balance` had a plan when it gave that answer."""
        return bool(self._answer.has_plan)

    def ask(self, sensors: Sensors, now: float) -> float:
        """Seconds from first sending the sensors to hearing the command that answers them."""
        self._awaited, self._answered_at, began = stamp_of(now), 0.0, time.perf_counter()
        while not self._answered_at:
            self._output.send(sensors, self._awaited)
            spin_until(self._meter, REPEAT_AFTER, lambda: self._answered_at)
            if time.perf_counter() > began + PATIENCE:
                raise TimeoutError("no command came")
        return self._answered_at - began

    def _on_command(self, command: msg.JointCommand) -> None:
        self._answer = command
        if command.header.stamp == self._awaited and not self._answered_at:
            self._answered_at = time.perf_counter()
