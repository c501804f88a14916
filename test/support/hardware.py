"""`legged up sim:=none`, driving the mock robot. Durations are in the robot's time."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from std_msgs.msg import String

from legged_msgs.msg import BalanceState
from support.graph import Probe


class Hardware(Probe):
    def __init__(self, robot, controllers=None, patient=True, mock=None):
        super().__init__()
        folders = (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH"))
        self.environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        options = ["--patient"] * patient + ["--controllers", str(controllers)] * bool(controllers)
        program = (mock, robot) if mock else ("support.mock_robot", robot, *options)
        self.mock = self.start(sys.executable, "-m", *program)
        self.arguments = [f"robot:={robot}", "sim:=none", f"use_sim_time:={patient}"]
        self.arguments += [f"controllers:={controllers}"] * bool(controllers)
        self._reports = self.listen(String, "report", keep=1)
        self.states = self.listen(BalanceState, "balance/state", keep=500)
        self._diagnostics = self.listen(DiagnosticArray, "/diagnostics", keep=1)

    def launch(self, *arguments):
        return self.up(*self.arguments, *arguments)

    @property
    def report(self):
        return json.loads(self.until(lambda: self._reports, "the robot")[-1].data)

    @property
    def mode(self):
        return self.states[-1].mode if self.states else ""

    @property
    def is_up(self):
        return self.report["upright"] > 0.9 and self.report["height"] > 0.8

    def says(self, words):
        statuses = [status for each in self._diagnostics for status in each.status]
        return any(words in status.message for status in statuses)

    def stand_up(self):
        self.until(lambda: self.mode, "balance")
        self.until(lambda: self.call("reset").success and self.call("stand_up").success, "stand_up")
        self.until(lambda: self.mode in ("standing_up", "active"), "it to rise")
        self.until(lambda: self.mode != "standing_up", "it to stand")
        assert self.mode == "active" and self.is_up, self.report

    def fault(self, name):
        self.publish("fault", String(data=name))
        self.until(lambda: self.report["fault"] == name, "the fault")

    def run(self, seconds, speed=None, copies=1):
        """Let time pass, with `speed` on cmd_vel. Gives the mean speed."""
        first, twist = self.report, Twist()
        while (now := self.report["time"]) < first["time"] + seconds:
            for _ in range(0 if speed is None else copies):
                twist.linear.x = speed() if callable(speed) else speed
                self.publish("cmd_vel", twist)
            self.until(lambda: self.report["time"] > now + 0.03, "the robot's clock")
        way = np.subtract(self.report["position"], first["position"])
        return np.linalg.norm(way[:2]) / (self.report["time"] - first["time"])
