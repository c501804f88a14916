"""Puts the controller's condition into words and numbers."""

import math

import numpy as np

from legged_balance.modes.faults import Health
from legged_balance.modes.plan_keeper import PlanKeeper
from legged_balance.modes.supervisor import Supervisor
from legged_balance.sensing.validator import Reading, SensorValidator
from legged_balance.state import BalanceState, Diagnostic
from legged_model.arrays import Flags
from legged_model.robot import Robot

NOTICE = 2.0  # s for which a passing fault stays on show


def of_supervisor(
    supervisor: Supervisor | None, health: Health, state: BalanceState, rising: str
) -> Diagnostic:
    """The mode, and the margins. A robot that is only watched has no supervisor.

    `rising` is what one that gets up is doing.
    """
    names = ("static_margin", "zmp_margin", "capture_margin")
    values = {f"{name} (m)": getattr(state, name) for name in names}
    if supervisor and supervisor.mode == "stopped":
        return Diagnostic("supervisor", "error", f"stopped: {supervisor.cause}", values)
    if supervisor and supervisor.mode == "getting_up":
        return Diagnostic("supervisor", "warning", f"getting up, {rising}", values)
    if health.lifted:
        message = "lifted: not stepping until the feet are loaded"
        return Diagnostic("supervisor", "warning", message, values)
    return Diagnostic("supervisor", "ok", supervisor.mode if supervisor else "watching", values)


def of_sensors(
    robot: Robot, validator: SensorValidator, reading: Reading, distrusted: Flags, mode: str
) -> Diagnostic:
    """The worst that is wrong with them, the rate and their ages. `distrusted` are foot sensors."""
    values = {"rate (Hz)": 1 / reading.tick, "specific force (m/s²)": validator.gravity}
    values |= {f"age of {k} (s)": age for k, age in validator.silence.items() if age < math.inf}
    if reading.stale:
        return Diagnostic("sensors", "error", f"stale: {reading.stale}", values)
    dropped = [name for name, time in validator.dropped_at.items() if reading.time - time < NOTICE]
    heard = {"joint feedback": reading.has_joints, "IMU": reading.has_imu}
    problem = ""
    if dropped:
        problem = f"dropped {', '.join(dropped)}: not finite, out of range or of the wrong length"
    elif reading.imu_fault and (mode == "passive" or not reading.has_imu):
        problem = reading.imu_fault
    elif missing := " and no ".join(name for name, has in heard.items() if not has):
        problem = f"no {missing}" + ": running open loop" * (mode != "watching")
    elif distrusted.any():
        legs = (robot.legs[leg].name for leg in np.flatnonzero(distrusted))
        problem = f"ignoring the foot sensor of {', '.join(legs)}"
    if problem:
        return Diagnostic("sensors", "warning", problem, values)
    return Diagnostic("sensors", "ok", f"sound, at {1 / reading.tick:.0f} Hz", values)


def of_plan(plans: PlanKeeper, now: float) -> Diagnostic:
    """Whose plan is followed, and the age of `gait`'s last."""
    if plans.offered is None:
        return Diagnostic("plan", "warning", "no plan has come from gait, so it can only stand")
    values = {"age (s)": now - plans.offered.time}
    if plans.lost:
        return Diagnostic("plan", "error", "the plan is lost; coming to a stand", values)
    if plans.planner == "own":
        return Diagnostic("plan", "warning", "standing until a plan from gait fits", values)
    return Diagnostic("plan", "ok", f"following the plan: {plans.offered.gait}", values)


def of_solver(since_failure: float, runs: bool) -> Diagnostic:
    """`since_failure` is in seconds."""
    if since_failure < NOTICE:
        return Diagnostic("solver", "warning", "the MPC failed; the feet shared the weight evenly")
    return Diagnostic("solver", "ok", "solving" if runs else "not in use")


def of_latency(delay: float, measured: bool) -> Diagnostic:
    """`delay` is in seconds."""
    if not measured:
        return Diagnostic("latency", "ok", "not measured: that takes torques and a swinging leg")
    message = f"commands act {1e3 * delay:.0f} ms after their sensors"
    return Diagnostic("latency", "ok", message, {"delay (s)": delay})
