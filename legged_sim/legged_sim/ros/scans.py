"""Publishes the simulated lidar: `scan`, and its frame."""

from collections.abc import Iterator

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from legged_model.arrays import Array
from legged_model.terrain import Terrain
from legged_ros.conversions import transform_message
from legged_ros.node import LATCHED, RobotNode
from legged_sim.common.lidar import SPACING, Lidar, mount
from legged_sim.conditions import TICK
from legged_sim.simulator import Simulator

FRAME = "simulated_lidar"  # a URDF may well have a link called `lidar` or `laser`
TICKS_A_SCAN = 25
PARTS = 12  # ticks over which the rays are cast: all in one would make that tick late


class ScanOutput:
    """Every ray of a scan is from the pose at its stamp. It is published `PARTS` ticks later."""

    def __init__(self, node: RobotNode) -> None:
        self._robot = robot = node.robot
        T_body_lidar, bearings, range_min, range_max = mount(robot)
        self._scan = LaserScan(
            angle_min=float(bearings[0]),
            angle_max=float(bearings[-1]),
            angle_increment=SPACING,
            scan_time=TICKS_A_SCAN * TICK,
            range_min=float(range_min),
            range_max=float(range_max),
        )
        self._scan.header.frame_id = node.frame(FRAME)
        self._topic = node.create_publisher(LaserScan, "scan", 5)  # reliable suits every reader
        frames = node.frame(robot.base_link), node.frame(FRAME)
        fixed = transform_message(Time(), *frames, robot.T_body_base.actInv(T_body_lidar))
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
            TFMessage(transforms=[fixed])
        )
        self._sweep: Iterator[Array] = iter(())
        self._parts: list[Array] = []

    def look_at(self, terrain: Terrain, seed: int) -> None:
        """Scan this terrain from now on."""
        self._lidar, self._sweep = Lidar(self._robot, terrain, seed), iter(())

    def tick(self, simulator: Simulator, ticks: int, stamp: Time) -> None:
        """Call it once a tick."""
        if ticks % TICKS_A_SCAN == 0:
            truth, self._scan.header.stamp, self._parts = simulator.truth(), stamp, []
            pose = pin.SE3(truth.body_rotation, truth.body_position)
            self._sweep = self._lidar.sweep(pose, PARTS)
        elif (part := next(self._sweep, None)) is not None:
            self._parts.append(part)
            if len(self._parts) == PARTS:
                self._scan.ranges = np.concatenate(self._parts).tolist()
                self._topic.publish(self._scan)
