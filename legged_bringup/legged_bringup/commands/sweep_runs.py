"""The runs of a sweep: checked before any is made, and named for all that decides them."""

import hashlib
import itertools
from collections.abc import Sequence
from pathlib import Path

from legged_bringup.commands.run_options import RunOptions
from legged_bringup.commands.varying import XACRO, varied
from legged_bringup.inspection.run_summary import run_summary
from legged_bringup.sweep.axes import Axis
from legged_bringup.sweep.table import Row, result_cells
from legged_model import Robot
from legged_model.errors import InputError
from legged_model.files.reading import INPUTS
from legged_sim.scenario import Scenario, run


class Runs:
    """`values` has each run's value of each axis, by its name. A bad one raises `InputError`."""

    def __init__(self, options: RunOptions, axes: Sequence[Axis]) -> None:
        self._options, self._axes = options, axes
        self._robots: dict[tuple[str, ...], Robot] = {}
        self._check()
        self._stamps = {path: _stamp(path) for path in INPUTS if path.is_file()}
        files = b"".join(sorted(hashlib.sha256(p.read_bytes()).digest() for p in self._stamps))
        choices = itertools.product(*(axis.values for axis in axes))
        self.values = {_name(self._options_of(each), files): each for each in choices}

    def make(self, name: str) -> Row:
        """Simulate one, and give its results."""
        scenario = self._scenario(self.values[name])
        return result_cells(run_summary(run(scenario), scenario))

    def check_files(self) -> None:
        """Raises `InputError` if a file that the runs read is no longer as it was."""
        for path, stamp in self._stamps.items():
            if _stamp(path) != stamp:
                raise InputError(f"{path} changed during the sweep; undo that, and start it again")

    def _options_of(self, values: Sequence[str]) -> RunOptions:
        options = self._options
        for axis, value in zip(self._axes, values):
            options = varied(options, axis.name, value)
        return options

    def _scenario(self, values: Sequence[str]) -> Scenario:
        options = self._options_of(values)
        key = (options.robot, *(options.xacro_args or ()), str(options.robot_keys))
        if key not in self._robots:
            self._robots[key] = options.load()
        return options.scenario(self._robots[key])

    def _check(self) -> None:
        """A value with which no run can start is bad input, but a robot that xacro builds badly is
        a result. This also reads every file, and loads the kernels for the forks.
        """
        samples = list(itertools.product(*(axis.samples for axis in self._axes)))
        started: list[Sequence[str]] = []
        for place, axis in enumerate(self._axes):
            for value in () if axis.name.startswith(XACRO) else axis.samples:
                if all(each[place] != value for each in started):
                    started.append(self._first_to_start([s for s in samples if s[place] == value]))

    def _first_to_start(self, choices: Sequence[Sequence[str]]) -> Sequence[str]:
        errors = []
        for values in choices:
            try:
                run(self._scenario(values), until=lambda _: True)
                return values
            except InputError as error:
                errors.append(error)
        raise errors[0]


def _name(options: RunOptions, files: bytes) -> str:
    """It starts with a letter, so that a spreadsheet leaves it alone.

    Options at their defaults are left out, so that a new option renames no run.
    """
    usual = vars(RunOptions("")).items()
    given = [(k, v) for k, default in usual if (v := getattr(options, k)) not in (default, [])]
    return "r" + hashlib.sha256(ascii(given).encode() + files).hexdigest()[:16]


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
