"""`legged calibrate`, answered by an owner who only looks at the emulated robot."""

import re
import time
from dataclasses import replace

import numpy as np
import pinocchio as pin
import pytest
import typer
import yaml

from legged_bringup.calibration.draft import Draft
from legged_bringup.calibration.imu import mounting
from legged_bringup.calibration.joints import changed_trims
from legged_bringup.calibration.words import calibration_pose
from legged_bringup.commands.calibrate import calibrate
from legged_model import InputError, load_robot
from legged_model.kinematics.forward import posed
from support.servo_stand import servo_stand

VIEWPOINTS = {
    "in front": (1, 0, 0),
    "its left": (0, 1, 0),
    "its right": (0, -1, 0),
    "above": (0, 0, 1),
}
COMMENT = "# My own note."


class Owner:
    """It knows the true wiring only as a person does: by what it sees the robot do."""

    def __init__(self, stand, capsys):
        self.stand, self.capsys, self.robot = stand, capsys, stand.robot
        self.pose, self.asked, self.gives_up_at = calibration_pose(stand.robot), 0, None
        self.jogged, self.before, self.slips = None, None, []

    def __call__(self, question):
        said, robot, body = (
            " ".join(self.capsys.readouterr().out.split()),
            self.robot,
            self.stand.body,
        )
        self.asked += 1
        if self.asked == self.gives_up_at:
            raise EOFError
        with self.stand.paused():
            powered = np.flatnonzero(np.isfinite(body.targets))
            if "Which joint" in question:
                assert len(powered) <= 1
                if len(powered) and self.slips:
                    return self.slips.pop()
                return (
                    re.search(rf"(\d+) {robot.joint_names[powered[0]]}:", said)[1]
                    if len(powered)
                    else "n"
                )
            if "anticlockwise" in question:
                return self.turned(powered[0], VIEWPOINTS[re.search("Seen from (.*?),", said)[1]])
            if "Degrees" in question:
                named = re.search(r"Turn (\w+)", said)
                self.jogged = robot.joint_names.index(named[1]) if named else self.jogged
                error = np.degrees(robot.to_servo_angles(self.pose) - body.angles)[self.jogged]
                return f"{np.clip(error, -45, 45):.1f}" if abs(error) > 0.5 else ""
            if "will turn by" in said:
                self.before = body.angles.copy() * (self.stand.kind != "pca9685")
            elif "By hand" in said:
                body.angles = robot.to_servo_angles(self.pose)
            elif "level" in said or "Lift its front" in said:
                tilt = pin.rpy.rpyToMatrix(0.06, -0.6, 0) if "Lift" in said else np.eye(3)
                body.imu[3:] = robot.T_body_imu.rotation.T @ tilt.T @ (0, 0, 9.81)
        return robot.wiring.imu.chip if "Which IMU" in question else ""

    def turned(self, joint, viewpoint):
        moved = self.pose.copy()
        moved[joint] += (
            self.robot.servo_direction[joint] * (self.stand.body.angles - self.before)[joint]
        )
        assert 0.1 < abs(moved[joint] - self.pose[joint]) < 0.2
        old, new = (
            posed(self.robot, q).oMi[int(joint) + 2].rotation.copy() for q in (self.pose, moved)
        )
        return "a" if pin.log3(new @ old.T) @ viewpoint > 0 else "c"


@pytest.fixture
def owner(kind, tmp_path, monkeypatch, capsys):
    """With a settings file that knows only where the ports are."""
    with servo_stand(kind, tmp_path) as stand:
        known = yaml.safe_load(stand.settings.read_text())
        known["joints"], known["imu"] = {"*": known["joints"]["*"]}, {"port": known["imu"]["port"]}
        stand.settings.write_text(f"{COMMENT}\n{yaml.safe_dump(known)}")
        owner = Owner(stand, capsys)
        monkeypatch.setattr("builtins.input", owner)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.setattr(time, "sleep", lambda _: None)
        yield owner


@pytest.mark.parametrize(
    "kind",
    ["feetech", *(pytest.param(k, marks=pytest.mark.slow) for k in ("pca9685", "dynamixel"))],
)
def test_it_finds_the_true_wiring_in_spite_of_a_slip_and_an_interruption(owner):
    stand, truth, owner.slips = owner.stand, owner.robot, ["7"]
    path, old = stand.settings, stand.settings.read_text()
    owner.gives_up_at = 10 if stand.kind == "pca9685" else 9  # while a servo is turned
    with pytest.raises(typer.Exit) as ended:
        calibrate(str(path), stand.kind)
    assert ended.value.exit_code == 130 and stand.powered == 0 and path.read_text() == old

    calibrate(str(path), stand.kind)
    found = load_robot(path)
    assert stand.powered == 0 and (stand.kind == "pca9685" or stand.body.largest_jump < 0.02)
    assert found.wiring.ids == truth.wiring.ids
    assert {n: s.channel for n, s in found.wiring.pwm.items()} == {
        n: s.channel for n, s in truth.wiring.pwm.items()
    }
    assert (found.servo_direction == truth.servo_direction).all()
    assert found.servo_trim == pytest.approx(truth.servo_trim, abs=0.015)
    turns = [pin.rpy.rpyToMatrix(*each.wiring.imu.rpy) for each in (found, truth)]
    assert np.linalg.norm(pin.log3(turns[0].T @ turns[1])) < 0.1  # its 5° are taken for none
    assert turns[0][2] == pytest.approx(turns[1][2], abs=0.003)  # which way is up
    assert found.wiring.imu.gyro_bias == pytest.approx(truth.wiring.imu.gyro_bias, abs=0.001)
    assert bool(found.wiring.rest) == (stand.kind == "pca9685")
    assert (
        path.read_text().startswith(COMMENT)
        and path.with_name("robot.old1.yaml").read_text() == old
    )
    assert path.with_name("robot.pose.png").exists() and not list(path.parent.glob("*unfinished*"))


@pytest.mark.parametrize("kind", ["feetech"])
def test_two_servos_with_one_id_end_it_before_anything_moves(owner):
    line = owner.stand.devices.line
    for servo in line.servos.values():  # as they are sold
        servo.registers[line.id_at] = 1
    with pytest.raises(InputError, match="two servos may share that id"):
        calibrate(str(owner.stand.settings), "feetech")
    assert owner.stand.body.driven_at == -np.inf


@pytest.mark.parametrize("kind", ["feetech"])
def test_a_missing_servo_ends_it_before_anything_moves(owner):
    owner.stand.fault("servo silent")
    with pytest.raises(InputError, match="12 joints, and only 11 servos"):
        calibrate(str(owner.stand.settings), "feetech")
    assert owner.stand.body.driven_at == -np.inf


def test_a_trim_that_has_changed_much_is_pointed_out():
    robot = load_robot("quadruped")
    old, new = (replace(robot, servo_trim=np.linspace(0.05, last, 12)) for last in (0.05, 0.23))
    (warning,) = changed_trims(old, new)
    assert f"{robot.joint_names[-1]} has changed by 10°" in warning
    assert not list(changed_trims(robot, new))  # it had no trims


def test_a_board_that_is_mounted_squarely_is_found_so_however_crookedly_it_is_tilted():
    R_body_chip = pin.rpy.rpyToMatrix(np.pi, 0, np.pi / 2)
    level, tilted = (R_body_chip.T @ each for each in ((0, 0, 9.8), (6.0, 0.7, 7.7)))
    assert mounting(level, tilted) == pytest.approx(R_body_chip)


def test_a_draft_changes_one_joint_though_yaml_shares_its_keys_with_another(tmp_path):
    first, second, third = load_robot("quadruped").joint_names[:3]
    draft = Draft(tmp_path / "robot.yaml")
    draft.load(
        f"version: 1\ndescription: quadruped\njoints:\n  {first}: &same {{kp: 9, trim: 0.5}}\n"
        f"  {second}: *same\n  {third}: {{<<: *same, kd: 1}}\nbus:\n"
    )
    draft.state("joints", first, trim=0.25)
    draft.forget([third], "trim")
    draft.state("bus", port="/dev/ttyS0")
    robot = draft.robot()
    assert robot.servo_trim[:3].tolist() == [0.25, 0.5, 0] and robot.kp[:3].tolist() == [9] * 3
    assert robot.wiring.bus.port == "/dev/ttyS0"
