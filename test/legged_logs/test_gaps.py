import dataclasses

import pytest
from log_samples import analysed, as_text, command, facts, mishap, table, trot
from rosbags import rosbag2
from rosbags.typesys import Stores, get_typestore

from legged_bench.trials.logs import sensor_messages
from legged_logs.output.report import report
from legged_logs.output.summary import summary
from legged_logs.reading.bag_log import IMU, JOINTS

KNEE, EVERYTHING = "joint front_left_knee", "IMU and the joints"
COLUMNS = {"IMU": range(1, 7), KNEE: [9], "joints": range(7, 31), EVERYTHING: range(1, 31)}
START, MIDDLE, END = (0.0, 1.0), (1.31, 2.0), (1.0, 3.0)


def as_csv(folder, sensor, span, cell=""):
    titles, *rows = table(*trot()[:2])
    for row in (row for row in rows if span[0] <= float(row[0]) < span[1]):
        for column in COLUMNS[sensor]:
            row[column] = cell
    (folder / "log.csv").write_text(as_text([titles, *rows]))
    return folder / "log.csv"


def as_nan(folder, sensor, span):
    return as_csv(folder, sensor, span, "nan")


def as_bag(folder, sensor, span):
    (robot, readings, _), types = trot(), get_typestore(Stores.ROS2_HUMBLE)
    with rosbag2.Writer(folder / "bag", version=8) as bag:
        kinds = {"IMU": ("/imu/data", IMU), "joints": ("/joint_states", JOINTS)}
        topics = {name: bag.add_connection(*each, typestore=types) for name, each in kinds.items()}
        for each in readings:
            stamped = dataclasses.replace(each, time=each.time + 1.8e9)
            messages = dict(zip(topics, sensor_messages(types, robot, stamped)))
            if span[0] <= each.time < span[1] and not messages.pop(sensor, None):
                joints, kept = messages["joints"], [0, 1, *range(3, 12)]
                joints.name = [joints.name[i] for i in kept]
                joints.position, joints.velocity = joints.position[kept], joints.velocity[kept]
            for name, message in messages.items():
                data = types.serialize_cdr(message, topics[name].msgtype)
                bag.write(topics[name], round(stamped.time * 1e9), data)
    return folder / "bag"


@pytest.mark.parametrize(
    ("form", "sensor", "span"),
    [
        (as_csv, "IMU", END),
        (as_csv, KNEE, MIDDLE),
        (as_csv, EVERYTHING, END),
        (as_csv, "joints", (1.5, 1.69)),
        (as_nan, "IMU", START),
        (as_nan, KNEE, END),
        (as_bag, "IMU", END),
        (as_bag, "IMU", MIDDLE),
        (as_bag, KNEE, END),
        (as_bag, "joints", START),
    ],
)
def test_a_silent_sensor_is_named_and_its_span_left_out(form, sensor, span, tmp_path):
    found, truth = facts(form(tmp_path, sensor, span), "--robot", "quadruped"), trot()[2]
    (gap,) = found["gaps"]
    assert gap["sensor"] == sensor
    assert (gap["start"], gap["end"], found["duration"]) == pytest.approx((*span, 3), abs=0.06)
    missed = truth.com[(span[0] <= truth.time) & (truth.time < span[1]), 0]
    way = truth.com[-1, 0] - truth.com[0, 0] - (missed[-1] - missed[0])
    assert found["distance"] == pytest.approx(way, abs=0.08)
    assert (found["slip_count"], found["fell"]) == (0, False)


def test_the_text_and_the_report_say_so(tmp_path):
    log, page = as_csv(tmp_path, "IMU", END), tmp_path / "report.html"
    text = command("analyze", log, "--robot", "quadruped", "--report", page)
    for output in (text, page.read_text()):
        assert "no reading of the IMU from 1.00 to 3.00 s" in output
        assert "No fall outside the gaps" in output


def test_a_slow_sensor_has_no_gap():
    robot, readings, _ = trot()
    absent = {"angular_velocity": None, "linear_acceleration": None}
    slow = [dataclasses.replace(r, **absent) if n % 25 else r for n, r in enumerate(readings)]
    assert not analysed(robot, slow).gaps


def test_a_short_dropout_of_everything_is_bridged():
    robot, readings, truth = trot()
    findings = analysed(robot, [each for each in readings if not 1.5 < each.time < 1.66])
    assert not findings.gaps
    assert findings.odometer.distance == pytest.approx(truth.com[-1, 0], abs=0.08)


def test_a_gap_is_a_sign_of_the_fall_that_follows_it():
    robot, readings, _ = mishap("quadruped", "stand", push=(0.0, 12.0, 0.0))
    findings = analysed(robot, [each for each in readings if not 0.5 < each.time < 0.9])
    assert "no reading" in summary(findings)["falls"][0]["cause"]
    assert "What led to the fall" in report(findings, "log")
