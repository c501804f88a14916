import csv
import dataclasses
import io
import shutil
import subprocess
import sys

import pytest
from log_samples import RECORDED, analysed, command, mishap

from legged_logs.output.report import report
from legged_logs.output.series import SeriesWriter
from legged_logs.output.summary import summary, summary_text
from legged_logs.reading.log import Remark
from legged_model.errors import InputError

HOSTILE = "=1+1;@x,\n<img src=x>$\\frac{\x1b[2J"


def test_the_command_needs_no_ros_and_writes_both_files(tmp_path):
    hide = "import sys; sys.modules['rclpy'] = None; from legged_bringup.cli import main; main()"
    words = ["analyze", RECORDED, "--report", "run.html", "--csv", "run.csv"]
    done = subprocess.run(
        [sys.executable, "-c", hide, *words], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "trot at" in done.stdout and "No fall" in done.stdout
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))
    assert {"time", "com_x", "com_y", "zmp_x", "zmp_y"} <= set(rows[0])
    assert len(rows) > 400 and float(rows[-1]["com_x"]) > 0.3
    assert (tmp_path / "run.html").read_text().count("<svg") == 5


def test_only_an_earlier_export_is_replaced_and_only_by_a_whole_one(tmp_path):
    precious, export = tmp_path / "log.csv", tmp_path / "export.csv"
    precious.write_text("time,gyro_x\n")
    with pytest.raises(InputError, match="exists"):
        command("analyze", RECORDED, "--csv", precious)
    export.write_text(earlier := "time,com_x,com_y,com_z,com_velocity_x\n")
    with pytest.raises(InputError, match="no header"):
        command("analyze", precious, "--robot", "quadruped", "--csv", export)
    assert (precious.read_text(), export.read_text()) == ("time,gyro_x\n", earlier)
    command("analyze", RECORDED, "--csv", export)
    assert len(export.read_text()) > 10_000
    assert set(tmp_path.iterdir()) == {precious, export}


def test_text_from_a_bag_or_a_urdf_stays_text(tmp_path):
    browsers = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    robot, readings, _ = mishap("quadruped", "stand", push=(0.0, 12.0, 0.0))
    legs = [dataclasses.replace(leg, name=HOSTILE + leg.name, foot=HOSTILE) for leg in robot.legs]
    robot = dataclasses.replace(robot, name=HOSTILE, legs=tuple(legs))
    findings = analysed(robot, [*readings[:200], Remark(HOSTILE), *readings[200:]])
    assert "\x1b" not in summary_text(summary(findings))
    SeriesWriter(header := io.StringIO(), robot)
    for delimiter in ",;\t":
        (titles,) = csv.reader(header.getvalue().splitlines(), delimiter=delimiter)
        assert all(title[0].isalpha() for title in titles)

    (path := tmp_path / "report.html").write_text(report(findings, HOSTILE), encoding="utf-8")
    with browsers.sync_playwright() as playwright:
        page, fetched = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(path.as_uri())
        assert page.locator("img, script").count() == 0
        assert "<img src=x>" in page.inner_text("h1")
        assert "<img src=x>" in page.inner_text(".verdict.fell")
        assert "What led to the fall" in page.inner_text("h2")
    assert fetched == [path.as_uri()]
