"""`sim:=none`, with the generated YAML, against a process that keeps the controllers' rules."""

import json

import pytest

from legged_bringup.inspection.ros2_control import controllers_text
from legged_model import load_robot
from support.graph import LEGGED
from support.hardware import Hardware

pytestmark = [pytest.mark.ros, pytest.mark.slow]


def generated(folder, robot, kind, per_leg):
    path = folder / "controllers.yaml"
    path.write_text(controllers_text(load_robot(robot), kind, per_leg))
    return path


def test_efforts_go_to_one_trajectory_controller_a_leg(tmp_path):
    with Hardware("quadruped", generated(tmp_path, "quadruped", "effort", True)) as robot:
        robot.launch("nodes:=gait,balance")
        robot.until(lambda: len(robot.states) > 20)
        assert robot.call("emergency_stop").success
        robot.run(0.2)
        assert robot.report["accepted"] == 0 and robot.report["height"] < 0.5
        robot.stand_up()
        robot.until(lambda: robot.run(0.3, 0.3) > 0.2, "it to walk")
        assert robot.run(1.0, 0.3) == pytest.approx(0.3, rel=0.25)
        assert robot.is_up and robot.report["rejections"] == []


def test_positions_go_to_a_forward_controller_on_the_wall_clock(tmp_path):
    """Nothing waits for anything here, so it is a spider with no feedback, which bears stalls."""
    parameters = tmp_path / "patient.yaml"
    parameters.write_text("balance: {ros__parameters: {sensor_timeout: 1.0, plan_timeout: 2.0}}")
    controllers = generated(tmp_path, "spider", "forward", False)
    with Hardware("spider", controllers, patient=False) as robot:
        doctor = robot.start(*LEGGED, "doctor", *robot.arguments, "--json", "--wait", "120")
        doctor.may_end = True
        robot.until(lambda: doctor.has_ended, "the doctor")
        findings = json.loads(doctor.output)
        assert {each["check"] for each in findings if each["level"] == "error"} <= {"rate"}
        assert any("/joint_controller/commands connects" in each["message"] for each in findings)

        graph = robot.launch(
            f"params_file:={parameters}", "nodes:=gait,balance,markers", "stabilizer:=false"
        )
        robot.until(lambda: len(robot.states) > 20)
        assert robot.mode == "passive" and robot.report["accepted"] == 0
        assert "needs a watchdog" in graph.output
        robot.stand_up()
        graph.child("markers_node").kill()
        robot.until(lambda: robot.run(1.0, 0.1) > 0.04, "it to walk")
        assert robot.report["upright"] > 0.9 and robot.report["rejections"] == []
        robot.fault("pause")
        robot.until(lambda: robot.mode == "stopped" and robot.says("stale"), "a stop")
