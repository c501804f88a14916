"""Counts how fresh the plans of a running graph are."""

import time

from diagnostic_msgs.msg import DiagnosticArray

from legged_msgs import msg
from legged_ros.conversions import seconds_of
from legged_ros.node import SENSOR, BaseNode
from legged_sim.ros.lockstep import OLDEST_PLAN


class PlanWatch:
    """A plan is late if `balance` follows the one before it until lockstep would have waited."""

    def __init__(self, node: BaseNode) -> None:
        self.plans = self.mapped = self.late = 0
        self.oldest = 0.0  # s of the robot's, that a plan was followed for
        self.longest_gap = 0.0  # wall seconds
        self.maps_taken = 0  # by `gait`, since it started
        self._name = f"{node.get_namespace().lstrip('/')}/gait: elevation map"
        self._heard_at = self._overdue = 0.0
        node.listen(msg.GaitPlan, "gait/plan", self._on_plan, SENSOR)
        node.listen(msg.JointCommand, "joint_command", self._on_command, SENSOR)
        node.listen(DiagnosticArray, "/diagnostics", self._on_diagnostics, SENSOR)

    def _on_plan(self, message: msg.GaitPlan) -> None:
        now = time.monotonic()
        self.longest_gap = max(self.longest_gap, now - (self._heard_at or now))
        self.plans, self.mapped, self._heard_at = self.plans + 1, self.mapped + message.mapped, now

    def _on_command(self, message: msg.JointCommand) -> None:
        planned = seconds_of(message.plan_stamp)
        age = seconds_of(message.header.stamp) - planned
        self.oldest = max(self.oldest, age)
        if age > OLDEST_PLAN and planned != self._overdue:
            self.late, self._overdue = self.late + 1, planned

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in (each for each in message.status if each.name == self._name):
            self.maps_taken = next(int(v.value) for v in status.values if v.key == "maps taken")
