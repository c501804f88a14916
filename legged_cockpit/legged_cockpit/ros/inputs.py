"""The topics that the cockpit watches. They are kept packed until a frame needs them."""

import contextlib
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
import pinocchio as pin
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from legged_balance.markers import Shape
from legged_balance.ros.marker_message import TYPES
from legged_balance.state import BalanceState
from legged_cockpit.panels.effort import EffortMeter
from legged_cockpit.panels.history import Intent
from legged_cockpit.ros.messages import checked_state, intent_of, measure_joints
from legged_gait.ros.map_link import STATIC_TF
from legged_model.errors import InputError
from legged_msgs import msg
from legged_ros.conversions import points_of, se3_of, seconds_of
from legged_ros.node import NEWEST, SENSOR, RobotNode

KINDS: dict[int, Any] = {number: kind for kind, number in TYPES.items()}
STATES_KEPT = 25  # half a second's: more than come between two frames
TRANSFORMS_KEPT = 8
FORGET_AFTER = 2.5  # s, for a plan or a diagnosis
JOINTS = QoSProfile(depth=250, reliability=ReliabilityPolicy.BEST_EFFORT)  # a busy second's


class Inputs:
    """The newest states, plan, markers, joints, transforms and diagnostics."""

    def __init__(self, node: RobotNode) -> None:
        self._node, self._odom = node, node.frame("odom")
        self._states = node.keep_newest(msg.BalanceState, "balance/state", STATES_KEPT)
        self._plans = node.keep_newest(msg.GaitPlan, "gait/plan")
        self._markers: deque[bytes] = deque(maxlen=1)
        self._joints: deque[bytes] = deque(maxlen=JOINTS.depth)
        self._details: list[Subscription] = []
        self._transforms: deque[bytes] = deque(maxlen=TRANSFORMS_KEPT)
        self._time = 0.0
        self._intent, self._planned_at = Intent(), 0.0
        self._problems: dict[str, str] = {}
        self._diagnosed_at = 0.0
        self.map_frame = node.frame("map")
        node.listen(TFMessage, "/tf", self._on_tf, SENSOR, raw=True)
        node.listen(TFMessage, "/tf_static", self._on_tf, STATIC_TF, raw=True)
        node.listen(DiagnosticArray, "/diagnostics", self._on_diagnostics, QoSProfile(depth=10))

    def problems(self, is_paused: bool) -> dict[str, str]:
        """What `balance` has lately reported as not in order, by name."""
        is_fresh = is_paused or time.monotonic() < self._diagnosed_at + FORGET_AFTER
        return self._problems if is_fresh else {}

    def watch_details(self, wanted: bool) -> None:
        """The markers and the joints cost their senders and us, so they wait for a page."""
        node = self._node
        if wanted and not self._details:
            self._details = [
                node.listen(MarkerArray, "markers", self._markers.append, NEWEST, raw=True),
                node.listen(JointState, "joint_states", self._joints.append, JOINTS, raw=True),
            ]
        while self._details and not wanted:
            node.destroy_subscription(self._details.pop())

    def states(self) -> Iterator[tuple[BalanceState, float]]:
        """Each new state, and the stamp at which its odom was placed."""
        while self._states:
            message = deserialize_message(self._states.popleft(), msg.BalanceState)
            try:
                state = checked_state(message, self._node.robot)
            except InputError as error:
                self._node.warn("dropped a message on balance/state", error)
                continue
            if not self._time <= state.time < self._time + FORGET_AFTER:
                self._problems = {}  # they are of another time
            self._time = state.time
            yield state, seconds_of(message.origin_stamp)

    def pass_joints(self, meter: EffortMeter) -> None:
        """Hand over the joint states that have come."""
        while self._joints:
            measure_joints(
                meter, deserialize_message(self._joints.popleft(), JointState), self._time
            )

    def intent(self) -> Intent:
        """Of the newest plan; blank once that is stale."""
        if self._plans:
            plan = deserialize_message(self._plans.pop(), msg.GaitPlan)
            self._intent, self._planned_at = intent_of(plan), seconds_of(plan.header.stamp)
        return self._intent if abs(self._time - self._planned_at) < FORGET_AFTER else Intent()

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
            self._problems = {
                each.name.removeprefix(prefix): each.message
                for each in ours
                if each.level != DiagnosticStatus.OK
            }
            self._diagnosed_at = time.monotonic()


def shapes_of(packed: bytes) -> list[Shape]:
    """The markers that we can draw, from a serialized MarkerArray."""
    markers = deserialize_message(packed, MarkerArray).markers
    return [_shape(each) for each in markers if each.action == Marker.ADD and each.type in KINDS]


def _shape(marker: Marker) -> Shape:
    color = np.nan_to_num([marker.color.r, marker.color.g, marker.color.b, marker.color.a]).tolist()
    return Shape(
        marker.ns, KINDS[marker.type], points_of(marker.points), tuple(color), marker.scale.x
    )
