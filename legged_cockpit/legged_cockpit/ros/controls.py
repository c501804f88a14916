"""How the cockpit acts: through the topics and services that any other program has."""

from collections.abc import Callable
from typing import Any

import pinocchio as pin
from geometry_msgs.msg import PoseStamped
from std_srvs.srv import Trigger

from legged_model.arrays import Vector3
from legged_model.errors import InputError
from legged_msgs.srv import Push, SetGait, SetTerrain
from legged_ros.conversions import put_pose
from legged_ros.node import RobotNode
from legged_ros.velocity_topic import VelocityTopic

SERVICES = {
    **dict.fromkeys(("stand_up", "get_up", "lie_down", "emergency_stop", "reset"), Trigger),
    "sim/reset": Trigger,
    "set_gait": SetGait,
    "push": Push,
    "sim/set_terrain": SetTerrain,
}

Reply = Callable[[bool, str], None]


class Controls:
    """The publishers and the service clients. With `stamped`, `cmd_vel` begins as TwistStamped."""

    def __init__(self, node: RobotNode, stamped: bool) -> None:
        self._node = node
        self._velocities = VelocityTopic(node, stamped)
        self._goals = node.create_publisher(PoseStamped, "goal_pose", 1)
        self._clients = {name: node.create_client(kind, name) for name, kind in SERVICES.items()}

    def available(self) -> list[str]:
        """A real robot has none of the simulator's services, and a replay has none at all."""
        return [name for name, client in self._clients.items() if client.service_is_ready()]

    def call(self, service: str, reply: Reply, **fields: Any) -> None:
        """Call one of `SERVICES` without waiting. `reply` gets its success and its message."""
        client = self._clients[service]
        if not client.service_is_ready():
            raise InputError(f"no node offers {service} now")
        answer = client.call_async(SERVICES[service].Request(**fields))
        answer.add_done_callback(lambda done: reply(done.result().success, done.result().message))

    def drive(self, velocity: Vector3) -> None:
        """Publish forward and left in m/s, and the yaw rate in rad/s."""
        self._velocities.drive(velocity, self._node.robot.base_link)

    def go_to(self, goal: pin.SE3, frame: str) -> None:
        """Publish a goal, whose pose is in `frame`."""
        message = PoseStamped()
        put_pose(message.pose, goal)
        message.header.stamp, message.header.frame_id = self._node.get_clock().now().to_msg(), frame
        self._goals.publish(message)
