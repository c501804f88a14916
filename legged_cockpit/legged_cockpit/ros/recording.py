"""Reads the bag that is being replayed into a `Timeline`, a little at a time."""

import contextlib
import heapq
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from legged_balance.balancer import Balancer
from legged_balance.signals import Sensors
from legged_cockpit.panels.history import Intent
from legged_cockpit.panels.timeline import Timeline
from legged_cockpit.ros.messages import checked_state, intent_of, measure_joints
from legged_gait.generator import PLAN_PERIOD
from legged_logs.reading.bag import Bag, open_bag
from legged_logs.reading.bag_log import BagLog, sensor_topics
from legged_logs.replay.playhead import SECOND, Playhead, programme_of
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_ros.conversions import seconds_of

Record = tuple[float, str, Any]  # the recorder's time in ns, what it is, and the thing itself


class Recording:
    """`imu` and `joints` name the robot's topics, in a bag with several."""

    def __init__(self, path: Path, robot: Robot, imu: str | None, joints: str | None) -> None:
        self._robot, self._files = robot, contextlib.ExitStack()
        bag = self._files.enter_context(open_bag(path))
        programme = programme_of(bag, imu, joints)
        playhead, (imu, joints) = Playhead(bag, programme), sensor_topics(bag, imu, joints)
        self._start, self._intent = playhead.start, Intent()
        self.timeline = Timeline(robot, playhead.duration)
        names = {topic: name for topic, (name, _) in programme.topics.items()}
        wanted = {t: name for t, name in names.items() if name in ("balance/state", "gait/plan")}
        sources = [_recorded(bag, wanted | {joints: "joint_states"})]
        if programme.needs_estimator:
            again = self._files.enter_context(open_bag(path))  # a reader has one place
            sources.append(_estimated(again, robot, imu, joints))
        self._records = heapq.merge(*sources, key=lambda record: record[0])
        self.is_read = False

    def read_on(self, seconds: float) -> None:
        """For so many wall seconds. Raises `InputError` where the bag is damaged."""
        deadline = time.monotonic() + seconds
        try:
            for record in self._records:
                self._take(*record)
                if time.monotonic() > deadline:
                    return
        except InputError:
            self.close()
            raise
        self.close()

    def summary(self) -> dict[str, Any]:
        """For the page: its length, how much of that has been read, and the marks so far."""
        timeline = self.timeline
        read = timeline.duration if self.is_read else timeline.read_until
        return {"duration": timeline.duration, "read": read, "marks": list(timeline.marks)}

    def close(self) -> None:
        """Read no more."""
        self._records, self.is_read = heapq.merge(), True
        self._files.close()

    def _take(self, received: float, kind: str, thing: Any) -> None:
        timeline, seconds = self.timeline, max(received - self._start, 0) / SECOND
        if kind == "gait/plan":
            self._intent = intent_of(thing)
        elif kind == "joint_states" and timeline.newest:
            measure_joints(timeline.newest.meter, thing, received / SECOND)
        elif kind == "estimate":
            timeline.add(seconds, thing, None, self._intent)
        elif kind == "balance/state":
            with contextlib.suppress(InputError):  # it is warned of when it is played
                state = checked_state(thing, self._robot)
                timeline.add(seconds, state, seconds_of(thing.origin_stamp), self._intent)


def _recorded(bag: Bag, names: dict[str, str]) -> Iterator[Record]:
    for connection, received, data in bag.packed(list(names)):
        yield received, names[connection.topic], bag.unpack(connection, data)


def _estimated(bag: Bag, robot: Robot, imu: str, joints: str) -> Iterator[Record]:
    """The states of a bag that has only the sensors, as often as `balance` would report them."""
    log = BagLog(bag, str(robot.source or robot.name), imu, joints)
    balancer, reported_at = Balancer(log.robot, "none"), 0.0
    for entry in log.entries():
        if isinstance(entry, Sensors):
            balancer.step(entry)
            if not balancer.open_loop and abs(entry.time - reported_at) >= 0.85 * PLAN_PERIOD:
                reported_at = entry.time
                received = bag.reader.start_time + log.progress * bag.reader.duration
                yield received, "estimate", balancer.state
