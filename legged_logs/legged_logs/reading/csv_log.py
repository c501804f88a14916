"""A CSV file of joint angles and IMU readings, as loggers and spreadsheets save it."""

import csv
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from legged_balance.sensing.merger import LATEST, SensorMerger
from legged_balance.signals import Sensors
from legged_logs.reading.csv_columns import Column, Layout, find_layout, is_header, with_units
from legged_logs.reading.log import SHORTEST_TICK, Torques
from legged_logs.reading.plausibility import SLOWEST_TICK
from legged_model import load_robot
from legged_model.arrays import Array
from legged_model.errors import InputError, apart, listed
from legged_model.files.reading import note_input, open_text

DELIMITERS = ",;\t| "
MAX_LINE = 1_000_000  # characters
MAX_PREAMBLE = 200  # lines above the header
GROUPED = re.compile(r"\s*[-+]?[1-9]\d{0,2}[.,]\d{3}\s*")  # it may be a thousand times more
WORDS = dict.fromkeys(("", "na", "n/a", "#n/a", "null", "none", "-"), math.nan)
WORDS |= {"true": 1.0, "false": 0.0}


class CsvLog:
    """See `Log`."""

    def __init__(self, path: Path, robot: str) -> None:
        self.path, self.robot = path, load_robot(robot)
        self.notes: list[str] = []
        self.progress = 0.0
        self._line = 0
        self._marks: dict[str, str] = {}  # each decimal mark that was met, and where

    def entries(self) -> Iterator[Sensors]:
        try:
            with open_text(note_input(self.path)) as file:
                yield from self._readings(self._lines(file))
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None
        except (InputError, csv.Error) as error:
            raise InputError(f"{self.path}, line {self._line}: {error}") from None

    def _lines(self, file: TextIO) -> Iterator[str]:
        size = self.path.stat().st_size
        while line := file.readline(MAX_LINE):
            self._line, self.progress = self._line + 1, file.buffer.tell() / size
            if len(line) == MAX_LINE:
                raise InputError(f"a line is over the limit of {MAX_LINE} characters; is it CSV?")
            yield line

    def _readings(self, lines: Iterator[str]) -> Iterator[Sensors]:
        titles, delimiter = _find_header(lines)
        rows: Iterator[list[str]] = (
            cells
            for cells in _split(lines, delimiter)
            if any(cell.strip(" \t-`") for cell in cells) and cells != titles
            if not (cells[0].startswith("#") and len(cells) < len(titles))  # a comment
        )
        layout = find_layout(titles, self.robot)
        first = list(itertools.islice(rows, 1))
        if first and (titled := with_units(titles, first[0])):
            layout, first = find_layout(titled, self.robot), []
        if absent := [name for name in self.robot.joint_names if name not in layout.joints]:
            self.notes.append(f"Taken to rest at the stance: the {listed('joint', absent)}.")
        yield from self._merge(self._numbers(itertools.chain(first, rows), titles, layout), layout)

    def _merge(self, rows: Iterable[Array], layout: Layout) -> Iterator[Sensors]:
        merger, joints = SensorMerger(self.robot, SHORTEST_TICK), len(layout.joints)
        moving = [layout.joints.index(name) for name in layout.moving]
        latest, torques = -math.inf, Torques(self.robot)
        for row in rows:
            time, positions, rest = float(row[0]), row[7 : 7 + joints], row[7 + joints :]
            if not math.isfinite(time):
                raise InputError("the time is missing; fill it in or remove the row")
            if time < latest - LATEST:
                before, after = apart(latest, time)
                raise InputError(
                    f"the time goes back from {before} to {after} s; sort the rows by time, "
                    "or give each run a file of its own"
                )
            latest = max(latest, time)
            velocities = np.full(joints, math.nan)
            velocities[moving], rest = rest[: len(moving)], rest[len(moving) :]
            loads, contacts = rest[: len(layout.loaded)], rest[len(layout.loaded) :]
            if layout.has_contacts and np.isfinite(contacts).all():
                merger.add_contacts((), (contacts > 0.5).tolist())
            if np.isfinite(row[1:7]).all():
                merger.add_imu(time, row[1:4], row[4:7])
            if np.isfinite(positions).any():
                merger.add_joints(time, layout.joints, positions.tolist(), velocities.tolist())
            torques.add(time, layout.loaded, loads.tolist())
            if sensors := merger.take(hurry=True):
                yield torques.beside(sensors)
            elif time - merger.time > SLOWEST_TICK / 2 and np.isnan(row[1:]).all():
                yield merger.take_at(time)  # time passes in empty rows too

    def _numbers(
        self, rows: Iterator[list[str]], titles: Sequence[str], layout: Layout
    ) -> Iterator[Array]:
        """The values of `layout.columns`, in SI units."""
        columns, width = layout.columns, len(titles)
        factors = np.array([column.factor for column in columns])
        needed = max(column.place for column in columns) + 1
        for cells in rows:
            if len(cells) < needed or any(map(str.strip, cells[width:])):
                line = self._line
                if len(cells) < needed and next(rows, None) is None:
                    self.notes.append(f"Line {line}, the last, is cut short and was left out.")
                    return
                self._line = line
                raise InputError(
                    f"it has {len(cells)} cells and the header {width}; mend the row, and if "
                    "numbers have decimal commas, put semicolons between cells"
                )
            texts = [cells[column.place] for column in columns]
            self._check_marks(texts)
            try:
                values = [float(text.replace(",", ".")) for text in texts]
            except ValueError:
                values = [_number(text, column) for text, column in zip(texts, columns)]
            yield np.array(values) * factors

    def _check_marks(self, texts: Sequence[str]) -> None:
        joined = "".join(texts)
        for mark in ".,":
            if mark not in self._marks and mark in joined:
                example = next(text for text in texts if mark in text)
                self._marks[mark] = f"{example[:30]!r} (line {self._line})"
        if len(self._marks) > 1 and (unclear := next(filter(GROUPED.fullmatch, texts), None)):
            raise InputError(
                f"both {' and '.join(self._marks.values())} occur, so the decimal mark of "
                f"{unclear!r} is unclear; use one mark, and no thousands separators"
            )


def _split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _find_header(lines: Iterator[str]) -> tuple[list[str], str]:
    for line in itertools.islice(lines, MAX_PREAMBLE):
        for delimiter in DELIMITERS:
            cells = next(_split([line], delimiter), [])
            if is_header(cells):
                return cells, delimiter
    raise InputError(
        "no header so far; a row must name the columns: time, JOINT.position, gyro_x to gyro_z "
        "and accel_x to accel_z"
    )


def _number(text: str, column: Column) -> float:
    text = text.strip().replace("−", "-")
    try:
        return WORDS[text.lower()] if text.lower() in WORDS else float(text.replace(",", "."))
    except ValueError:
        raise InputError(
            f"{text[:30]!r} in the column {column.title!r} is not a number; mend or empty the cell"
        ) from None
