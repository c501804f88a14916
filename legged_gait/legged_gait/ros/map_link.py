"""What the `gait` node knows of the map: the ground, goals, and where odom lies in it."""

import functools

import pinocchio as pin
from geometry_msgs.msg import PoseStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage

from legged_gait.generator import GaitGenerator
from legged_gait.ros.elevation_link import ElevationLink
from legged_gait.ros.steering import Steering
from legged_model.errors import check_known
from legged_model.numerics.rotations import yaw_of
from legged_msgs import msg
from legged_ros.conversions import se3_of
from legged_ros.grid_map_message import LAYER
from legged_ros.node import LATCHED, TF_DEPTH, RobotNode
from legged_ros.terrain_message import terrain_of

STATIC_TF = QoSProfile(depth=TF_DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class MapLink:
    """With no localiser, the map is taken to be odom. With no `steering`, goals are not ours."""

    def __init__(
        self,
        node: RobotNode,
        generator: GaitGenerator,
        steering: Steering | None,
        layer: str = LAYER,
    ) -> None:
        self._node, self._generator = node, generator
        self._odom, self._map = node.frame("odom"), node.frame("map")
        self._T_map_odom = pin.SE3.Identity()
        node.listen(msg.Terrain, "terrain", self._on_terrain, LATCHED)
        self._elevation = ElevationLink(node, generator, layer)
        if steering:
            on_goal = functools.partial(self._on_goal, steering)
            node.listen(PoseStamped, "goal_pose", on_goal, QoSProfile(depth=1))
        node.listen(TFMessage, "/tf", self._on_tf, QoSProfile(depth=TF_DEPTH), raw=True)
        node.listen(TFMessage, "/tf_static", self._on_tf, STATIC_TF, raw=True)

    def read_elevation(self) -> None:
        """Call it after each plan."""
        self._elevation.read({self._map.lstrip("/"): "map", self._odom: "odom"})

    def restart(self) -> None:
        """Odom was placed anew, as after `sim/reset`."""
        self._elevation.restart()

    def _on_tf(self, data: bytes) -> None:
        if b"map\0" not in data:
            return  # most of /tf is the robot's own, and slow to unpack
        for each in deserialize_message(data, TFMessage).transforms:
            if each.child_frame_id == self._odom:
                self._T_map_odom = se3_of(each.transform.translation, each.transform.rotation)
                self._map = each.header.frame_id
                self._generator.localise(self._T_map_odom)

    def _on_terrain(self, message: msg.Terrain) -> None:
        terrain = terrain_of(message)
        is_blank = terrain.is_flat and terrain.floor == 0
        self._generator.set_terrain(None if is_blank else terrain, self._T_map_odom)

    def _on_goal(self, steering: Steering, message: PoseStamped) -> None:
        frame, pose = message.header.frame_id or self._map, message.pose
        frames = {self._map: pin.SE3.Identity(), self._odom: self._T_map_odom}
        check_known("frame", frame, frames)
        goal = frames[frame] * se3_of(pose.position, pose.orientation)
        x, y, _ = goal.translation.tolist()
        steering.go_to(x, y, yaw_of(goal.rotation))
