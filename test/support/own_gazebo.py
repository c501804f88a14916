"""A Gazebo that a user runs, joined by the very commands that `legged inspect --gazebo` writes."""

import json
import secrets
import shlex
import shutil
import subprocess

import numpy as np
import pytest

from support.gazebo import PLANE, installed_gazebo, model, write_sdf
from support.graph import LEGGED, PATIENCE, Probe

# isort: split
from geometry_msgs.msg import Twist

from legged_model.files.packages import installed_packages
from legged_msgs.msg import BalanceState
from legged_ros.conversions import seconds_of


class OwnGazebo(Probe):
    """A floor, with Gazebo's default systems, in free run at `pace` times real time."""

    def __init__(self, folder, pace):
        self._with_gz = ["env", f"PATH={installed_gazebo().search_path}", "gz"]
        super().__init__()
        self._folder, self._pace = folder, pace
        self.environment |= {"GZ_PARTITION": secrets.token_hex(4), "ROS_HOME": str(folder)}

    def start_world(self, more=""):
        pace = f"<real_time_factor>{self._pace}</real_time_factor>"
        content = f'<physics name="paced" type="dart">{pace}</physics>{model("floor", PLANE)}{more}'
        world = write_sdf(self._folder / "world.sdf", f'<world name="yard">{content}</world>')
        self.start(*self._with_gz, "sim", "-s", "-r", "-v", "2", world)

    def follow_readme(self):
        lines = (self._folder / "README.txt").read_text().splitlines()
        commands = [shlex.split(line) for line in lines if line and line[0] != "#"]
        packages = [words[2] for words in commands if words[0] == "ros2"]
        for package in packages + ["gz_ros2_control"] * ("controller_manager" in packages):
            if not shutil.which("ros2") or not installed_packages(package):
                pytest.skip(f"needs a sourced ROS 2 with {package}")
        self.start_world()
        self.states = self.listen(BalanceState, "balance/state")
        for words in commands:
            self._type(words)
        self.until(lambda: self.states[-1].mode not in ("passive", "standing_up"), "it to stand")

    def _type(self, words):
        if words[:2] == ["legged", "up"]:
            self.up(*words[2:], "nodes:=gait,balance,robot_state_publisher")
            self.until(lambda: self.node.count_publishers("balance/state"), "balance")
        elif "parameter_bridge" in words:  # `ros2 run` would not pass our signal on
            prefix = installed_packages(words[2])[0].parents[1]
            self.start(prefix / "lib" / words[2] / words[3], *words[4:])
        else:
            if "stand_up" in words:
                self.until(lambda: self.states, "the sensors")
                self.run(1.0)  # it has just been dropped
            process = self.start(*([*LEGGED, *words[1:]] if words[0] == "legged" else words))
            process.may_end = True
            self.until(lambda: process.has_ended, shlex.join(words))
            assert process.popen.returncode == 0, process.output

    @property
    def time(self):
        return seconds_of(self.states[-1].header.stamp)

    def run(self, seconds, speed=0.0):
        twist, end = Twist(), self.time + seconds
        twist.linear.x = speed
        while (now := self.time) < end:
            self.publish("cmd_vel", twist)
            self.until(lambda: self.time > now + 0.05, "the clock")

    def gz(self, *words):
        run = {"env": self.environment, "text": True, "timeout": PATIENCE}
        return subprocess.check_output([*self._with_gz, *words], **run)

    def echo(self, topic):
        text = self.gz("topic", "--echo", "--num", "1", "--json-output", "--topic", topic)
        return json.loads(text.splitlines()[0])

    def truth(self):
        """Gazebo's time, and where it has the robot."""
        message = self.echo("/world/yard/dynamic_pose/info")
        stamp, position = message["header"]["stamp"], message["pose"][0]["position"]
        time = int(stamp.get("sec", 0)) + 1e-9 * stamp.get("nsec", 0)
        return time, np.array([position.get(axis, 0.0) for axis in "xyz"])
