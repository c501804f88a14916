"""Figures of the running graph, for `legged bench`. Each needs the machine to itself.

The robot is the quadruped, in a namespace of its own, with DDS kept on this host.
"""

import contextlib
import dataclasses
import importlib.util
import math
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from legged_bench.figures import Figures, Unavailable
from legged_bench.trials.robots import named_robot
from legged_bringup.graph import NodeSpec, build_graph, parse_arguments
from legged_bringup.graph.processes import started
from legged_bringup.messages import ensure_messages
from legged_model.errors import InputError
from legged_model.numerics.rotations import yaw_of
from legged_setup.interpreter import python_module
from legged_sim import make_simulator
from legged_sim.conditions import TICK
from legged_sim.scenario import Command, Scenario, run

if TYPE_CHECKING:
    from legged_bench.ros.meter import Meter

SPEED, TURN = 0.3, 0.05  # in sqrt(g L) and sqrt(g / L): a wide circle
SETTLING = 2.0  # s of the robot's, before anything is counted
LATENCY_SECONDS, PACE_SECONDS, SOAK_SECONDS = 20.0, 10.0, 600.0
LOADED_SECONDS, BUSY_PER_CORE = 60.0, 4
DRIVE_PERIOD = 0.1  # s
TICKS_A_REPORT = 5
WALK = 5.0  # m
SPIN, SPIN_TIME = 0.1, 5 * math.pi  # in sqrt(g / L) and sqrt(L / g): a quarter turn
ECHO = NodeSpec("echo", python_module("legged_bench.ros.echo_node"), {"use_sim_time": True})


def latency(seed: int) -> Figures:
    """While it walks. `balance` and a bare echo node are asked in turn, at every tick."""
    with running(ECHO, nodes="gait,balance") as (meter, _):
        from legged_bench.ros.meter import Stopwatch

        balance, echo = Stopwatch(meter), Stopwatch(meter, "echo/")
        simulator, times = make_simulator("mujoco", meter.robot), []
        for tick in range(round((SETTLING + LATENCY_SECONDS) / TICK)):
            now, sensors, began = 1 + tick * TICK, simulator.sense(), time.perf_counter()
            answered = balance.ask(sensors, now)
            while not balance.follows_plan:  # `gait` is still starting
                balance.ask(sensors, now)
                meter.spin_for(DRIVE_PERIOD)
            simulator.advance(balance.command)
            meter.spin_for(began + TICK / 2 - time.perf_counter())
            times.append((answered, echo.ask(sensors, now)))
            if tick % TICKS_A_REPORT == 0:
                meter.send_clock(now)
                _circle(meter)
            meter.spin_for(began + TICK - time.perf_counter())
    if simulator.truth().fallen:
        raise RuntimeError("the robot fell, so these are not the times of walking")
    counted = 1e3 * np.array(times[round(SETTLING / TICK) :])
    (median, echo_median), (p99, echo_p99) = np.percentile(counted, (50, 99), axis=0).tolist()
    return {
        "sensor to command, median (ms)": median,
        "above a bare echo node, median (ms)": median - echo_median,
        "above a bare echo node, p99 (ms)": p99 - echo_p99,
    }


def soak(seed: int) -> Figures:
    """With `lockstep:=false`. It ends early if the robot stops or falls."""
    with running(lockstep="false") as (meter, pids):
        meter.watch_state()
        began = time.monotonic()
        walk(meter, began + SOAK_SECONDS / 10)
        early = megabytes(pids)
        walk(meter, began + SOAK_SECONDS)
        growth = megabytes(pids) / early - 1
        return {"walks for (s)": time.monotonic() - began, "memory grows by (%)": 100 * growth}


def under_load(priority: int, seed: int) -> Figures:
    """With `lockstep:=false`, beside busy processes. It ends early if the robot stops or falls."""
    with running(lockstep="false", priority=str(priority)) as (meter, pids):
        meter.watch_state()
        walk(meter, time.monotonic() + SETTLING)
        if priority and os.sched_getscheduler(pids[0]) != os.SCHED_FIFO:
            raise Unavailable("real-time priority was not granted")
        with contextlib.ExitStack() as stack:
            for _ in range(BUSY_PER_CORE * (os.cpu_count() or 1)):
                busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: 0"]))
                stack.callback(busy.kill)
            began, start = time.monotonic(), meter.robot_time
            walk(meter, began + LOADED_SECONDS)
            seconds = time.monotonic() - began
        return {"walks for (s)": seconds, "times real time": (meter.robot_time - start) / seconds}


def start_up(seed: int) -> Figures:
    """From starting `balance` to its first command."""
    with running(nodes="balance") as (meter, pids):
        from legged_bench.ros.meter import Stopwatch

        Stopwatch(meter).ask(make_simulator("kinematic", meter.robot).sense(), 1.0)
        return {
            "to its first command (s)": _age(pids[0]),
            "resident memory (MB)": megabytes(pids[:1]),
        }


def pace(seed: int) -> Figures:
    """Of the whole graph but for a viewer, in lockstep and as fast as it goes."""
    with running(real_time_factor="100") as (meter, _):
        meter.watch_state()
        walk(meter, time.monotonic() + SETTLING)
        began, start = time.monotonic(), meter.robot_time
        walk(meter, began + PACE_SECONDS)
        return {"times real time": (meter.robot_time - start) / (time.monotonic() - began)}


def gazebo_walk(name: str, seed: int, distance: float = WALK) -> Figures:
    """Straight ahead for a little over `distance`, then a quarter turn on the spot."""
    robot = named_robot(name)
    speed, spin = SPEED * robot.speed_scale, SPIN / robot.time_scale
    turns_at = 1.15 * distance / speed + 2 * robot.time_scale
    ends_at = turns_at + SPIN_TIME * robot.time_scale
    turn = Command(turns_at, (0.0, 0.0, spin))
    scenario = Scenario(robot, "gazebo", velocity=(speed, 0, 0), commands=(turn,), seconds=ends_at)
    try:
        result = run(scenario)
    except InputError as error:
        raise Unavailable(str(error)) from None
    straight = result.velocity_between(turns_at / 2, turns_at)
    turning = result.velocity_between((turns_at + ends_at) / 2, ends_at)
    return {
        "stays up": not result.fell,
        "distance (m)": math.hypot(*result.position[:2]),
        "share of the speed asked for": float(straight[0] / speed),
        "share of the turn rate asked for": float(turning[2] / spin),
        "turned (°)": math.degrees(yaw_of(result.final.body_rotation)),
    }


def need_ros() -> None:
    """Raises `Unavailable` where ROS 2 is absent."""
    if importlib.util.find_spec("rclpy") is None:
        raise Unavailable("ROS 2 is not installed")


def megabytes(pids: Iterable[int]) -> float:
    """The resident memory of these processes together."""
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextlib.contextmanager
def running(*more: NodeSpec, **texts: str) -> Iterator[tuple["Meter", list[int]]]:
    """Gives a node in the graph's namespace, and the graph's processes."""
    need_ros()
    namespace = f"bench_{secrets.token_hex(4)}"
    texts |= {"viewer": "none", "namespace": namespace, "discovery": "localhost"}
    ensure_messages()
    from legged_bench.ros.meter import Meter
    from legged_ros.node import client_node

    with tempfile.TemporaryDirectory(prefix="legged-") as folder:
        graph = build_graph(parse_arguments(texts), Path(folder))
        graph = dataclasses.replace(graph, nodes=(*graph.nodes, *more))
        os.environ.update(graph.environment)
        with started(graph) as children, client_node(Meter, namespace) as meter:
            yield meter, [child.process.pid for child in children]


def _circle(meter: "Meter") -> None:
    meter.drive(SPEED * meter.robot.speed_scale, TURN / meter.robot.time_scale)


def walk(meter: "Meter", until: float) -> None:
    """In a circle, until that time of the monotonic clock, or a stop."""
    while time.monotonic() < until and meter.is_active:
        _circle(meter)
        meter.spin_for(DRIVE_PERIOD)


def _age(pid: int) -> float:
    """Seconds since the process started."""
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return time.clock_gettime(time.CLOCK_BOOTTIME) - int(after_name[19]) / os.sysconf("SC_CLK_TCK")
