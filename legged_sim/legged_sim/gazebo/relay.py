"""Steps a paused Gazebo for `Server`: a line of JSON in, a line of JSON out.

As a script, it speaks Gazebo's transport. It then runs on the Python that Gazebo's bindings were
built for, so it imports nothing of ours. `legged_sim.ros.gazebo_relay` is the same for ros_gz.
"""

import json
import sys
import threading
import time
from collections import deque
from typing import Any, Protocol

POLL_PERIOD = 0.05  # s
STRAGGLER = 1.0  # s for the IMU and the pose of a step whose joints have come
MOST_SUBSTEPS = 64


class Inbox:
    """Gazebo's newest messages. A time is in nanoseconds."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._times = dict.fromkeys(("joints", "imu", "pose"), -1)
        self._messages: dict[str, deque[Any]] = {
            kind: deque(maxlen=MOST_SUBSTEPS if kind == "imu" else 1) for kind in self._times
        }
        self._awaited = 0

    def put(self, kind: str, sec: int, nanosec: int, message: object) -> None:
        """Keep a message of the joints, the imu or the pose, if it is the newest of its kind."""
        stamp = sec * 10**9 + nanosec
        with self._changed:
            if stamp > self._times[kind]:  # a paused world repeats its joints
                self._times[kind] = stamp
                self._messages[kind].append(message)
                if stamp >= self._awaited:
                    self._changed.notify()

    def take(self, until: int, whole: bool = True) -> dict[str, list[Any]]:
        """The messages by kind, once the joints of `until` are in. `whole` awaits the rest too."""
        with self._changed:
            self._awaited = until
            self._changed.wait_for(lambda: self._times["joints"] >= until)
            self._changed.wait_for(lambda: min(self._times.values()) >= until, STRAGGLER * whole)
            taken = {kind: list(messages) for kind, messages in self._messages.items()}
            self._messages["imu"].clear()
        return taken


class Link(Protocol):
    """A way to talk to Gazebo: its own transport, or ROS through ros_gz."""

    inbox: Inbox

    def is_connected(self) -> bool:
        """Whether Gazebo now listens to what we publish."""

    def drive(self, names: list[str], targets: list[list[float]]) -> None:
        """`targets` are the positions, the velocities and the efforts."""

    def push(self, link: str, force: list[float]) -> None:
        """For one step of the physics."""

    def step(self, count: int) -> None:
        """Run so many steps of the physics, without waiting for them."""

    def joints(self, message: Any) -> dict[str, tuple[float, float]]:
        """Each joint's position and velocity, by name."""


def serve(link: Link) -> None:
    """Answer each request on standard input, until it closes."""
    while not link.is_connected():
        time.sleep(POLL_PERIOD)
    link.inbox.take(0, whole=False)
    for line in sys.stdin:
        request = json.loads(line)
        link.drive(request["names"], request["targets"])
        if any(request["force"]):
            link.push(request["link"], request["force"])
        link.step(request["steps"])
        taken = link.inbox.take(request["until"])
        joints = link.joints(taken["joints"][0])
        reply = {
            "joints": [joints[name] for name in request["names"]],
            "imu": [_xyz(m.angular_velocity) + _xyz(m.linear_acceleration) for m in taken["imu"]],
            "pose": [
                [*_xyz(m.position), *_xyz(m.orientation), m.orientation.w] for m in taken["pose"]
            ],
        }
        print(json.dumps(reply), flush=True)


def _xyz(vector: Any) -> list[float]:
    return [vector.x, vector.y, vector.z]


class TransportLink:
    """A `Link` over Gazebo's own transport, to the model `name` in `world`."""

    def __init__(self, name: str, world: str) -> None:
        transport, self._types = bindings()
        types, model = self._types, f"/model/{name}"
        self.inbox, self._node, self._world = Inbox(), transport.Node(), world
        self._drive = self._node.advertise(f"{model}/joint_trajectory", types["JointTrajectory"])
        self._push = self._node.advertise(f"/world/{world}/wrench", types["EntityWrench"])
        self._listen("joints", types["Model"], f"{model}/joint_states")
        self._listen("imu", types["IMU"], f"{model}/imu")
        self._listen("pose", types["Pose"], f"{model}/pose")

    def is_connected(self) -> bool:
        return bool(self._drive.has_connections() and self._push.has_connections())

    def drive(self, names: list[str], targets: list[list[float]]) -> None:
        point = dict(zip(("positions", "velocities", "effort"), targets))
        self._drive.publish(self._types["JointTrajectory"](joint_names=names, points=[point]))

    def push(self, link: str, force: list[float]) -> None:
        entity, wrench = {"name": link, "type": "LINK"}, {"force": dict(zip("xyz", force))}
        self._push.publish(self._types["EntityWrench"](entity=entity, wrench=wrench))

    def step(self, count: int) -> None:
        control, answer = self._types["WorldControl"], self._types["Boolean"]
        service, request = f"/world/{self._world}/control", control(pause=True, multi_step=count)
        # The bindings keep the GIL while they wait, which holds up the thread that would bring the
        # answer. So we wait for no time: the joints that follow are the answer.
        self._node.request(service, request, control, answer, 0)

    def joints(self, message: Any) -> dict[str, tuple[float, float]]:
        return {each.name: (each.axis1.position, each.axis1.velocity) for each in message.joint}

    def _listen(self, kind: str, message_type: type, topic: str) -> None:
        def put(message: Any) -> None:
            self.inbox.put(kind, message.header.stamp.sec, message.header.stamp.nsec, message)

        self._node.subscribe(message_type, topic, put)


def bindings() -> tuple[Any, dict[str, Any]]:
    """The transport module and the message types, of Ionic or of Harmonic."""
    import importlib

    modules = {
        "Boolean": "boolean",
        "EntityWrench": "entity_wrench",
        "IMU": "imu",
        "JointTrajectory": "joint_trajectory",
        "Model": "model",
        "Pose": "pose",
        "WorldControl": "world_control",
    }
    for transport, messages in (("transport14", "msgs11"), ("transport13", "msgs10")):
        try:
            return importlib.import_module(f"gz.{transport}"), {
                name: getattr(importlib.import_module(f"gz.{messages}.{module}_pb2"), name)
                for name, module in modules.items()
            }
        except ImportError:
            continue
    sys.exit("Gazebo's Python transport is missing: install ros_gz, or use ./run setup-gazebo")


if __name__ == "__main__":
    serve(TransportLink(*sys.argv[1:]))
