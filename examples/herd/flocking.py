"""Reynolds' three rules, as a node that hears where robots are and sends each its `cmd_vel`."""

import math

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node

from legged_gait.limits.outline import outline
from legged_model import Robot
from legged_model.arrays import Array
from legged_model.terrain import Terrain
from legged_ros.conversions import se3_of, xyz_of

# Lengths are in the robot's `size`, and speeds in the herd's pace.
PACE, FASTEST = 0.27, 1.5  # the first in sqrt(g L)
SIGHT, ROOM = 15.0, 3.0  # it heeds robots within sight, and shies from an edge within its room
SEPARATION, ALIGNMENT, COHESION = 3.0, 0.5, 0.15
BEARING = np.array([1.0, 0.0])  # where the herd is bound, in the map
SIDESTEP = 0.6  # of a push back, added sideways, or it would stop dead before a boulder


def size(robot: Robot) -> float:
    """In metres: the radius that holds it, or for a biped the reach of a stride."""
    return max(outline(robot).radius, robot.leg_length)


def reynolds(offsets: Array, velocities: Array, boulders: Array) -> Array:
    """The velocity that a robot wants. A row is another's x and y, and a boulder's radius too."""
    wish, seen = BEARING.copy(), np.hypot(*offsets.T) < SIGHT
    if seen.any():
        wish += ALIGNMENT * (velocities[seen].mean(axis=0) - BEARING)
        wish += COHESION * offsets[seen].mean(axis=0)
    wish /= max(1.0, math.hypot(*wish) / FASTEST)  # so that nothing outweighs separation
    x, y, radius = np.r_[np.c_[offsets, np.ones(len(offsets))], boulders].T
    distance = np.hypot(x, y)
    crowding = np.maximum(0.0, ROOM - (distance - radius)) / (ROOM - 1)  # 1 when they could touch
    wish -= SEPARATION * np.array([x, y + SIDESTEP * np.copysign(x, y)]) @ (crowding / distance)
    return np.asarray(wish / max(1.0, math.hypot(*wish) / FASTEST))


def boulders_round(place: Array, terrain: Terrain, robot: Robot) -> Array:
    """Rows of x and y from `place`, and the radius, in metres. The field repeats."""
    large = terrain.spheres[terrain.spheres[:, 3] >= robot.leg_length]
    offsets = (large[:, :2] - place + terrain.extent / 2) % terrain.extent - terrain.extent / 2
    return np.asarray(np.c_[offsets, large[:, 3]])


class Flocking(Node):
    """It knows the robots only by their topics, and leaves alone one that another node drives."""

    def __init__(self, names: list[str], robot: Robot, terrain: Terrain) -> None:
        super().__init__("flocking", namespace="herd")
        self._robot, self._terrain = robot, terrain
        self._heard: dict[str, Odometry] = {}
        self._topics = {name: self.create_publisher(Twist, f"{name}/cmd_vel", 1) for name in names}
        for name in names:
            self.create_subscription(Odometry, f"{name}/ground_truth", self._hear, 1)

    def _hear(self, message: Odometry) -> None:
        self._heard[message.child_frame_id.partition("/")[0]] = message
        if self._heard.keys() >= self._topics.keys():
            self._steer([self._heard.pop(name) for name in self._topics])

    def _steer(self, heard: list[Odometry]) -> None:
        unit, pace = size(self._robot), PACE * self._robot.speed_scale
        poses = [se3_of(each.pose.pose.position, each.pose.pose.orientation) for each in heard]
        places = np.array([pose.translation[:2] for pose in poses])
        speeds = [pose.rotation @ xyz_of(m.twist.twist.linear) for pose, m in zip(poses, heard)]
        for own, topic in enumerate(self._topics.values()):
            if self.count_publishers(topic.topic_name) > 1:
                continue
            wish = reynolds(
                np.delete(places - places[own], own, axis=0) / unit,
                np.delete(speeds, own, axis=0)[:, :2] / pace,
                boulders_round(places[own], self._terrain, self._robot) / unit,
            )
            forward, left = (pace * wish @ poses[own].rotation[:2, :2]).tolist()
            command = Twist()
            command.linear.x, command.linear.y = forward, left
            command.angular.z = math.atan2(left, abs(forward) + pace / 2)  # to face its way in 1 s
            topic.publish(command)
