import math

import pytest
from log_samples import as_text, facts, table, trot, walk

from legged_model.errors import InputError

DEGREES = 180 / math.pi


@pytest.fixture(scope="module")
def rows():
    robot, readings, _ = trot()
    return table(robot, readings[:250])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(content):
        path = tmp_path_factory.mktemp("logs") / "log.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return facts(path, "--robot", "quadruped")

    return read


@pytest.fixture(scope="module")
def clean(rows, read):
    return read(as_text(rows))


def scaled(rows, word, factor, unit=""):
    chosen = [word in title for title in rows[0]]
    titles = [title + unit * is_chosen for title, is_chosen in zip(rows[0], chosen)]
    values = [[float(x) * factor if c else x for x, c in zip(row, chosen)] for row in rows[1:]]
    return [titles, *values]


def with_cell(rows, text):
    return [*rows[:9], [*rows[9][:3], text, *rows[9][4:]], *rows[10:]]


def decimal_commas(rows):
    return [rows[0], *([cell.replace(".", ",") for cell in row] for row in rows[1:])]


SAVED_AS = {
    "semicolons and decimal commas": lambda rows: as_text(decimal_commas(rows), ";"),
    "a title and blank rows": lambda rows: as_text(
        [["Run 7", "time", "12:00"], [], *rows[:5], [], [""] * 31, *rows[5:]]
    ),
    "another order and case": lambda rows: as_text(
        [["note", *(title.upper() for title in rows[0][::-1])]]
        + [["x", *r[::-1]] for r in rows[1:]]
    ),
    "Unicode text": lambda rows: as_text(rows, "\t").replace("\n", "\r\n").encode("utf-16"),
    "a byte-order mark": lambda rows: as_text(rows).encode("utf-8-sig"),
    "units in titles": lambda rows: as_text(
        scaled(scaled(rows, "time", 1000, " (ms)"), "position", DEGREES, " [deg]")
    ),
    "a row of units": lambda rows: as_text([rows[0], ["ms"], *scaled(rows, "time", 1000)[1:]]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_result(form, rows, read, clean):
    assert clean["steps"] >= 6
    assert read(SAVED_AS[form](rows)) == clean


REFUSED = {
    "time \\[ms\\]": lambda rows: scaled(rows, "time", 1000),
    "accel_x \\[g\\]": lambda rows: scaled(rows, "accel", 1 / 9.81),
    "position \\[deg\\]": lambda rows: scaled(rows, "position", DEGREES),
    "velocity \\[deg/s\\]": lambda rows: scaled(rows, "velocity", DEGREES),
    "unknown unit.*furlongs": lambda rows: scaled(rows, "accel", 1, " [furlongs]"),
    "line 10: 'oops' in the column 'gyro_z'": lambda rows: with_cell(rows, "oops"),
    "line 10: both .* decimal mark": lambda rows: with_cell(rows, "1,234"),
    "line 10: it has 5 cells": lambda rows: [*rows[:9], rows[9][:5], *rows[10:]],
    "time goes back": lambda rows: [rows[0], *rows[:0:-1]],
    "from 1800000001 to 1800000000 s": lambda rows: [
        rows[0],
        *2 * [[1.8e9 + float(row[0]), *row[1:]] for row in rows[1:]],
    ],
    "lacks the column gyro_x": lambda rows: [[row[0], *row[2:]] for row in rows],
    "2 columns are called": lambda rows: [[*row, row[1]] for row in rows],
    "no two readings": lambda rows: rows[:1],
    "no header": lambda rows: rows[1:],
    "over the limit": lambda rows: [["x" * 2_000_000]],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_unclear_is_refused_with_its_cause(cause, rows, read):
    with pytest.raises(InputError, match=cause):
        read(as_text(REFUSED[cause](rows)))


def test_a_gyro_in_degrees_is_refused(read):
    swaying = table(*walk("quadruped", "trot", 1.0)[:2])
    with pytest.raises(InputError, match=r"gyro_x \[deg/s\]"):
        read(as_text(scaled(swaying, "gyro", DEGREES)))


def test_gaps_and_a_last_line_cut_short_lose_only_themselves(rows, read, clean):
    found = read(as_text(with_cell(rows, ""))[:-150])
    assert found["readings"] == clean["readings"] - 1
    assert found["distance"] == pytest.approx(clean["distance"], abs=0.01)
    assert "cut short" in found["notes"][0]
