"""`legged calibrate`: a dialogue that ends in a settings file for a robot of servos."""

import math
import shlex
import signal
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from legged_balance.modes.descent import resting_pose
from legged_bringup.calibration.dialogue import ask, ask_number, choose, say, wait
from legged_bringup.calibration.draft import Draft
from legged_bringup.calibration.imu import calibrate_imu
from legged_bringup.calibration.joints import changed_trims, find_trims, identify, out_of_reach
from legged_bringup.calibration.servos import PwmServos, SerialServos, Servos
from legged_bringup.calibration.words import calibration_pose
from legged_bringup.inspection.stance_plot import pose_figure
from legged_drivers.kinds import require_sdk
from legged_drivers.settings import POSITION_SERVOS
from legged_model import InputError, Robot
from legged_model.arrays import Array
from legged_model.errors import check_known
from legged_model.files.writing import output_file
from legged_model.loading import build_robot, gather_overrides
from legged_model.settings.saving import settings_text
from legged_model.wiring import I2C_PORT

STEPS = ("trims", "imu")  # that can be repeated alone
INTERRUPTED = 130  # the exit status
WARNING = (
    "Put the robot on a stand, with its legs free, and switch the servos on. They will all go "
    "limp, and then move one at a time. Keep a hand near the switch. Ctrl-C stops at any point."
)


def calibrate(
    robot: Annotated[
        str, typer.Argument(help="A settings file, or a description to write one for.")
    ],
    driver: Annotated[str, Option(help=f"One of {', '.join(POSITION_SERVOS)}.")] = "",
    port: Annotated[str, Option(help="Such as /dev/ttyUSB0 or /dev/i2c-1.")] = "",
    only: Annotated[str, Option(help="Repeat one step: trims or imu.")] = "",
) -> None:
    """Find a real robot's servos, their trims and its IMU, in a dialogue.

    It writes the settings file when all is done, and keeps the old one.
    """
    if driver == "unitree":
        raise InputError(
            "Unitree's robots need no calibration: legged up sim:=none driver:=unitree"
        )
    check_known("driver", driver or POSITION_SERVOS[0], POSITION_SERVOS)
    check_known("step", only or STEPS[0], STEPS)
    overrides = gather_overrides(robot, {}, None, None)
    model = build_robot(overrides)
    draft = Draft(
        overrides.settings_file or Path(Path(robot).name.partition(".")[0] + ".yaml"), only
    )
    if not overrides.settings_file and draft.path.exists():
        raise InputError(f"{draft.path} exists; give that as the robot, or move it away")
    for number in (signal.SIGTERM, signal.SIGHUP):  # a lost ssh session must release the servos too
        signal.signal(number, signal.default_int_handler)
    try:
        question = "Go on with the calibration that was interrupted? y or n:"
        if draft.can_resume and choose(question, ("y", "n"), "y") == "y":
            draft.load(draft.unfinished)
        else:
            draft.load(overrides.settings_file or settings_text(model, overrides, Path.cwd()))
            stale = {"": ("id", "channel", "trim"), "trims": ("trim",)}.get(only, ())
            draft.forget(model.joint_names, *stale)
        if only != "imu":
            driver = driver or choose(f"Which bus: {', '.join(POSITION_SERVOS)}?", POSITION_SERVOS)
            _calibrate_servos(draft, driver, port, only)
        if only != "trims":
            calibrate_imu(draft.robot(), draft)
    except KeyboardInterrupt:
        say(f"Stopped, and {draft.path} is as it was. To go on, run the same command again.")
        raise typer.Exit(INTERRUPTED) from None
    for warning in changed_trims(model, draft.robot()):
        say(warning)
    kept = draft.finish()
    say(f"Wrote {draft.path}." + (f" The old one is kept as {kept}." if kept else ""))
    words = ["legged", "up", "sim:=none", f"robot:={draft.path}", "actuation:=none"]
    say("Next, move each joint and tilt the trunk, and see that the picture does the same.")
    print(f"  {shlex.join(words)}", f"driver:={driver}" if driver else "# and your driver:=")


def _calibrate_servos(draft: Draft, driver: str, port: str, only: str) -> None:
    require_sdk(driver)
    robot = draft.robot()
    servos = _connect(draft, robot, driver, port, only)
    try:
        _draw(draft, robot, calibration_pose(robot), "pose", "the pose for the trims")
        if not only:
            identify(robot, servos, draft)
        find_trims(robot, servos, draft)
    finally:
        servos.release()
        servos.close()
    robot = draft.robot()
    for warning in out_of_reach(robot, servos):
        say(warning)
    if driver == "pca9685":
        rest = resting_pose(robot)
        draft.state(
            "rest", **{n: round(q, 3) + 0.0 for n, q in zip(robot.joint_names, rest.tolist())}
        )
        _draw(draft, robot, rest, "rest", "the pose to lay it in before each start")


def _connect(draft: Draft, robot: Robot, driver: str, port: str, only: str) -> Servos:
    bus, is_pwm = robot.wiring.bus, driver == "pca9685"
    plugged = sorted(map(str, Path("/dev/serial/by-id").glob("*")))
    usual = I2C_PORT if is_pwm else [*plugged, "/dev/ttyUSB0"][0]
    port = port or bus.port or ask("Which port?", usual)
    if not is_pwm:
        wait(WARNING)
        servos = SerialServos(driver, port, bus.baud)
        draft.state("bus", port=port, baud=servos.chain.port.baud)
        return servos
    draft.state("bus", port=port)
    if "port" not in draft.section("imu"):
        draft.state("imu", port=None if port == I2C_PORT else port)
    if not only and "travel" not in draft.section("joints", "*"):
        question = "How many degrees do the servos turn from a pulse of 500 µs to one of 2500?"
        draft.state(
            "joints", "*", travel=round(math.radians(ask_number(question, 30, 360, "180") or 0), 4)
        )
    wait(f"{WARNING} A PWM servo jumps to its middle at full speed, so leave each joint room.")
    joints = {"*": draft.section("joints", "*")}
    return PwmServos(draft.robot(), joints)


def _draw(draft: Draft, robot: Robot, pose: Array, name: str, what: str) -> None:
    path = draft.path.with_name(f"{draft.path.stem}.{name}.png")
    with output_file(path) as file:
        pose_figure(robot, pose, f"{robot.name}: {what}").savefig(file)
    say(f"Open {path}. It shows {what}.")
