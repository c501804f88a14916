"""The measured figures of log analysis, for `legged bench` and the tests."""

import csv
import dataclasses
import math
import multiprocessing
import re
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from legged_balance import BalanceState, Controller, Sensors
from legged_bench.figures import Figures, Unavailable
from legged_bench.trials.robots import SHARED, robot_file
from legged_gait.motion.joints import JointMotion
from legged_logs.analysis.findings import Findings
from legged_logs.analysis.run import analyze_log
from legged_logs.reading import open_log
from legged_logs.reading.bag_log import IMU, JOINTS
from legged_logs.recording.bag_writer import BagWriter
from legged_model import Robot, load_robot
from legged_model.arrays import GRAVITY, Array
from legged_sim.conditions import TICK

ICUB = SHARED / "logs" / "icub"
GO1 = SHARED / "logs" / "go1"
GO1_TROTS = (2.5, 21.7)  # s into its log
GO1_PATH = 11.80  # m, by motion capture
BAG_SECONDS = 6.0
LONGER = 10


def icub(name: str, seed: int) -> Figures:
    """Of walking.csv or com_sinusoid.csv. The analysis reads no force and no motion capture."""
    if not ICUB.is_dir():
        raise Unavailable("../shared/logs is absent")
    findings, states = analysed_states(ICUB / name, str(ICUB / "iCubGenova04.urdf"))
    with (ICUB / name).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))

    def measured(*columns: str) -> Array:
        times, *values = np.array([[float(row[c]) for c in ("time", *columns)] for row in rows]).T
        return np.array([np.interp([s.time for s in states], times, each) for each in values]).T

    forces, base = measured("l_foot_fz", "r_foot_fz"), measured("base_x", "base_y")
    soles = np.average([each.feet[:, 1] for each in states], axis=1, weights=forces)
    correlation = float(np.corrcoef(soles, [each.zmp[1] for each in states])[0, 1])
    figures = {"steps": findings.counts["steps"], "lateral ZMP's correlation": correlation}
    if findings.steps:
        share = findings.odometer.distance / math.dist(base[-1], base[0])
        figures["distance, over motion capture's"] = share
    return figures


def go1(seed: int) -> Figures:
    """Of square.csv, which begins when the robot has already risen about half of the way."""
    if not GO1.is_dir():
        raise Unavailable("../shared/logs is absent")
    findings, states = analysed_states(GO1 / "square.csv", str(robot_file("Go1")))
    times = np.array([each.time for each in states]) - findings.start
    heights = np.array([each.body_position[2] for each in states])
    trotting = heights[(GO1_TROTS[0] < times) & (times < GO1_TROTS[1])]
    return {
        "distance, over motion capture's": findings.odometer.distance / GO1_PATH,
        "rises by (m)": float(np.median(trotting) - heights[0]),
        "band of its height in the trot (m)": float(np.ptp(trotting)),
        "lies down by (m)": float(np.median(trotting) - heights[-1]),
        "slips": findings.counts["slips"],
        "falls": findings.counts["falls"],
        "gaits other than the trot": sum(each.gait != "trot" for each in findings.stretches),
    }


def analysis_cost(seed: int) -> Figures:
    """Of a quadruped's bag at 250 Hz, and of a longer one. Each has a process of its own."""
    robot, results = load_robot("quadruped"), []
    readings = list(_trot_in_place(robot, BAG_SECONDS))
    with tempfile.TemporaryDirectory(prefix="legged-") as folder:
        first = Path(folder, "first")
        write_sensors(first, robot, readings[: round(1 / TICK)])
        for laps in (1, LONGER):
            path = Path(folder, str(laps))
            repeated = (
                dataclasses.replace(each, time=each.time + lap * BAG_SECONDS)
                for lap in range(laps)
                for each in readings
            )
            write_sensors(path, robot, repeated)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                results.append(pool.submit(_cost, first, path).result())
    (short_time, short_memory), (long_time, long_memory) = results
    return {
        "times real time": LONGER * BAG_SECONDS / long_time,
        "time for ten times the bag": long_time / short_time,
        "memory for ten times the bag": long_memory / short_memory,
    }


def sensor_messages(types: Typestore, robot: Robot, sensors: Sensors) -> tuple[Any, Any]:
    """The IMU's and the joints', for ROS 1 or ROS 2 as `types` are."""

    def make(kind: str, *values: object) -> Any:
        return types.types[kind](*values)  # type: ignore[arg-type]

    def vector(values: Any) -> Any:
        return make("geometry_msgs/msg/Vector3", *values)

    stamp = make("builtin_interfaces/msg/Time", *divmod(round(sensors.time * 1e9), 10**9))
    serial = [0] * (len(types.fielddefs["std_msgs/msg/Header"][1]) - 2)  # only ROS 1 has one
    header, unknown = make("std_msgs/msg/Header", *serial, stamp, robot.imu_link), np.zeros(9)
    level = make("geometry_msgs/msg/Quaternion", 0.0, 0.0, 0.0, 1.0)
    gyro, force = vector(sensors.angular_velocity), vector(sensors.linear_acceleration)
    motion = (sensors.joint_positions, sensors.joint_velocities, np.zeros(0))
    return (
        make(IMU, header, level, unknown, gyro, unknown, force, unknown),
        make(JOINTS, header, list(robot.joint_names), *motion),
    )


def write_sensors(path: Path, robot: Robot, readings: Iterable[Sensors]) -> None:
    """A bag with the IMU and the joints alone."""
    types = get_typestore(Stores.ROS2_JAZZY)
    bag = BagWriter(path, types)
    topics = bag.add_topic("/imu/data", IMU), bag.add_topic("/joint_states", JOINTS)
    for sensors in readings:
        for topic, message in zip(topics, sensor_messages(types, robot, sensors)):
            data = bytes(types.serialize_cdr(message, topic.msgtype))
            bag.write(topic, round(sensors.time * 1e9), data)
    bag.close()


def analysed_states(path: Path, robot: str | None) -> tuple[Findings, list[BalanceState]]:
    """What is found in a log, and the state at each of its ticks."""
    states: list[BalanceState] = []
    with open_log(path, robot) as log:
        return analyze_log(log, lambda balancer: states.append(balancer.state)), states


def _trot_in_place(robot: Robot, seconds: float) -> Iterator[Sensors]:
    controller, motion, angles = Controller(robot, "none"), JointMotion(robot), robot.stance
    controller.set_gait("trot")
    at_rest = GRAVITY * robot.T_body_imu.rotation[2]
    for now in (TICK * np.arange(1, round(seconds / TICK) + 1)).tolist():
        before = angles
        angles = motion.positions(controller.plan, now) if controller.plan else angles
        sensors = Sensors(now, angles, (angles - before) / TICK, np.zeros(3), at_rest)
        controller.step(sensors)
        yield sensors


def _cost(*paths: Path) -> tuple[float, float]:
    """CPU seconds for the last of `paths`, and the peak of memory in MB."""
    for path in paths:
        began = time.process_time()
        with open_log(path, "quadruped") as log:
            analyze_log(log)
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return time.process_time() - began, int(peak) / 1024
