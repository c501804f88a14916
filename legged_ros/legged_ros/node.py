"""What all our nodes share: parameters from `Settings`, warnings, timers, and a way to run."""

import dataclasses
import gc
import inspect
import math
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

import rclpy
import rclpy.executors
from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription

from legged_model import InputError, load_robot
from legged_model.parameters import Parameter, Settings, Value, declared
from legged_ros.scheduling import Scheduling, claim

try:  # a fifth of the default executor's work for each message
    from rclpy.experimental import EventsExecutor

    Executor = EventsExecutor
except ImportError:
    Executor = rclpy.executors.SingleThreadedExecutor

Declared = TypeVar("Declared", bound=Settings)
Client = TypeVar("Client", bound=Node)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Best effort matches every publisher. The depth rides out a late wake-up without a long backlog.
SENSOR = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
TF_DEPTH = 100  # as tf2's broadcaster has
CHOICES = "one of: "  # starts the `additional_constraints` of a parameter with choices
WARNING_PERIOD = 2.0  # s between two of a kind
SIGNAL_PERIOD = 0.1  # s between looks at whether we were asked to end
POLL_PERIOD = 0.05  # s between looks at whether a wait is over
LONGEST_WIND_DOWN = 15.0  # s


class _LiveSettings(NamedTuple):
    names: Collection[str]
    updated: Callable[[Mapping[str, Any]], Any]  # with some changes; raises `InputError`
    apply: Callable[[Any], None]


def _signed(function: Any) -> Any:
    """The events executor asks for its signature at every call, and working that out is slow."""
    function.__signature__ = inspect.signature(function)
    return function


class BaseNode(Node):
    """Run one with `run_node`."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._warned_at: dict[str, float] = {}
        self._live: list[_LiveSettings] = []
        self.exit_status: int | None = None  # set it to end at once, with no `wind_down`
        self.add_on_set_parameters_callback(self._on_parameters)
        self._frame_prefix = self.fixed("frame_prefix", "", "Put before the name of every frame.")

    def frame(self, name: str) -> str:
        """The TF frame of that name, for this robot."""
        return self._frame_prefix + name

    def clock_time(self) -> float:
        """In seconds, on the node's clock: simulated with `use_sim_time`."""
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def every(self, period: float, callback: Callable[[], None]) -> None:
        """A timer on the wall clock: it runs while a simulator's clock stands still."""
        self.create_timer(period, _signed(lambda: callback()), clock=self._steady_clock)

    def warn(self, kind: str, detail: object, is_news: bool = False) -> None:
        """Log a warning, but not a flood of one kind, unless it `is_news`."""
        now = time.monotonic()
        if is_news or now - self._warned_at.get(kind, -math.inf) >= WARNING_PERIOD:
            self._warned_at[kind] = now
            self.get_logger().warning(f"{kind}: {detail}")

    def listen(
        self,
        kind: type,
        topic: str,
        callback: Callable[[Any], None],
        qos: QoSProfile,
        raw: bool = False,
    ) -> Subscription:
        """Subscribe. A message for which `callback` raises `InputError` is dropped, aloud."""

        def guarded(message: object) -> None:
            try:
                callback(message)
            except InputError as error:
                self.warn(f"dropped a message on {topic}", error)

        return self.create_subscription(kind, topic, _signed(guarded), qos, raw=raw)

    def keep_newest(self, kind: type, topic: str, count: int = 1) -> deque[bytes]:
        """The newest messages of a topic, still packed: unpacking is most of their cost."""
        newest: deque[bytes] = deque(maxlen=count)
        self.listen(kind, topic, newest.append, SENSOR, raw=True)
        return newest

    def fixed(self, name: str, default: Value, description: str) -> Value:
        """Declare a parameter that is read once, at the start."""
        return cast(Value, self._declare(Parameter(name, default, description), read_only=True))

    def declare_settings(
        self,
        kind: type[Declared],
        on_change: Callable[[Declared], None] | None = None,
        choices: Mapping[str, tuple[str, ...]] | None = None,
        defaults: Mapping[str, Any] | None = None,
    ) -> Declared:
        """Declare each field as a parameter: live with `on_change`, read-only without.

        `choices` gives the valid values of fields whose choices depend on the robot, and
        `defaults` replaces those of the fields that it names.
        """
        fields = declared(kind)
        for name, valid in (choices or {}).items():
            fields[name] = dataclasses.replace(fields[name], choices=valid)
        for name, default in (defaults or {}).items():
            if name in fields:
                fields[name] = dataclasses.replace(fields[name], default=default)

        def updated(changes: Mapping[str, Any]) -> Declared:
            values = {name: changes.get(name, self.get_parameter(name).value) for name in fields}
            for name, value in values.items():
                fields[name].check(value)
            return kind(**values)

        for field in fields.values():
            self._declare(field, read_only=on_change is None)
        if on_change:
            self._live.append(_LiveSettings(fields.keys(), updated, on_change))
        return updated({})

    def claim_priority(self) -> str:
        """Declare `priority`, and ask the system for it. What it refuses is logged and returned."""
        if refused := claim(self.declare_settings(Scheduling).priority):
            self.warn("scheduling", refused)
        return refused

    def wind_down(self) -> bool:
        """Called again and again once we are asked to end, until it says that we may."""
        return True

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        """Checks all, then applies all: Humble has no callback for after a change."""
        changes = {each.name: each.value for each in parameters}
        touched = [each for each in self._live if not changes.keys().isdisjoint(each.names)]
        try:
            checked = [each.updated(changes) for each in touched]
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        for each, settings in zip(touched, checked):
            each.apply(settings)
        return SetParametersResult(successful=True)

    def _declare(self, field: Parameter, read_only: bool) -> object:
        descriptor = ParameterDescriptor(description=field.description, read_only=read_only)
        if field.choices:
            descriptor.additional_constraints = CHOICES + ", ".join(field.choices)
        if field.bounds and isinstance(field.default, float):
            low, high = map(float, field.bounds)
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        elif field.bounds:
            low, high = map(int, field.bounds)
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
        return self.declare_parameter(field.name, field.default, descriptor).value


class RobotNode(BaseNode):
    """A node that knows the robot."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.robot = load_robot(self.fixed("robot", "quadruped", "A built-in name, or a path."))


@contextmanager
def client_node(make_node: Callable[[], Client], namespace: str = "") -> Iterator[Client]:
    """Start ROS and a node for `spin_until`, and end both afterward. Ctrl-C is the caller's."""
    arguments = ["--ros-args", "-r", f"__ns:=/{namespace}"]
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    node, executor = make_node(), Executor()
    executor.add_node(node)
    try:
        yield node
    finally:
        executor.shutdown()
        node.destroy_node()
        rclpy.try_shutdown()


def spin_until(node: Node, seconds: float, done: Callable[[], object] = lambda: False) -> bool:
    """Serve a node for so many wall seconds, or until `done`. Gives whether it is done."""
    deadline = time.perf_counter() + seconds
    while not done() and (left := deadline - time.perf_counter()) > 0:
        node.executor.spin_once(timeout_sec=min(left, POLL_PERIOD))
    return bool(done())


def run_node(make_node: Callable[[], BaseNode]) -> None:
    """The `main` of a node. It ends on SIGINT or SIGTERM, and with status 2 on bad input."""
    signalled: list[int] = []
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # while it starts, there is nothing to wind down
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = make_node()
    except (InputError, ParameterException) as error:
        print(f"legged: {error}", file=sys.stderr)
        sys.exit(2)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signalled.append(number))
    executor = Executor()
    executor.add_node(node)
    # rclpy looks up who logs. The first time, that searches every module, for a tenth of a second.
    inspect.getframeinfo(sys._getframe())
    gc.freeze()  # a full collection over all that was imported would take several ticks
    try:
        # With no timeout, the events executor of rclpy 9.1 hangs.
        while not signalled and node.exit_status is None:
            executor.spin_until_future_complete(rclpy.Future(), SIGNAL_PERIOD)
        deadline = time.monotonic() + LONGEST_WIND_DOWN
        while node.exit_status is None and not node.wind_down() and time.monotonic() < deadline:
            executor.spin_once(timeout_sec=SIGNAL_PERIOD)
    finally:
        executor.shutdown()
        node.destroy_node()
        rclpy.try_shutdown()
    if node.exit_status:
        sys.exit(node.exit_status)
