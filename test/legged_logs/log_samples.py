"""Runs in the simulator, as logs."""

import csv
import functools
import io
import json
import math
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.main import get_command

from legged_balance import Controller
from legged_bringup.cli import make_app
from legged_logs.analysis.run import analyze_log
from legged_model import load_robot
from legged_sim import Conditions, make_simulator
from legged_sim.scenario import Scenario, run

RECORDED = Path(__file__).parent / "data" / "trot"  # by version 0.1.0; never write it again
robot_called = functools.cache(load_robot)


@functools.cache
def walk(name, gait, froude, seconds=3.0, **options):
    """The robot, what its sensors read, and the truth."""
    robot, readings = robot_called(name), []

    class Overheard(Controller):
        def step(self, sensors):
            readings.append(sensors)
            return super().step(sensors)

    velocity = (math.sqrt(froude) * robot.speed_scale, 0.0, 0.0)
    result = run(
        Scenario(robot, gait=gait, velocity=velocity, seconds=seconds, **options), Overheard
    )
    assert not result.fell
    return robot, readings, result.truth


def trot():
    return walk("quadruped", "trot", 0.1)


@functools.cache
def mishap(name, gait, push=(0.0, 0.0, 0.0), friction=0.8, speed=0.0):
    """A push at 1 s. It goes on after a fall, as a real log does."""
    robot, readings, fell_at = robot_called(name), [], math.inf
    simulator = make_simulator("mujoco", robot, conditions=Conditions(friction=friction))
    controller = Controller(robot)
    controller.set_gait(gait)
    controller.set_velocity(speed, 0.0, 0.0)
    for tick in range(500):
        if tick == 250:
            simulator.push(push)
        readings.append(simulator.sense())
        simulator.advance(controller.step(readings[-1]))
        if simulator.truth().fallen:
            fell_at = min(fell_at, readings[-1].time)
    return robot, readings, fell_at


def analysed(robot, readings, on_tick=None):
    log = SimpleNamespace(path=Path("run"), robot=robot, notes=[], entries=lambda: iter(readings))
    return analyze_log(log, on_tick)


def table(robot, readings):
    """A header, then rows."""
    titles = ["time", *(f"{sensor}_{axis}" for sensor in ("gyro", "accel") for axis in "xyz")]
    titles += [f"{name}.{kind}" for kind in ("position", "velocity") for name in robot.joint_names]
    fields = ("angular_velocity", "linear_acceleration", "joint_positions", "joint_velocities")
    rows = [[r.time, *(x for field in fields for x in getattr(r, field))] for r in readings]
    return [titles, *([f"{value:.9g}" for value in row] for row in rows)]


def as_text(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def command(*words):
    """Runs `legged` in this process, so bad input raises `InputError`. Gives what it printed."""
    words, printed = list(map(str, words)), io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdout", printed)
        patch.setattr("legged_logs.reading.csv_log.load_robot", robot_called)
        get_command(make_app(words)).main(words, standalone_mode=False)
    return printed.getvalue()


def facts(*words):
    return json.loads(command("analyze", *words, "--json"))
