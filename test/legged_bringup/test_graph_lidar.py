"""`lidar:=true`, as a node that reads `scan` and TF sees it."""

import numpy as np
import pytest

from support.gazebo import installed_gazebo
from support.graph import Simulation

# isort: split
from rclpy.qos import QoSProfile
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from legged_gait.ros.map_link import STATIC_TF
from legged_model import load_robot
from legged_model.terrain import Ground
from legged_msgs.srv import SetTerrain
from legged_ros.conversions import se3_of, seconds_of
from legged_sim import load_terrain
from legged_sim.common.lidar import NOISE
from legged_sim.ros.simulator_node import FIX_LIFE

pytestmark = pytest.mark.ros


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param("mujoco", marks=pytest.mark.slow),
        pytest.param("kinematic", marks=pytest.mark.slow),
        pytest.param("gazebo", marks=pytest.mark.gazebo),
    ],
)
def test_a_turning_robots_scans_lie_on_the_walls(engine):
    if engine == "gazebo":
        installed_gazebo()
    robot = load_robot("quadruped")
    ground = Ground(load_terrain("maze", robot), robot.leg_length)
    arguments = ("lidar:=true", "terrain:=maze", "real_time_factor:=2", f"sim:={engine}")
    with Simulation(*arguments, "nodes:=simulator,gait,balance", namespace="rex") as sim:
        scans, fixed = sim.listen(LaserScan, "scan"), sim.listen(TFMessage, "/tf_static", STATIC_TF)
        (link,) = sim.until(lambda: scans and fixed)[-1].transforms
        assert link.header.frame_id == "rex/base_link"
        T_base_lidar = se3_of(link.transform.translation, link.transform.rotation)
        sim.run(1.5, (0, 0, 1.0))
        truths = {seconds_of(each.header.stamp): each.pose.pose for each in sim.truths}
        stamps = [seconds_of(scan.header.stamp) for scan in scans]
        assert np.median(np.diff(stamps)) == pytest.approx(scans[0].scan_time) == 0.1
        placed = [(scan, truths[stamp]) for scan, stamp in zip(scans, stamps) if stamp in truths]
        assert len(placed) > 8 and abs(placed[-1][1].orientation.z) > 0.3
        for scan, base in placed:
            ranges = np.array(scan.ranges)
            bearings = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
            assert bearings[-1] == pytest.approx(scan.angle_max, abs=1e-5)
            hits = np.isfinite(ranges)
            rays = np.c_[np.cos(bearings), np.sin(bearings), 0 * bearings][hits]
            pose = se3_of(base.position, base.orientation) * T_base_lidar
            points = rays * ranges[hits, None] @ pose.rotation.T + pose.translation
            assert scan.header.frame_id == link.child_frame_id and hits.mean() > 0.8
            assert np.abs(ground.distance(points)).max() < 6 * NOISE * robot.leg_length
        if engine != "gazebo":  # which takes long to start again
            assert sim.call("sim/set_terrain", SetTerrain, terrain="flat").success
            sim.until(lambda: min(scans[-1].ranges) == np.inf, "an empty scan", 30)


@pytest.mark.slow
def test_map_to_odom_never_lapses_though_balance_misses_ticks():
    """Nav2 gives up its goal when it can't place the robot."""
    with Simulation("lidar:=true", "conditions:=as_built", "real_time_factor:=2") as sim:
        messages = sim.listen(TFMessage, "/tf", QoSProfile(depth=1000))
        sim.run(6.0, (0.3, 0, 0.3))
        headers = [each.header for message in messages for each in message.transforms]
        stamps = [seconds_of(each.stamp) for each in headers if each.frame_id == "map"]
        assert len(stamps) > 50 and np.diff(stamps).max() < FIX_LIFE
        assert stamps[-1] > sim.time
