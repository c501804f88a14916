"""A log's torques, and the figures of a walk that ends in a fall."""

import numpy as np
import pytest
from log_samples import analysed, as_text, command, facts, robot_called, table, trot
from rosbags import rosbag2
from rosbags.typesys import Stores, get_typestore

from legged_balance import Controller
from legged_bench.trials.logs import sensor_messages
from legged_logs.analysis.gaits import BLOCK, Stretch, Stride
from legged_logs.output.summary import summary
from legged_logs.reading.log import Logged
from legged_model.errors import InputError
from legged_sim import make_simulator

EFFORT = ("cost_of_transport", "power", "heat", "joints")


def csv_facts(path, title="{}.effort", joints=slice(None), factor=1.0, delimiter=",", every=1):
    robot, readings, truth = trot()
    titles, *rows = table(robot, readings)
    titles += [title.format(name) for name in robot.joint_names[joints]]
    rows = [[*row, *factor * loads[joints]] for row, loads in zip(rows, truth.joint_torques)]
    for number, row in enumerate(rows):
        if number % every:
            row[-12:] = [""] * 12
    path.write_text(as_text([titles, *rows], delimiter))
    return facts(path, "--robot", "quadruped")


def test_a_bags_efforts_give_the_true_figures_in_the_json_the_text_and_the_report(tmp_path):
    (robot, readings, truth), types = trot(), get_typestore(Stores.ROS2_HUMBLE)
    with rosbag2.Writer(path := tmp_path / "bag", version=8) as bag:
        pair = zip(("/imu", "/joints"), sensor_messages(types, robot, readings[0]))
        topics = [bag.add_connection(name, m.__msgtype__, typestore=types) for name, m in pair]
        for reading, torques in zip(readings[1:], truth.joint_torques[1:]):
            imu, joints = sensor_messages(types, robot, reading)
            joints.effort = torques
            for topic, message in zip(topics, (imu, joints)):
                data = types.serialize_cdr(message, topic.msgtype)
                bag.write(topic, round(reading.time * 1e9), data)
    found = facts(path, "--robot", "quadruped")
    work = np.abs(truth.joint_torques * truth.joint_velocities).sum(axis=1)
    assert found["power"] == pytest.approx(work.mean(), rel=0.05)
    cost = work[250:].mean() / (robot.weight * truth.com_velocity[250:, 0].mean())
    assert found["cost_of_transport"] == pytest.approx(cost, rel=0.1)
    rms = np.sqrt(np.mean(truth.joint_torques**2, axis=0))
    assert [each["rms_torque"] for each in found["joints"].values()] == pytest.approx(rms, rel=0.01)
    text = command("analyze", path, "--robot", "quadruped", "--report", tmp_path / "run.html")
    for page in (text, (tmp_path / "run.html").read_text()):
        assert f"a cost of transport of {found['cost_of_transport']:.2f}" in page
        assert all(name in page for name in robot.joint_names)
        assert "no payload" in page and "standing too" in page


def test_a_csv_files_torques_are_read_in_their_unit_and_only_what_is_known_is_given(tmp_path):
    path = tmp_path / "log.csv"
    plain = csv_facts(path)
    small = csv_facts(path, "{}.Torque [mNm]", factor=1e3, delimiter=";")
    assert small["heat"] == pytest.approx(plain["heat"]) and plain["heat"] > 1
    one_leg = csv_facts(path, joints=slice(3))
    assert one_leg["cost_of_transport"] is None and 0 < one_leg["heat"] < plain["heat"] / 2
    assert one_leg["joints"]["rear_left_knee"]["peak_torque"] is None
    slower, rare = csv_facts(path, every=3), csv_facts(path, every=100)
    assert slower["cost_of_transport"] == pytest.approx(plain["cost_of_transport"], rel=0.2)
    assert not slower["notes"] and rare["cost_of_transport"] is None
    assert all("missing" in each["notes"][0] for each in (one_leg, rare))
    zeros = csv_facts(path, factor=0.0)  # as a driver sends that measures none
    assert [zeros[key] for key in EFFORT] == [None] * 4
    with pytest.raises(InputError, match="unknown unit"):
        csv_facts(path, "{}.effort [A]")


@pytest.mark.parametrize(
    ("name", "speed", "push", "gait"),
    [("biped", 0.57, 9.0, "walk"), ("quadruped", 0.57, 9.0, "trot"), ("biped", 0.0, 9.0, "stand")],
)
def test_a_push_and_its_fall_add_nothing_to_the_walk(name, speed, push, gait):
    robot, readings = robot_called(name), []
    simulator, controller = make_simulator("mujoco", robot), Controller(robot)
    controller.set_velocity(speed, 0.0, 0.0)
    for tick in range(1050):
        if tick == 750:
            simulator.push((0.0, push, 0.0))
        sensors = simulator.sense()
        readings.append(Logged(**vars(sensors), joint_torques=simulator.truth().joint_torques))
        simulator.advance(controller.step(sensors))
    whole, before = summary(analysed(robot, readings)), summary(analysed(robot, readings[:750]))
    assert whole["fell"] and not before["fell"]
    assert whole["gait"] == gait and {each["gait"] for each in whole["stretches"]} <= {gait}
    assert whole["speed"] == pytest.approx(speed, abs=0.04)
    for key in ("speed", "distance", "cost_of_transport", "heat"):
        assert (whole[key] or 0) == pytest.approx(before[key] or 0, rel=0.05, abs=0.02), key
    assert abs(whole["steps"] - before["steps"]) <= len(robot.legs) / 2  # those in the air


def test_the_strides_after_a_push_that_is_survived_do_not_move_a_gaits_means():
    def mean(speeds):
        stretch = Stretch("trot", 0.0)
        for speed in speeds:
            stretch.add(0.0, Stride(0.5, speed, 10 * speed, np.full(4, 0.6)))
        return stretch.mean

    assert mean([0.5, 0.6] * 10 + [2.5, 1.8, 1.2])[:3] == pytest.approx((0.5, 0.55, 5.5))
    assert mean(np.linspace(0, 1, 2 * BLOCK + 50)).speed == pytest.approx(0.5)  # a slow ramp
