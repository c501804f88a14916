"""`elevation_map` over DDS: from a mapper of the test's own, and from the simulator's."""

import contextlib

import numpy as np
import pytest

from support.gazebo import installed_gazebo
from support.graph import Probe, Simulation

# isort: split
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from grid_map_msgs.msg import GridMap
from rclpy.qos import QoSProfile
from tf2_msgs.msg import TFMessage

from legged_model import load_robot
from legged_model.terrain import ElevationMap, Ground, Terrain
from legged_msgs import msg
from legged_msgs.srv import SetTerrain
from legged_ros.conversions import se3_of, seconds_of, xyz_of
from legged_ros.grid_map_message import elevation_of, grid_map_message
from legged_ros.node import LATCHED, NEWEST
from legged_ros.terrain_message import terrain_message, terrain_of
from legged_sim import load_terrain

pytestmark = pytest.mark.ros

START = 3.0  # m along x in the map, where odom begins
EDGE, RISE = 0.6, 0.06  # m: of a step, in odom
STEP = f"boxes: [{{center: [{START + EDGE + 5}, 0, 0], size: [10, 10, {2 * RISE}]}}]"
CELL = 0.04
WALK = (0.4, 0, 0)
RELIABLE = QoSProfile(depth=1)
QUICK = ("real_time_factor:=3", "nodes:=simulator,gait,balance")


class Mapped(Simulation):
    def __init__(self, *arguments):
        super().__init__(*arguments, *QUICK, namespace="rex")
        self.plans = self.listen(msg.GaitPlan, "gait/plan", keep=1)
        self.reports = self.listen(DiagnosticArray, "/diagnostics", QoSProfile(depth=50))
        self.until(lambda: self.plans)

    @property
    def status(self):
        found = (each for report in reversed(self.reports) for each in report.status)
        return next((e for e in found if e.name == "rex/gait: elevation map"), DiagnosticStatus())

    def walk_until(self, condition, each_time=lambda: None):
        for _ in range(200):
            each_time()
            self.run(0.1, WALK)
            if condition():
                return
        pytest.fail(f"gait says {self.status.message!r}\n{self.graph.output}")

    def assert_steps_up(self):
        self.walk_until(lambda: self.position[0] > START + EDGE)
        x, _, z = np.reshape(self.plans[-1].steps.footholds, (-1, 3)).T
        assert self.plans[-1].mapped and self.is_up
        assert z[x > EDGE + 0.15].min() == pytest.approx(RISE, abs=0.02)


@contextlib.contextmanager
def mapper(sim, qos):
    publisher = sim.node.create_publisher(GridMap, "mapper/out", qos)
    try:
        yield publisher
    finally:
        sim.node.destroy_publisher(publisher)


def step_map(frame, shape=(60, 120)):
    x = -1.0 + CELL * (np.arange(shape[1]) + 0.5)
    origin = (x[0] + START * frame.endswith("map"), -1.2)
    heights = np.broadcast_to(RISE * (x > EDGE), shape)
    message = grid_map_message(ElevationMap(heights, origin, CELL), frame, Time())
    message.layers = message.basic_layers = ["smooth"]
    return message


@pytest.fixture(scope="module")
def step_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("terrain") / "step.yaml"
    path.write_text(STEP)
    return path


@pytest.fixture(scope="module")
def blind(step_file):
    names = ("elevation_map_topic:=mapper/out", "elevation_layer:=smooth")
    with Mapped("mapper:=none", f"terrain:={step_file}", f"start_x:={START}", *names) as sim:
        yield sim


@pytest.fixture
def sim(blind):
    blind.until(lambda: not blind.node.count_publishers("/rex/mapper/out"))
    for _ in range(50):  # `gait` keeps a latched map until it has seen its publisher go
        blind.reset()
        if not blind.plans[-1].mapped:
            return blind
    pytest.fail("a map outlives every reset")


@pytest.mark.parametrize(
    ("frame", "qos"), [("rex/map", NEWEST), ("/rex/odom", RELIABLE)], ids=["map", "odom"]
)
def test_footholds_lie_on_a_mapped_step_and_a_reset_forgets_it(sim, frame, qos):
    with mapper(sim, qos) as topic:
        sim.walk_until(lambda: sim.plans[-1].mapped, lambda: topic.publish(step_map(frame)))
        sim.assert_steps_up()
        sim.reset()
        assert not sim.plans[-1].mapped


def test_each_refusal_names_its_cause_and_the_robot_walks_on_by_the_last_good_map(sim):
    short, huge, heavy = (step_map("rex/map", s) for s in ((60, 120), (60, 120), (1025, 1025)))
    short.data[0].data.pop()
    huge.info.length_x = 400.0
    heavy.layers, heavy.data = ["smooth", "b", "c", "d"], heavy.data * 4
    bad = {
        "unknown frame 'camera'; valid: rex/map, rex/odom": step_map("camera"),
        "unknown frame 'odom'": step_map("odom"),  # it may be another robot's
        "7199 values for 120 by 60 cells": short,
        "too large: 10000 by 60 cells": huge,
        "too large: 16.8 MB": heavy,
    }
    with mapper(sim, RELIABLE) as topic:
        good = step_map("rex/map")
        sim.walk_until(lambda: sim.plans[-1].mapped, lambda: topic.publish(good))
        sim.until(
            lambda: {e.qos_profile.reliability for e in readers(sim)} == {RELIABLE.reliability}
        )
        for cause, message in bad.items():
            topic.publish(message)
            sim.until(lambda: cause in sim.status.message, cause)  # noqa: B023
            assert sim.status.level == DiagnosticStatus.WARN
            sim.run(0.1, WALK)
        assert "elevation_map: unknown frame 'camera'" in sim.graph.output
        sim.assert_steps_up()
        topic.publish(good)
        sim.until(lambda: sim.status.level == DiagnosticStatus.OK)
        assert sim.status.message == "120 by 60 cells of 0.04 m, in rex/map"


def readers(sim):
    return sim.node.get_subscriptions_info_by_topic("/rex/mapper/out")


@pytest.mark.slow
def test_a_flood_of_maps_is_thinned_and_the_newest_is_taken(sim):
    def taken():
        """How many by the last report, and its time."""
        report = next(each for each in reversed(sim.reports) if sim.status in each.status)
        count = next(int(each.value) for each in sim.status.values if each.key == "maps taken")
        return count, seconds_of(report.header.stamp)

    with mapper(sim, RELIABLE) as topic:
        first, last = step_map("rex/map", (50, 50)), step_map("rex/map", (40, 40))
        sim.walk_until(lambda: "50 by 50" in sim.status.message, lambda: topic.publish(first))
        before, began = taken()
        while sim.time < began + 4:
            topic.publish(first)
            now = sim.time
            sim.until(lambda: sim.time > now)  # noqa: B023
        topic.publish(last)
        sim.until(lambda: "40 by 40" in sim.status.message)
        after, ended = taken()
        assert after - before <= 12.5 * (ended - began) + 2


@pytest.mark.slow
def test_a_latched_map_outlasts_a_reset_unless_it_is_in_odom(sim):
    with mapper(sim, LATCHED) as topic:
        sim.until(lambda: {e.qos_profile.durability for e in readers(sim)} == {LATCHED.durability})
        for frame in ("rex/map", "rex/odom"):
            topic.publish(step_map(frame, (60, 90)))  # a size that no earlier report can name
            taken = f"90 by 60 cells of 0.04 m, in {frame}"
            sim.until(lambda: sim.status.message == taken)  # noqa: B023
            sim.reset()
            assert sim.plans[-1].mapped == (frame == "rex/map")


@pytest.mark.slow
def test_a_map_latched_before_gait_started_is_heard_and_with_no_localiser_the_map_is_odom():
    with Probe() as probe:
        ledge = ElevationMap(np.full((50, 50), RISE), (-1.0, -1.0), CELL)
        topic = probe.node.create_publisher(GridMap, "elevation_map", LATCHED)
        topic.publish(grid_map_message(ledge, "map", Time()))
        probe.up("sim:=none", "nodes:=gait", "gait:=trot", "discovery:=localhost")
        plans = probe.listen(msg.GaitPlan, "gait/plan", keep=1)
        probe.until(lambda: plans and plans[-1].mapped)
        probe.until(lambda: np.allclose(plans[-1].steps.footholds[2::3], RISE, atol=0.01))


@pytest.mark.slow
def test_a_terrain_with_an_unknown_height_is_walked(sim):
    message = terrain_message(Terrain(heights=np.zeros((50, 50)) + 0.001, cell=0.2), "rex/map")
    message.heights[1234] = np.nan
    topic = sim.node.create_publisher(msg.Terrain, "terrain", LATCHED)
    topic.publish(message)
    sim.walk_until(lambda: sim.plans[-1].mapped or "on terrain" in sim.graph.output)
    assert sim.plans[-1].mapped and sim.is_up
    topic.publish(terrain_message(Terrain(), "rex/map"))
    sim.until(lambda: not sim.plans[-1].mapped)


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param("mujoco", marks=pytest.mark.slow),
        pytest.param("kinematic", marks=pytest.mark.slow),
        pytest.param("gazebo", marks=pytest.mark.gazebo),
    ],
)
def test_the_simulators_mapper_takes_the_robot_up_a_step(engine, step_file):
    if engine == "gazebo":
        installed_gazebo()
    clean = ("mapper:=elevation", "map_noise:=0", "map_unknown:=0", "map_cells:=125")
    with Mapped(*clean, f"sim:={engine}", f"terrain:={step_file}", f"start_x:={START}") as sim:
        maps, told = (
            sim.listen(GridMap, "elevation_map"),
            sim.listen(msg.Terrain, "terrain", LATCHED),
        )
        sim.until(lambda: maps and told)
        assert terrain_of(told[-1]).is_flat
        sim.assert_steps_up()
        stamps = [seconds_of(each.header.stamp) for each in maps]
        assert np.diff(stamps).min() == pytest.approx(0.2) and maps[-1].header.frame_id == "rex/map"
        assert len({each.outer_start_index for each in maps}) > 3
        assert xyz_of(maps[-1].info.pose.position)[:2] == pytest.approx(sim.position[:2], abs=0.3)


@pytest.mark.slow
def test_the_maps_follow_a_new_terrain_and_a_bag_holds_them(tmp_path):
    from rosbags.highlevel import AnyReader

    robot = load_robot("quadruped")
    ground = Ground(load_terrain("rough", robot), robot.leg_length)
    clean = ("mapper:=elevation", "map_noise:=0", "map_cells:=125", "recorder:=builtin")
    with Simulation(*clean, f"record:={tmp_path / 'bag'}") as sim:
        assert sim.call("sim/set_terrain", SetTerrain, terrain="rough").success
        sim.run(0.5)
        maps = sim.listen(GridMap, "elevation_map")
        elevation = elevation_of(sim.until(lambda: maps)[-1])
        x, y = np.meshgrid(*(start + CELL * np.arange(125) for start in elevation.origin))
        errors = elevation.heights - ground.height_below(np.dstack([x, y, np.ones_like(x)]))
        assert np.nanmax(np.abs(errors)) < 1e-6 < np.nanstd(elevation.heights)
        assert np.isnan(errors).mean() == pytest.approx(0.1, abs=0.02)
        sim.run(1.0)
        assert sim.graph.interrupt() == 0
    with AnyReader([tmp_path / "bag"]) as bag:
        assert bag.topics["/elevation_map"].msgcount > 1


@pytest.mark.slow
def test_drift_is_in_map_to_odom():
    with Simulation("drift:=0.3", *QUICK) as sim:
        messages = sim.listen(TFMessage, "/tf")
        sim.run(2.0)
        fixes = [e.transform for m in messages for e in m.transforms if e.header.frame_id == "map"]
        places = np.array([se3_of(each.translation, each.rotation).translation for each in fixes])
        assert np.hypot(*places.T[:2]) == pytest.approx(0.3, abs=0.02)
        assert np.linalg.norm(places[-1] - places[0]) > 0.04
