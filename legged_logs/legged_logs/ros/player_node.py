"""The `player` node: publishes a bag's pictures in a namespace of their own."""

import atexit
import contextlib
import dataclasses
import os
import struct
import time
from pathlib import Path

from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock

from legged_logs.reading.bag import open_bag
from legged_logs.replay.keys import pressed
from legged_logs.replay.playhead import LATCHED, SECOND, Message, Playhead, programme_of
from legged_logs.replay.settings import NAMESPACE, PlayerOptions, PlayerSettings
from legged_logs.ros.message_types import message_class
from legged_model.errors import InputError
from legged_ros.encore import Encore
from legged_ros.node import TF_DEPTH, BaseNode, run_node

PERIOD = 0.01  # s
LONGEST_PERIOD = 0.1  # s: a busy machine plays slowly, and not in bursts
REPORT_PERIOD = 0.5  # s
STAMP = struct.Struct("<4xiI")  # how a message with a header starts


class PlayerNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("player")
        self._options = options = self.declare_settings(PlayerOptions)
        self._settings = self.declare_settings(PlayerSettings, self._on_settings)
        resources = contextlib.ExitStack()
        atexit.register(resources.close)
        bag = resources.enter_context(open_bag(Path(options.bag)))
        programme = programme_of(bag, options.imu_topic or None, options.joints_topic or None)
        self._playhead, self._pace = Playhead(bag, programme), programme.pace
        self._outputs = {
            topic: self.create_publisher(message_class(kind), f"/{NAMESPACE}/{name}", _qos(name))
            for topic, (name, kind) in programme.topics.items()
        }
        self._encores = {
            topic: Encore(self._outputs[topic])
            for topic, (name, _) in programme.topics.items()
            if name == "terrain_markers"
        }
        self._clock_output = self.create_publisher(Clock, f"/{NAMESPACE}/clock", 1)
        self._terminal = None
        if options.terminal:
            self._terminal = os.open(options.terminal, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        self._sought: float | None = self._settings.position
        self._is_reporting, self._audience, self._played_at = False, 0, time.monotonic()
        self.every(PERIOD, self._play)
        self.every(REPORT_PERIOD, self._report)

    @property
    def _position(self) -> float:
        return 100 * self._playhead.seconds / self._playhead.duration

    def _on_settings(self, settings: PlayerSettings) -> None:
        if settings.position != self._settings.position and not self._is_reporting:
            self._sought = settings.position
        elif self._settings.paused and not settings.paused and self._playhead.has_ended:
            self._sought = 0.0
        self._settings = settings

    def _set(self, **values: object) -> None:
        self.set_parameters_atomically([Parameter(n, value=each) for n, each in values.items()])

    def _play(self) -> None:
        now, playhead = time.monotonic(), self._playhead
        elapsed, self._played_at = min(now - self._played_at, LONGEST_PERIOD), now
        self._read_keys()
        try:
            if self._sought is not None:
                sought, self._sought = self._sought, None
                self._send(playhead.seek(sought / 100 * playhead.duration))
            elif self._audience and not self._settings.paused:
                self._send(playhead.advance(elapsed * self._settings.speed))
                if playhead.has_ended:
                    self._end()
        except InputError as error:
            self.warn("the replay stops here", error)
            self._end()

    def _end(self) -> None:
        if self._options.at_end == "exit":
            self.exit_status = 0
        elif self._options.at_end == "loop":
            self._sought = 0.0
        else:
            self._set(paused=True)
            print("The end. Space plays it again, and Ctrl-C leaves.", flush=True)

    def _send(self, messages: list[Message]) -> None:
        clock = None
        for topic, received, data in messages:
            self._encores.get(topic, self._outputs[topic]).publish(data)
            if topic == self._pace and len(data) >= STAMP.size:
                stamp = STAMP.unpack_from(data)
                clock = stamp if any(stamp) else divmod(received, SECOND)
        if clock:
            message = Clock()
            message.clock.sec, message.clock.nanosec = clock
            self._clock_output.publish(message)

    def _report(self) -> None:
        """Keeps `position` current. The replay waits for its first viewer, and greets each."""
        audience = sum(each.get_subscription_count() for each in self._outputs.values())
        if audience > self._audience and self._settings.paused and self._sought is None:
            self._sought = self._position
        for encore in self._encores.values():
            encore.tick()
        self._audience = max(audience, min(self._audience, 1))
        self._publish_position()

    def _publish_position(self) -> None:
        if self._sought is None and self._position != self._settings.position:
            self._is_reporting = True
            self._set(position=self._position)
            self._is_reporting = False

    def _read_keys(self) -> None:
        try:
            typed = b"" if self._terminal is None else os.read(self._terminal, 64)
        except OSError:  # no key, or the terminal is gone
            return
        if typed:
            self._publish_position()
            duration = self._playhead.duration
            new = pressed(self._settings, typed, duration)
            self._set(**dataclasses.asdict(new))
            state = "paused" if new.paused else f"at {new.speed:g} times the speed"
            print(f"{new.position / 100 * duration:.1f} of {duration:.1f} s, {state}", flush=True)


def _qos(name: str) -> QoSProfile:
    if name in LATCHED:
        return QoSProfile(depth=LATCHED[name], durability=DurabilityPolicy.TRANSIENT_LOCAL)
    return QoSProfile(depth=TF_DEPTH)


if __name__ == "__main__":
    run_node(PlayerNode)
