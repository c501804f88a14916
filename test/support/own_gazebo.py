"""A Gazebo that a user runs, joined by the very commands that `legged inspect --gazebo` writes."""

import json
import os
import secrets
import shlex
import shutil
import subprocess

import numpy as np
import pytest

from support.gazebo import PLANE, installed_gazebo, model, write_sdf
from support.graph import LEGGED, Probe

# isort: split
from geometry_msgs.msg import Twist

from legged_model.description.packages import installed_packages
from legged_model.ros.conversions import seconds_of
from legged_msgs.msg import BalanceState


class OwnGazebo(Probe):
    """A floor, with Gazebo's default systems, in free run at `pace` times real time."""

    def __init__(self, folder, pace, step=0.001):
        self._gazebo = installed_gazebo()
        lines = (folder / "README.txt").read_text().splitlines()
        self._commands = [shlex.split(line) for line in lines if line and line[0] != "#"]
        self._world = folder / "world.sdf"
        times = f"<max_step_size>{step}</max_step_size><real_time_factor>{pace}</real_time_factor>"
        physics = f'<physics name="paced" type="dart">{times}</physics>'
        write_sdf(self._world, f'<world name="yard">{physics}{model("floor", PLANE)}</world>')
        super().__init__()
        self.environment["GZ_PARTITION"] = secrets.token_hex(4)
        self._with_gz = ["env", f"PATH={self._gazebo.search_path}", "gz"]

    def start_world(self):
        self.start(*self._with_gz, "sim", "-s", "-r", "-v", "2", str(self._world))

    def gz(self, *words):
        run = {"env": self.environment, "text": True, "timeout": 120}
        return subprocess.check_output([*self._with_gz, *words], **run)

    def follow_readme(self):
        for package in (words[2] for words in self._commands if words[0] == "ros2"):
            if not shutil.which("ros2") or not installed_packages(package):
                pytest.skip(f"needs a sourced ROS 2 with {package}")
        self.start_world()
        self.states = self.listen(BalanceState, "balance/state")
        for words in self._commands:
            if words[:2] == ["legged", "up"]:
                self.up(*words[2:], "nodes:=gait,balance,robot_state_publisher")
                self.until(lambda: self.node.count_publishers("balance/state"), "balance")
            elif "parameter_bridge" in words:  # `ros2 run` would not pass our signal on
                share = installed_packages(words[2])[0]
                self.start(os.fspath(share.parents[1] / "lib" / words[2] / words[3]), *words[4:])
            else:
                if "stand_up" in words:
                    self.until(lambda: self.states and self.states[-1].com.z > 0, "the sensors")
                    self.run(1.0)  # it has just been dropped
                self._finish([*LEGGED, *words[1:]] if words[0] == "legged" else words)
        self.until(lambda: self.states[-1].mode not in ("passive", "standing_up"), "it to stand")

    def _finish(self, words):
        process = self.start(*words)
        process.may_end = True
        self.until(lambda: process.has_ended, shlex.join(words))
        assert process.popen.returncode == 0, process.output

    @property
    def time(self):
        return seconds_of(self.states[-1].header.stamp)

    def run(self, seconds, speed=0.0, turn=0.0):
        twist, end = Twist(), self.time + seconds
        twist.linear.x, twist.angular.z = speed, turn
        while (now := self.time) < end:
            self.publish("cmd_vel", twist)
            self.until(lambda: self.time > now + 0.05, "the clock")

    def truth(self):
        """Gazebo's time, and where it has the robot."""
        topic = "/world/yard/dynamic_pose/info"
        text = self.gz("topic", "--echo", "--num", "1", "--json-output", "--topic", topic)
        message = json.loads(text.splitlines()[0])
        stamp, position = message["header"]["stamp"], message["pose"][0]["position"]
        time = int(stamp.get("sec", 0)) + 1e-9 * stamp.get("nsec", 0)
        return time, np.array([position.get(axis, 0.0) for axis in "xyz"])
