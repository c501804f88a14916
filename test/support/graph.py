"""Starts real graphs for tests, and talks to them as a user's node would."""

import contextlib
import fcntl
import gc
import os
import signal
import tempfile
import time
from collections import deque
from pathlib import Path

import numpy as np
import psutil
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")

import rclpy
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from legged_msgs.msg import BalanceState
from legged_ros.conversions import seconds_of, xyz_of
from legged_ros.node import SENSOR, Executor
from legged_setup.interpreter import python_module

LEGGED = [*python_module("legged_bringup.cli")]
PATIENCE = 180.0  # wall seconds for anything; only a failing test waits so long
DOMAINS = range(20, 70)


class Probe:
    """A node in a DDS domain that no other test has. Use it in a `with`."""

    def __init__(self, namespace=""):
        self._cleanup = contextlib.ExitStack()
        # A full collection would silence this process for longer than the nodes' watchdogs wait.
        thresholds = gc.get_threshold()
        gc.set_threshold(*thresholds[:2], 1 << 30)
        self._cleanup.callback(gc.set_threshold, *thresholds)
        domain = self._claim_domain()
        self.environment = {**os.environ, "ROS_DOMAIN_ID": str(domain)}
        context = rclpy.Context()
        options = {"domain_id": domain, "signal_handler_options": SignalHandlerOptions.NO}
        rclpy.init(args=[], context=context, **options)
        self.node = rclpy.create_node("probe", namespace=namespace, context=context)
        self._executor = Executor(context=context)
        self._executor.add_node(self.node)
        for close in (context.try_shutdown, self.node.destroy_node, self._executor.shutdown):
            self._cleanup.callback(close)
        self.processes, self._publishers, self._clients = [], {}, {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def _claim_domain(self):
        for domain in DOMAINS:
            path = Path(tempfile.gettempdir(), f"legged-test-domain-{os.getuid()}-{domain}")
            lock = self._cleanup.enter_context(path.open("w"))
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return domain
        raise RuntimeError("every test domain is in use")

    def start(self, *command, stdin=None):
        """A process in this domain. It is ended with the probe."""
        process = Process(command, self.environment, stdin)
        self.processes.append(process)
        self._cleanup.callback(process.close)
        return process

    def up(self, *arguments):
        return self.start(*LEGGED, "up", "viewer:=none", *arguments)

    def listen(self, kind, topic, qos=SENSOR, keep=5000):
        """The messages so far; it grows whenever the probe waits."""
        messages = deque(maxlen=keep)
        self.node.create_subscription(kind, topic, lambda each: messages.append(each), qos)
        return messages

    @contextlib.contextmanager
    def own_subscriptions(self):
        """Those made inside end with it, so that a shared graph does not slow down."""
        before = list(self.node.subscriptions)
        yield
        for subscription in [each for each in self.node.subscriptions if each not in before]:
            self.node.destroy_subscription(subscription)

    def publisher(self, kind, topic):
        """Once it has a subscriber."""
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, 10)
            self.until(self._publishers[topic].get_subscription_count, f"a reader of {topic}")
            time.sleep(0.3)  # the reader learns of us a moment after we learn of it
        return self._publishers[topic]

    def publish(self, topic, message):
        self.publisher(type(message), topic).publish(message)

    def call(self, name, kind=Trigger, **fields):
        if name not in self._clients:
            self._clients[name] = self.node.create_client(kind, name)
        self.until(self._clients[name].service_is_ready, f"the service {name}")
        answer = self._clients[name].call_async(kind.Request(**fields))
        self.until(answer.done, f"an answer from {name}")
        return answer.result()

    def set_parameter(self, node, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(f"{node}/set_parameters", SetParameters, parameters=parameters).results[0]

    def until(self, condition, what="a condition", patience=PATIENCE):
        """Spin until `condition()` holds. Fails at once if a process ends unasked."""
        deadline = time.monotonic() + patience
        while not (result := condition()):
            ended = any(each.has_ended and not each.may_end for each in self.processes)
            if ended or time.monotonic() > deadline:
                logs = "\n".join(each.output for each in self.processes)
                pytest.fail(f"gave up waiting for {what}\n{logs}")
            self._executor.spin_once(timeout_sec=0.02)
        return result


class Process:
    def __init__(self, command, environment, stdin=None):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 (it lives until `close`)
        self.popen = psutil.Popen(
            command, env=environment, stdin=stdin, stdout=self._log, stderr=self._log
        )
        self.may_end = False  # set it before doing what should end the process

    @property
    def output(self):
        return Path(self._log.name).read_text(errors="replace")

    @property
    def has_ended(self):
        return self.popen.poll() is not None

    def child(self, word):
        """The node whose command line has `word`, such as "gait_node"."""
        return next(each for each in self.popen.children() if word in " ".join(each.cmdline()))

    def interrupt(self):
        """Ctrl-C. Gives the exit status."""
        self.may_end = True
        if not self.has_ended:
            self.popen.send_signal(signal.SIGINT)
        return self.popen.wait(60)

    def close(self):
        self.may_end = True
        children = [] if self.has_ended else self.popen.children(recursive=True)
        try:
            if not self.has_ended:
                self.popen.terminate()
            with contextlib.suppress(psutil.TimeoutExpired):  # DDS can hang on a link that is cut
                self.popen.wait(15)
        finally:
            if not self.has_ended:
                self.popen.kill()
            for child in children:  # `ros2 launch` and `ros2 run` leave theirs on SIGTERM
                with contextlib.suppress(psutil.NoSuchProcess):
                    child.kill()
            self._log.close()


class Simulation(Probe):
    """`legged up` or `command`, with a simulator, ready to drive. Seconds are simulated."""

    def __init__(self, *arguments, namespace="", command=None):
        super().__init__(namespace)
        try:
            arguments = (*arguments, f"namespace:={namespace}") if namespace else arguments
            self.graph = self.start(*command, *arguments) if command else self.up(*arguments)
            self.truths = self.listen(Odometry, "ground_truth")
            self.states = self.listen(BalanceState, "balance/state")
            self.until(lambda: self.truths and self.states, "the graph to start")
            self.run(0.1)
        except BaseException:
            self._cleanup.close()
            raise

    @property
    def time(self):
        return seconds_of(self.truths[-1].header.stamp)

    @property
    def position(self):
        return xyz_of(self.truths[-1].pose.pose.position)

    @property
    def is_up(self):
        state = self.states[-1]
        return state.mode == "active" and state.strategy != "fallen"

    def run(self, seconds, velocity=None):
        """Let time pass, with (vx, vy, wz) on cmd_vel. Gives the mean velocity in the map."""
        began, start = self.time, self.position
        while (now := self.time) < began + seconds:
            if velocity is not None:
                twist = Twist()
                twist.linear.x, twist.linear.y, twist.angular.z = map(float, velocity)
                self.publish("cmd_vel", twist)
            self.until(lambda: self.time > now + 0.05, "the clock")
        return np.asarray(self.position - start) / (self.time - began)

    def reset(self):
        origin = self.states[-1].origin_stamp
        assert self.call("sim/reset").success
        self.until(lambda: self.states[-1].origin_stamp != origin, "balance to restart")
        self.run(0.1)
