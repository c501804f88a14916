"""The topics that the cockpit watches. They are kept packed until a frame needs them."""

import contextlib
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
import pinocchio as pin
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from legged_balance.markers import Shape
from legged_balance.ros.marker_message import TYPES
from legged_balance.ros.state_message import state_of
from legged_balance.state import BalanceState
from legged_cockpit.panels.readings import Intent
from legged_gait.ros.map_link import STATIC_TF
from legged_model.errors import InputError
from legged_msgs import msg
from legged_ros.conversions import points_of, se3_of, seconds_of
from legged_ros.node import NEWEST, SENSOR, RobotNode

KINDS: dict[int, Any] = {number: kind for kind, number in TYPES.items()}
STATES_KEPT = 25  # half a second's: more than come between two frames
TRANSFORMS_KEPT = 8
FORGET_AFTER = 2.5  # s, for a plan or a diagnosis
LARGEST = 1e12  # no stamp or coordinate is larger


class Inputs:
    """The newest states, plan, markers, transforms and diagnostics."""

    def __init__(self, node: RobotNode) -> None:
        self._node, self._odom = node, node.frame("odom")
        self._states = node.keep_newest(msg.BalanceState, "balance/state", STATES_KEPT)
        self._plans = node.keep_newest(msg.GaitPlan, "gait/plan")
        self._markers: deque[bytes] = deque(maxlen=1)
        self._marker_reader = None
        self._transforms: deque[bytes] = deque(maxlen=TRANSFORMS_KEPT)
        self._origin, self._time = None, 0.0
        self._intent, self._planned_at = Intent(), 0.0
        self._problems: list[str] = []
        self._diagnosed_at = 0.0
        self.map_frame = node.frame("map")
        node.listen(TFMessage, "/tf", self._on_tf, SENSOR, raw=True)
        node.listen(TFMessage, "/tf_static", self._on_tf, STATIC_TF, raw=True)
        node.listen(DiagnosticArray, "/diagnostics", self._on_diagnostics, QoSProfile(depth=10))

    @property
    def problems(self) -> list[str]:
        """What `balance` has lately reported as not in order."""
        return self._problems if time.monotonic() < self._diagnosed_at + FORGET_AFTER else []

    def watch_markers(self, wanted: bool) -> None:
        """The `markers` node rests while nobody listens."""
        if wanted and self._marker_reader is None:
            self._marker_reader = self._node.create_subscription(
                MarkerArray, "markers", lambda data: self._markers.append(data), NEWEST, raw=True
            )
        elif not wanted and self._marker_reader is not None:
            self._node.destroy_subscription(self._marker_reader)
            self._marker_reader = None

    def states(self) -> Iterator[tuple[BalanceState, bool]]:
        """Each new state, and whether it begins a new run: after a reset, or a replay's rewind."""
        while self._states:
            message = deserialize_message(self._states.popleft(), msg.BalanceState)
            try:
                state = self._checked(state_of(message))
            except InputError as error:
                self._node.warn("dropped a message on balance/state", error)
                continue
            is_new = message.origin_stamp != self._origin or state.time < self._time
            self._origin, self._time = message.origin_stamp, state.time
            yield state, is_new

    def intent(self) -> Intent:
        """Of the newest plan; blank once that is stale."""
        if self._plans:
            plan = deserialize_message(self._plans.pop(), msg.GaitPlan)
            speed = float(np.nan_to_num(np.hypot(*plan.velocity[:2])))
            self._intent = Intent(plan.gait, plan.grade, plan.status, min(speed, LARGEST))
            self._planned_at = seconds_of(plan.header.stamp)
        return self._intent if self._time < self._planned_at + FORGET_AFTER else Intent()

    def shapes(self) -> list[Shape] | None:
        """None when nothing is new."""
        return shapes_of(self._markers.pop()) if self._markers else None

    def placement(self) -> pin.SE3 | None:
        """Where a localiser has newly put odom in the map."""
        while self._transforms:
            for each in deserialize_message(self._transforms.pop(), TFMessage).transforms:
                if each.child_frame_id == self._odom:
                    self._transforms.clear()
                    self.map_frame = each.header.frame_id
                    with contextlib.suppress(InputError):  # `gait` warns of it
                        return se3_of(each.transform.translation, each.transform.rotation)
        return None

    def _on_tf(self, data: bytes) -> None:
        if self._odom.encode() in data:
            self._transforms.append(data)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        prefix = self._node.frame("balance: ")
        if ours := [each for each in message.status if each.name.startswith(prefix)]:
            self._problems = [each.message for each in ours if each.level != DiagnosticStatus.OK]
            self._diagnosed_at = time.monotonic()

    def _checked(self, state: BalanceState) -> BalanceState:
        robot = self._node.robot
        sizes = (len(state.feet), len(state.contacts), len(state.joint_positions))
        if sizes != (len(robot.legs), len(robot.legs), len(robot.joint_names)):
            raise InputError(f"it is not of {robot.name}: give robot:= the same robot")
        numbers = [np.ravel(each) for each in vars(state).values() if not isinstance(each, str)]
        if not np.all(np.abs(np.concatenate(numbers)) < LARGEST):
            raise InputError("it has a number that is not finite")
        return state


def shapes_of(packed: bytes) -> list[Shape]:
    """The markers that we can draw, from a serialized MarkerArray."""
    markers = deserialize_message(packed, MarkerArray).markers
    return [_shape(each) for each in markers if each.action == Marker.ADD and each.type in KINDS]


def _shape(marker: Marker) -> Shape:
    color = np.nan_to_num([marker.color.r, marker.color.g, marker.color.b, marker.color.a]).tolist()
    return Shape(
        marker.ns, KINDS[marker.type], points_of(marker.points), tuple(color), marker.scale.x
    )
