"""Every tick of a run, as a CSV file that `legged analyze` reads too."""

import csv
import math
from typing import TextIO

import numpy as np
import pinocchio as pin

from legged_balance.signals import Sensors
from legged_logs.output.text import cell_text
from legged_model.robot import Robot
from legged_sim import Truth

COLUMNS = (
    *(f"body_{axis}" for axis in ("x", "y", "z", "roll", "pitch", "yaw")),
    *(f"{name}_{axis}" for name in ("com", "com_velocity", "gyro", "accel") for axis in "xyz"),
    *("mass", "work"),
)
OF_A_JOINT = ("position", "velocity", "torque")
TABLE_START = ",".join(("time", *COLUMNS[:4]))  # by which an old table is known


class RunTable:
    """Writes the header at once, and a row for each `add`: SI units, in the map.

    The IMU's columns are what it read, and the others are the truth. What is not known is empty.
    """

    def __init__(self, file: TextIO, robot: Robot) -> None:
        self._writer = csv.writer(file, lineterminator="\n")
        self._before: Truth | None = None
        contacts = [f"contact_{leg.name}" for leg in robot.legs]
        joints = [f"{name}.{kind}" for name in robot.joint_names for kind in OF_A_JOINT]
        self._writer.writerow(map(cell_text, ["time", *COLUMNS, *contacts, *joints]))

    def add(self, truth: Truth, sensors: Sensors | None) -> None:
        """Write one tick."""
        before, self._before = self._before or truth, truth
        angles, speeds, torques = truth.joint_positions, truth.joint_velocities, truth.tick_torques
        tick = truth.time - before.time or math.inf
        if not speeds.size:  # only MuJoCo tells of them
            speeds, torques = (angles - before.joint_positions) / tick, math.nan * angles
        imu = np.full((2, 3), math.nan)
        if sensors and sensors.angular_velocity is not None:
            imu = np.array([sensors.angular_velocity, sensors.linear_acceleration])
        body = (truth.body_position, pin.rpy.matrixToRpy(truth.body_rotation))
        whole = (truth.com, truth.com_velocity, *imu, (truth.mass, truth.work), truth.contacts)
        values = np.concatenate([*body, *whole, np.c_[angles, speeds, torques].ravel()]).tolist()
        cells = ("" if math.isnan(value) else f"{value:.7g}" for value in values)
        self._writer.writerow([f"{truth.time:.6f}", *cells])
