"""Puts a log through the estimator of the `balance` node."""

import dataclasses
import math
from collections.abc import Callable

from legged_balance.balancer import Balancer
from legged_logs.analysis.findings import Findings
from legged_logs.reading.log import Log, Remark, Restart
from legged_logs.reading.plausibility import SLOWEST_TICK, Plausibility
from legged_model.errors import InputError

SILENCE = 2 * SLOWEST_TICK  # s
FINEST = 0.03  # sqrt(L / g) between the states that are searched: each costs half a tick


def analyze_log(log: Log, on_tick: Callable[[Balancer], None] | None = None) -> Findings:
    """`on_tick` may ask for the state of each tick, which has the log's own stamp."""
    robot = log.robot
    balancer, findings = Balancer(robot, "none"), Findings(robot)
    plausibility = Plausibility(robot, str(log.path))
    stamp, origin, due = math.nan, 0.0, 0.0
    heard: dict[str, float] = {}
    for entry in log.entries():
        if isinstance(entry, Remark):
            findings.remark(f"the robot reported “{entry.text}”")
            continue
        if isinstance(entry, Restart) or entry.time < stamp:
            balancer, heard = Balancer(robot, "none"), {}
            findings.restart()
        if isinstance(entry, Restart):
            continue
        if math.isnan(stamp):
            findings.start = origin = entry.time
        elif entry.time < stamp:
            origin = entry.time - findings.duration
        stamp = entry.time
        given = {"IMU": entry.angular_velocity, "joint": entry.joint_positions}
        for sensor in (name for name, value in given.items() if value is not None):
            if (silence := stamp - heard.get(sensor, stamp)) > SILENCE:
                findings.remark(f"the log has no {sensor} reading for {silence:.2f} s")
            heard[sensor] = stamp
        plausibility.add(entry)
        balancer.step(entry)
        if balancer.open_loop:
            continue
        findings.counts["readings"] += 1
        if stamp - origin >= due:
            findings.add(dataclasses.replace(balancer.state, time=stamp - origin))
            due = findings.duration + FINEST * robot.time_scale
        if on_tick:
            on_tick(balancer)
    plausibility.finish()
    if findings.counts["readings"] < 2:
        raise InputError(
            f"{log.path} has no two readings with both the IMU and every joint of the legs; "
            "check that it is not empty, and that its stamps advance"
        )
    if stamp - origin > findings.duration and not balancer.open_loop:
        findings.add(dataclasses.replace(balancer.state, time=stamp - origin))
    findings.finish()
    findings.notes = log.notes
    return findings
