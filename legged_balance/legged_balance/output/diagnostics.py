"""Puts the controller's condition into words."""

import numpy as np

from legged_balance.estimation.estimator import Estimator
from legged_balance.modes.driver import Driver
from legged_balance.sensing.validator import Intake
from legged_balance.settings import BalanceSettings
from legged_balance.state import Diagnostic, Mode, Strategy
from legged_model.arrays import Flags
from legged_model.robot import Robot

NOTICE = 2.0  # s for which a passing fault stays on show


def strategy(fallen: bool, contacts: Flags, mode: Mode, stepping: bool) -> Strategy:
    if fallen:
        return "fallen"
    if mode != "active":
        return "none"
    if not contacts.any():
        return "flight"
    return "stepping" if stepping or not contacts.all() else "ankle"


def diagnose(
    robot: Robot,
    settings: BalanceSettings,
    now: float,
    intake: Intake,
    estimator: Estimator,
    driver: Driver | None,
    plan_lost: bool,
) -> tuple[Diagnostic, ...]:
    """`driver` is None for a robot that is only watched."""
    sensors = _sensors(robot, settings, now, intake, estimator, driver is not None)
    if driver is None:
        return (Diagnostic("supervisor", "ok", "watching"), sensors)
    plan = Diagnostic("plan", "ok", "following the plan")
    if plan_lost:
        plan = Diagnostic("plan", "error", "the plan is lost; coming to a stand")
    solver = Diagnostic("solver", "ok", "solving")
    if 0 <= now - driver.stabilizer.failed_at < NOTICE:
        solver = Diagnostic(
            "solver", "warning", "the MPC failed; the feet shared the weight evenly"
        )
    delay = 1e3 * estimator.observer.late_ticks * intake.tick
    latency = Diagnostic("latency", "ok", f"commands act {delay:.0f} ms after their sensors")
    return (_supervisor(driver), sensors, plan, solver, latency)


def _supervisor(driver: Driver) -> Diagnostic:
    supervisor = driver.supervisor
    if supervisor.mode == "stopped":
        return Diagnostic("supervisor", "error", f"stopped: {supervisor.cause}")
    if driver.watch.lifted:
        return Diagnostic("supervisor", "warning", "lifted: not stepping until the feet are loaded")
    return Diagnostic("supervisor", "ok", supervisor.mode)


def _sensors(
    robot: Robot,
    settings: BalanceSettings,
    now: float,
    intake: Intake,
    estimator: Estimator,
    driving: bool,
) -> Diagnostic:
    if field := intake.stale(settings.sensor_timeout):
        return Diagnostic(
            "sensors", "error", f"stale: no {field} for {intake.silence[field]:.2f} s"
        )
    if dropped := [name for name, time in intake.dropped.items() if 0 <= now - time < NOTICE]:
        message = f"dropped {', '.join(dropped)}: not finite, out of range or of the wrong length"
        return Diagnostic("sensors", "warning", message)
    heard = {"joint feedback": intake.has_joints, "IMU": intake.has_imu}
    if missing := " and no ".join(name for name, has in heard.items() if not has):
        return Diagnostic("sensors", "warning", f"no {missing}" + ": running open loop" * driving)
    if liars := [robot.legs[leg].name for leg in np.flatnonzero(estimator.contacts.liars)]:
        return Diagnostic("sensors", "warning", f"ignoring the foot sensor of {', '.join(liars)}")
    return Diagnostic("sensors", "ok", "sound")
