"""A robot for each kind of bus, emulated in a process of its own, on the wall clock."""

import contextlib
import multiprocessing
import os
import time
from collections.abc import Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import yaml

from legged_bench.devices.body import STEP, SimulatedBody
from legged_bench.devices.hobby_devices import I2C_PORT, SERIAL_PORT, HobbyDevices
from legged_bench.figures import Unavailable
from legged_bench.trials.robots import EXAMPLE_FOLDER, measured_design
from legged_bringup.new_robot.design import DESCRIPTION, description_text, load, settings_text
from legged_model import load_robot
from legged_ros.scheduling import claim

# The kind of `legged new`, its mass in kg, its servo and its IMU.
HOBBY_ROBOTS = {
    "dynamixel": ("hexapod", 1.9, "xl430", "icm20948"),
    "feetech": ("dog", 2.0, "sts3215", "bno055"),
    "pca9685": ("dog", 2.0, "ds3218", "mpu6050"),
}
MOUNTING = {"rpy": [3.0, 0.1, 1.5], "gyro_bias": [0.03, -0.02, 0.01]}  # upside down, and crooked
TRIM = 0.05  # rad, by which each horn is off from centring the joint's travel
LIMP_DOG = (0.53, 0.49, -1.11)  # rad: how a left leg lies, for its owner to state as `rest`
MOST_OWED = 0.02  # s of physics; a longer stall of the computer is not made up for
PRIORITY = 60  # real hardware does not wait for the computer


def write_settings(kind: str, folder: Path) -> Path:
    """Of the robot for this kind of bus. Its left legs are mirrored, and its ids are shuffled."""
    path = folder / "robot.yaml"
    if kind == "unitree":
        if not (urdf := EXAMPLE_FOLDER / "go2_description/urdf/go2.urdf").exists():
            raise Unavailable("example-robot-data is not installed")
        path.write_text(yaml.safe_dump({"version": 1, "description": str(urdf)}))
        return path
    shape, mass, servo, chip = HOBBY_ROBOTS[kind]
    design = measured_design(shape, mass, servo)
    (folder / (design.name + DESCRIPTION)).write_text(description_text(design), encoding="utf-8")
    settings, robot = yaml.safe_load(settings_text(design)), load(design)
    key, port = ("channel", I2C_PORT) if kind == "pca9685" else ("id", SERIAL_PORT)
    for leg in robot.legs:
        for name, i in zip(leg.joints, leg.joint_indices.tolist()):
            middle = float(robot.limits.lower[i] + robot.limits.upper[i]) / 2
            trim = round(leg.side * middle + TRIM * (-1) ** i, 4)
            number = 1 + 5 * i % len(robot.stance)
            settings["joints"][name] = {key: number, "direction": -leg.side, "trim": trim}
        if kind == "pca9685":
            pose = (leg.side * LIMP_DOG[0], *LIMP_DOG[1:])
            settings.setdefault("rest", {}).update(zip(leg.joints, pose))
    settings["bus"] = {"port": str(folder / port)}
    settings["imu"] = {"chip": chip, "port": str(folder / I2C_PORT), **MOUNTING}
    path.write_text(yaml.safe_dump(settings))
    return path


class Emulator:
    """Use it in a `with`. `settings` is from `write_settings`; the robot lies on the floor.

    A `slow_line` takes the time that its bytes would.
    """

    def __init__(
        self, kind: str, settings: Path, environment: Mapping[str, str], slow_line: bool = False
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (kind, settings, dict(environment), slow_line, theirs)
        self._process = context.Process(target=_run, args=arguments)
        self._process.start()
        theirs.close()
        self.report()

    def __enter__(self) -> "Emulator":
        return self

    def __exit__(self, *_: object) -> None:
        self._pipe.close()
        self._process.join(10.0)
        self._process.kill()

    def report(self, fault: str | None = None) -> dict[str, Any]:
        """What the body has done. A `fault` begins at the report's `time`; "" mends it."""
        self._pipe.send(fault)
        return dict(self._pipe.recv())


def _run(
    kind: str, settings: Path, environment: dict[str, str], slow_line: bool, pipe: Connection
) -> None:
    os.environ.update(environment)
    body = SimulatedBody(
        load_robot(settings), HOBBY_ROBOTS[kind][2] if kind in HOBBY_ROBOTS else "none"
    )
    devices: Any
    if kind == "unitree":
        from legged_bench.ros.go2 import Go2

        devices = Go2(body)
    else:
        devices = HobbyDevices(kind, body, settings.parent)
        if devices.line and slow_line:
            devices.line.byte_time = 10 / body.robot.wiring.bus.baud
    claim(PRIORITY)
    due = time.monotonic()
    with contextlib.closing(devices), contextlib.suppress(EOFError, ConnectionError):
        while True:
            devices.serve(max(due - time.monotonic(), 0.0))
            if (now := time.monotonic()) < due:
                continue
            body.step()
            due = max(due + STEP, now - MOST_OWED)
            if pipe.poll():
                if (fault := pipe.recv()) is not None:
                    devices.set_fault(fault)
                pipe.send(body.report() | {"time": time.monotonic()})
