"""What a simulator publishes: the sensors, the clock, the truth, the terrain and its place."""

import dataclasses
from collections import deque

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, JointState
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from legged_balance.markers import Shape
from legged_balance.ros.marker_message import marker_array
from legged_balance.signals import Sensors
from legged_gait.generator import PLAN_PERIOD
from legged_model.arrays import Array, Vector2
from legged_model.terrain import Terrain
from legged_model.terrain.mesh import terrain_mesh
from legged_msgs import msg
from legged_ros.conversions import (
    floats,
    put_motion,
    put_xyz,
    se3_of,
    seconds_of,
    stamp_of,
    transform_message,
)
from legged_ros.encore import Encore
from legged_ros.interlock import marked
from legged_ros.node import LATCHED, TF_DEPTH, RobotNode
from legged_ros.terrain_message import terrain_message
from legged_sim.common.perception import Drift
from legged_sim.common.sensing import GYRO_NOISE
from legged_sim.conditions import Conditions
from legged_sim.simulator import Truth

GROUND_COLOR = (0.55, 0.57, 0.6, 1.0)
TRUTHS_KEPT = 50  # for the balance states that are on their way


class SensorOutput:
    """Publishes simulated sensors as a robot's driver would, on topics that start with `prefix`."""

    def __init__(self, node: RobotNode, prefix: str = "") -> None:
        robot = node.robot
        self._imu = Imu()
        self._imu.header.frame_id = node.frame(robot.imu_link)
        self._imu.orientation_covariance[0] = -1.0  # it has no orientation
        self._imu.angular_velocity_covariance[::4] = GYRO_NOISE**2
        self._imu.linear_acceleration_covariance[::4] = Conditions.accelerometer_noise**2
        self._joints = JointState(name=list(robot.joint_names))
        self._contacts = msg.FootContacts(name=[leg.foot for leg in robot.legs])
        self._imu_topic = node.create_publisher(Imu, f"{prefix}imu/data", marked(10))
        self._joints_topic = node.create_publisher(JointState, f"{prefix}joint_states", marked(10))
        self._contacts_topic = node.create_publisher(msg.FootContacts, f"{prefix}foot_contacts", 10)

    def send(self, sensors: Sensors, stamp: Time, torques: Array | None = None) -> None:
        """The joints go last, because they start the controller's tick."""
        if sensors.foot_contacts is not None:
            self._contacts.header.stamp = stamp
            self._contacts.contacts = np.asarray(sensors.foot_contacts, dtype=bool).tolist()
            self._contacts_topic.publish(self._contacts)
        if sensors.angular_velocity is not None and sensors.linear_acceleration is not None:
            self._imu.header.stamp = stamp
            put_xyz(self._imu.angular_velocity, sensors.angular_velocity)
            put_xyz(self._imu.linear_acceleration, sensors.linear_acceleration)
            self._imu_topic.publish(self._imu)
        if sensors.joint_positions is not None and sensors.joint_velocities is not None:
            self._joints.header.stamp = stamp
            self._joints.position = floats(sensors.joint_positions)
            self._joints.velocity = floats(sensors.joint_velocities)
            if torques is not None:
                self._joints.effort = floats(torques)
            self._joints_topic.publish(self._joints)


class WorldOutput:
    """The truth goes to tests and to the stand-in for a localiser, never to the controller."""

    def __init__(self, node: RobotNode, owns_clock: bool) -> None:
        self._map, self._odom = node.frame("map"), node.frame("odom")
        self._truth = Odometry(child_frame_id=node.frame(node.robot.base_link))
        self._truth.header.frame_id = self._map
        self._truths: deque[tuple[float, Truth]] = deque(maxlen=TRUTHS_KEPT)
        self._shown, self._shown_tile = Terrain(), np.zeros(2)
        self._clock_topic = node.create_publisher(Clock, "/clock", 1) if owns_clock else None
        self._truth_topic = node.create_publisher(Odometry, "ground_truth", 10)
        self._tf_topic = node.create_publisher(TFMessage, "/tf", TF_DEPTH)
        self._terrain_topic = node.create_publisher(msg.Terrain, "terrain", LATCHED)
        self._markers_topic = Encore(node.create_publisher(MarkerArray, "terrain_markers", LATCHED))

    def terrain(self, mapped: Terrain, real: Terrain) -> None:
        """The controller is told of `mapped`; viewers are shown what is really there."""
        self._terrain_topic.publish(terrain_message(mapped, self._map))
        self._shown = real
        self._show_terrain(np.zeros(2))

    def clock(self, stamp: Time) -> None:
        """Publish the time, if this simulator owns `/clock`."""
        if self._clock_topic:
            self._clock_topic.publish(Clock(clock=stamp))

    def truth(self, truth: Truth, stamp: Time) -> None:
        """Publish the base's true pose and twist in `map`, on `ground_truth`."""
        self._truths.append((seconds_of(stamp), truth))
        self._markers_topic.tick()
        if self._truth_topic.get_subscription_count():
            self._truth.header.stamp = stamp
            base = pin.SE3(truth.base_rotation, truth.base_position)
            put_motion(self._truth, base, truth.base_velocity, truth.angular_velocity)
            self._truth_topic.publish(self._truth)
        if self._shown.repeats and np.any(self._tile(truth.com[:2]) != self._shown_tile):
            self._show_terrain(truth.com[:2])

    def forget_truths(self) -> None:
        """The robot has been put back, so older truths place no `odom`."""
        self._truths.clear()

    def localise(self, state: msg.BalanceState, life: float, drift: Drift | None = None) -> None:
        """Place odom so that the estimate lies on the truth of the same moment, for `life` s.

        It is off by any `drift`. Once `balance` has missed a tick, its states fall between truths.
        """
        time = seconds_of(state.header.stamp)
        for then, truth in reversed(self._truths):
            if 0 <= (since := round(time - then, 6)) < PLAN_PERIOD:
                body = se3_of(state.body_pose.position, state.body_pose.orientation)
                moved = dataclasses.replace(
                    truth,
                    body_position=truth.body_position + since * truth.body_velocity,
                    body_rotation=pin.exp3(since * truth.angular_velocity) @ truth.body_rotation,
                )
                T_map_odom = moved.map_to_odom(body.translation, body.rotation)
                if drift:
                    T_map_odom = drift.added_to(T_map_odom, truth.time)
                stamp = stamp_of(time + life) if life else state.header.stamp
                transform = transform_message(stamp, self._map, self._odom, T_map_odom)
                self._tf_topic.publish(TFMessage(transforms=[transform]))
                return

    def _tile(self, position: Vector2) -> Vector2:
        tile: Vector2 = (position - self._shown.origin) // self._shown.extent
        return tile

    def _show_terrain(self, around: Vector2) -> None:
        if self._shown.repeats:
            self._shown_tile = self._tile(around)
        vertices, faces = terrain_mesh(self._shown, around=(around[0], around[1]))
        shape = Shape("terrain", "triangles", vertices[faces.ravel()], GROUND_COLOR)
        self._markers_topic.publish(marker_array([shape], self._map, Time()))
