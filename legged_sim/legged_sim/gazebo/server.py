"""The processes of one Gazebo world: the server, its relay and, with ros_gz, the bridge."""

import json
import os
import re
import select
import subprocess
import time
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from legged_model.errors import InputError
from legged_setup.interpreter import python_module
from legged_sim.gazebo.install import Install

PATIENCE = 120.0  # wall seconds for a tick, of which the first includes loading
POLL_PERIOD = 0.5  # s between looks at whether the processes live
LOG_LINES = 4
COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Server:
    """A paused Gazebo. Its processes end with `close`, with this object, or with this process."""

    def __init__(
        self, install: Install, file: Path, world: str, name: str, paths: Mapping[str, str]
    ) -> None:
        """`world` is the name of the world in `file`, and `name` the robot's, which is unique."""
        self._log, self._gz, self._world = file.with_suffix(".log"), str(install.gz), world
        self._processes: list[subprocess.Popen[bytes]] = []
        self.close = weakref.finalize(self, _end, self._processes)
        # The world is ours alone and stays on this host, unless the user has said otherwise.
        environment = {"GZ_PARTITION": name, "GZ_IP": "127.0.0.1", **os.environ}
        self._for_gazebo = {**environment, **paths, "PATH": install.search_path}
        self._start([self._gz, "sim", "-s", "-v", "1", str(file)], self._for_gazebo)
        if install.bridge:
            environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
            self._start([*install.bridge, *bridged(name, world)], environment)
            relay = [*python_module("legged_sim.ros.gazebo_relay"), name]
        else:
            relay = [install.python, "-I", str(Path(__file__).with_name("relay.py")), name, world]
        self._relay = self._start(relay, environment, talks=True)

    def exchange(self, request: Mapping[str, object]) -> Any:
        """Send the relay one tick's request and wait for its reply. See `relay.serve`."""
        relay, deadline = self._relay, time.monotonic() + PATIENCE
        assert relay.stdin and relay.stdout
        try:
            os.write(relay.stdin.fileno(), json.dumps(request).encode() + b"\n")
        except BrokenPipeError:
            raise self._failure("has ended") from None
        while not select.select([relay.stdout], [], [], POLL_PERIOD)[0]:
            if any(process.poll() is not None for process in self._processes):
                raise self._failure("has ended")
            if time.monotonic() > deadline:
                raise self._failure(f"did not answer in {PATIENCE:.0f} s")
        if not (line := relay.stdout.readline()):
            raise self._failure("has ended")
        return json.loads(line)

    def move(self, model: str, x: float, y: float) -> None:
        """By Gazebo's own tool: it is seldom needed, and older bridges lack the service."""
        command = [self._gz, "service", "--service", f"/world/{self._world}/set_pose"]
        command += ["--reqtype", "gz.msgs.Pose", "--reptype", "gz.msgs.Boolean"]
        command += ["--timeout", f"{1000 * PATIENCE:.0f}"]
        pose = f'name: "{model}", position: {{x: {x}, y: {y}}}, orientation: {{w: 1}}'
        command += ["--req", pose]
        answer = subprocess.run(command, env=self._for_gazebo, capture_output=True, check=False)
        if b"true" not in answer.stdout:
            raise self._failure(f"did not move the {model}")

    def _start(
        self, command: list[str], environment: Mapping[str, str], talks: bool = False
    ) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log:
            process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *command],  # should we be killed
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE if talks else log,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for us, and we end it
            )
        self._processes.append(process)
        return process

    def _failure(self, what: str) -> InputError:
        self.close()
        lines = COLOUR.sub("", self._log.read_text(errors="replace")).splitlines()
        last_words = [line for line in lines if line.strip()][-LOG_LINES:]
        advice = "check that `gz sim -s` runs, with your world if you gave one"
        return InputError("\n".join([f"Gazebo {what}; {advice}", *last_words]))


def bridged(name: str, world: str) -> list[str]:
    """The arguments of ros_gz's bridge. Each topic goes one way: [ to ROS, ] to Gazebo."""
    return [
        f"/model/{name}/joint_states@sensor_msgs/msg/JointState[gz.msgs.Model",
        f"/model/{name}/imu@sensor_msgs/msg/Imu[gz.msgs.IMU",
        f"/model/{name}/pose@geometry_msgs/msg/PoseStamped[gz.msgs.Pose",
        f"/model/{name}/joint_trajectory@trajectory_msgs/msg/JointTrajectory]gz.msgs.JointTrajectory",
        f"/world/{world}/wrench@ros_gz_interfaces/msg/EntityWrench]gz.msgs.EntityWrench",
        f"/world/{world}/control@ros_gz_interfaces/srv/ControlWorld",
        # Two worlds of one name may share a ROS domain.
        *("--ros-args", "--remap", f"/world/{world}/wrench:=/world/{name}/wrench"),
        *("--remap", f"/world/{world}/control:=/world/{name}/control"),
    ]


def _end(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.kill()
        process.wait()
        for pipe in filter(None, (process.stdin, process.stdout)):
            pipe.close()
