"""The balance state of every tick, as CSV."""

import csv
from typing import TextIO

import pinocchio as pin

from legged_balance.state import BalanceState
from legged_logs.analysis.tallies import MARGINS
from legged_logs.output.text import cell_text
from legged_model.robot import Robot

COLUMNS = (
    "time",
    *(f"{name}_{axis}" for name in ("com", "com_velocity") for axis in "xyz"),
    *(f"{name}_{axis}" for name in ("zmp", "capture_point") for axis in "xy"),
    *(f"body_{axis}" for axis in ("x", "y", "z", "roll", "pitch", "yaw")),
    *MARGINS,
    "zmp_valid",
)
SERIES_START = ",".join(COLUMNS[:5])  # by which an old export is known


class SeriesWriter:
    """Writes the header at once, and a row for each `add`: SI units, in the odom frame."""

    def __init__(self, file: TextIO, robot: Robot) -> None:
        self._file = file
        names = [leg.name for leg in robot.legs]
        feet = [f"foot_{name}_{axis}" for name in names for axis in "xyz"]
        titles = [*COLUMNS, *(f"contact_{name}" for name in names), *feet]
        csv.writer(file, lineterminator="\n").writerow(map(cell_text, titles))

    def add(self, state: BalanceState) -> None:
        """Write one row, in SI units and in `odom`."""
        values = [
            *state.com.tolist(),
            *state.com_velocity.tolist(),
            *state.zmp[:2].tolist(),
            *state.capture_point[:2].tolist(),
            *state.body_position.tolist(),
            *pin.rpy.matrixToRpy(state.body_rotation).tolist(),
            *(getattr(state, name) for name in MARGINS),
        ]
        cells = [
            f"{state.time:.6f}",
            *(f"{value:.5f}" for value in values),
            *(f"{flag:d}" for flag in (state.zmp_valid, *state.contacts.tolist())),
            *(f"{value:.5f}" for value in state.feet.ravel().tolist()),
        ]
        self._file.write(",".join(cells) + "\n")
