"""The `markers` node: draws the newest balance state and plan, while anyone looks."""

from rclpy.serialization import deserialize_message
from visualization_msgs.msg import MarkerArray

from legged_balance.markers import BalanceScene
from legged_balance.ros.marker_message import marker_array
from legged_balance.ros.state_message import state_of
from legged_gait.plan import GaitPlan
from legged_gait.ros.plan_message import plan_of
from legged_model.errors import InputError
from legged_msgs import msg
from legged_ros.conversions import seconds_of
from legged_ros.node import RobotNode, run_node

PERIOD = 0.05  # s
OLDEST_PLAN = 0.5  # s: an older one is not what the robot follows


class MarkersNode(RobotNode):
    """Publishes `markers`."""

    def __init__(self) -> None:
        super().__init__("markers")
        self._scene, self._origin = BalanceScene(self.robot), None
        self._states = self.keep_newest(msg.BalanceState, "balance/state")
        self._plans = self.keep_newest(msg.GaitPlan, "gait/plan")
        self._markers = self.create_publisher(MarkerArray, "markers", 1)
        self.every(PERIOD, self._draw)

    def _draw(self) -> None:
        if not self._states or not self._markers.get_subscription_count():
            return
        state = deserialize_message(self._states[-1], msg.BalanceState)
        if state.origin_stamp != self._origin:
            self._scene, self._origin = BalanceScene(self.robot), state.origin_stamp
        try:
            if not len(state.feet) == len(state.contacts) == len(state.footholds):
                raise InputError("feet, contacts and footholds need one entry a leg")
            shapes = self._scene.shapes(state_of(state), self._plan_for(state))
        except InputError as error:
            self.warn("nothing to draw", error)
            return
        self._markers.publish(marker_array(shapes, state.header.frame_id, state.header.stamp))

    def _plan_for(self, state: msg.BalanceState) -> GaitPlan | None:
        if not self._plans or len(state.feet) != len(self.robot.legs):
            return None
        plan = deserialize_message(self._plans[-1], msg.GaitPlan)
        age = seconds_of(state.header.stamp) - seconds_of(plan.header.stamp)
        is_current = plan.origin_stamp == state.origin_stamp and age < OLDEST_PLAN
        return plan_of(plan, self.robot) if is_current else None


if __name__ == "__main__":
    run_node(MarkersNode)
