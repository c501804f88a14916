"""Steps a paused Gazebo through ros_gz's bridge, where Gazebo has no Python transport."""

import sys
import threading
from typing import Any

import rclpy
from geometry_msgs.msg import PoseStamped, Vector3
from ros_gz_interfaces.msg import Entity, EntityWrench
from ros_gz_interfaces.srv import ControlWorld
from sensor_msgs.msg import Imu, JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from legged_sim.gazebo.relay import MOST_SUBSTEPS, Inbox, serve


class BridgeLink:
    def __init__(self, name: str) -> None:
        self.inbox, self.node = Inbox(), rclpy.create_node(f"{name}_relay")
        node, model, world = self.node, f"/model/{name}", f"/world/{name}"
        self._drive = node.create_publisher(JointTrajectory, f"{model}/joint_trajectory", 1)
        self._push = node.create_publisher(EntityWrench, f"{world}/wrench", 1)
        self._control = node.create_client(ControlWorld, f"{world}/control")
        self._listen("joints", JointState, f"{model}/joint_states", 1)
        self._listen("imu", Imu, f"{model}/imu", MOST_SUBSTEPS)
        self._listen("pose", PoseStamped, f"{model}/pose", 1)

    def is_connected(self) -> bool:
        heard = self._drive.get_subscription_count() and self._push.get_subscription_count()
        return bool(heard and self._control.service_is_ready())

    def drive(self, names: list[str], targets: list[list[float]]) -> None:
        point = JointTrajectoryPoint(positions=targets[0], velocities=targets[1], effort=targets[2])
        self._drive.publish(JointTrajectory(joint_names=names, points=[point]))

    def push(self, link: str, force: list[float]) -> None:
        message = EntityWrench(entity=Entity(name=link, type=Entity.LINK))
        message.wrench.force = Vector3(x=force[0], y=force[1], z=force[2])
        self._push.publish(message)

    def step(self, count: int) -> None:
        request = ControlWorld.Request()
        request.world_control.pause, request.world_control.multi_step = True, count
        self._control.call_async(request)  # the joints that follow are the answer

    def joints(self, message: JointState) -> dict[str, tuple[float, float]]:
        return dict(zip(message.name, zip(message.position, message.velocity)))

    def _listen(self, kind: str, message_type: type, topic: str, depth: int) -> None:
        def put(message: Any) -> None:
            stamp, content = message.header.stamp, getattr(message, "pose", message)
            self.inbox.put(kind, stamp.sec, stamp.nanosec, content)

        self.node.create_subscription(message_type, topic, put, depth)


def main() -> None:
    rclpy.init(args=[])
    link = BridgeLink(sys.argv[1])
    threading.Thread(target=rclpy.spin, args=(link.node,), daemon=True).start()
    serve(link)


if __name__ == "__main__":
    main()
