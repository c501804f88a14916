"""The robots: each is a node in its own namespace, and all walk in one process with no physics."""

import contextlib
import itertools
import math
import os
from collections.abc import Generator

import numpy as np
import pinocchio as pin
import rclpy
from flocking import ROOM, Flocking, boulders_round, size
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node

from legged_bringup.graph.discovery import discovery_environment
from legged_gait.generator import GaitGenerator
from legged_model import InputError, Robot
from legged_model.arrays import Array
from legged_model.terrain import Terrain
from legged_ros.conversions import put_motion, stamp_of
from legged_sim import Conditions, Truth, make_simulator

TICK, TICKS_A_REPORT = 0.04, 3  # s between plans, and plans between reports
SILENCE = 0.5  # s with no cmd_vel, after which a robot stops


class Animal(Node):
    """`cmd_vel` goes in, and `ground_truth` comes out."""

    def __init__(self, name: str, robot: Robot, terrain: Terrain, start: Array) -> None:
        super().__init__("animal", namespace=f"herd/{name}", start_parameter_services=False)
        conditions = Conditions(start_x=float(start[0]), start_y=float(start[1]))
        self._simulator = make_simulator("kinematic", robot, terrain, conditions, tick=TICK)
        self._gait, self.truth = GaitGenerator(robot), self._simulator.truth()
        T_map_odom = self.truth.map_to_odom(np.array([0, 0, robot.com_height]), np.eye(3))
        self._gait.set_terrain(terrain, T_map_odom)
        self._told_at = -math.inf
        self._message = Odometry(child_frame_id=f"{name}/body")
        self._message.header.frame_id = "map"
        self._topic = self.create_publisher(Odometry, "ground_truth", 1)
        self.create_subscription(Twist, "cmd_vel", self._obey, 1)

    def _obey(self, command: Twist) -> None:
        with contextlib.suppress(InputError):  # a command that is not finite is silence
            self._gait.set_velocity(command.linear.x, command.linear.y, command.angular.z)
            self._told_at = self.truth.time

    def step(self) -> Truth:
        """Walk for one tick."""
        if self.truth.time > self._told_at + SILENCE:
            self._gait.set_velocity(0.0, 0.0, 0.0)
        self._simulator.advance(None, self._gait.update(self.truth.time, None))
        self.truth = self._simulator.truth()
        return self.truth

    def report(self) -> None:
        """Publish the body's pose and velocity."""
        truth, self._message.header.stamp = self.truth, stamp_of(self.truth.time)
        body = pin.SE3(truth.body_rotation, truth.body_position)
        put_motion(self._message, body, truth.body_velocity, truth.angular_velocity)
        self._topic.publish(self._message)


def herd(robot: Robot, terrain: Terrain, count: int) -> Generator[list[Truth], None, None]:
    """Every robot's state after each tick. They start further apart than they like to be."""
    unit, names = size(robot), [f"robot{number}" for number in range(count)]
    grid = 2 * ROOM * unit * np.array(list(itertools.product(range(-5, 6), repeat=2)))
    starts = []
    for place in sorted(grid, key=lambda place: math.hypot(*place)):
        x, y, radii = boulders_round(place, terrain, robot).T
        starts += [place] if (np.hypot(x, y) > radii + 2 * unit).all() else []
    os.environ.update(discovery_environment("auto", simulated=True))  # DDS stays on this host
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    executor = rclpy.get_global_executor()
    try:
        animals = [Animal(name, robot, terrain, start) for name, start in zip(names, starts)]
        for node in (Flocking(names, robot, terrain), *animals):
            executor.add_node(node)
        while True:
            for animal in animals:
                animal.report()
            for _ in range(2 * count + 2):  # each robot is heard, and then told
                executor.spin_once(timeout_sec=0)
            for _ in range(TICKS_A_REPORT):
                yield [animal.step() for animal in animals]
    finally:
        for node in executor.get_nodes():  # or they stay on the network until they are collected
            node.destroy_node()
        rclpy.shutdown()
