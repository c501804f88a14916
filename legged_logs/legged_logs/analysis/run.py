"""Puts a log through the estimator of the `balance` node."""

import dataclasses
import math
from collections.abc import Callable, Iterator

from legged_balance.balancer import Balancer
from legged_logs.analysis.findings import Findings
from legged_logs.analysis.gaps import Gap, GapFinder
from legged_logs.reading.log import Entry, Log, Logged, Remark, Restart
from legged_logs.reading.plausibility import Plausibility
from legged_model.errors import InputError

FINEST = 0.03  # sqrt(L / g) between the states that are searched: each costs half a tick


def analyze_log(log: Log, on_tick: Callable[[Balancer], None] | None = None) -> Findings:
    """`on_tick` may ask for the state of each tick, which has the log's own stamp."""
    robot, findings = log.robot, Findings(log.robot)
    balancer, due = None, 0.0
    for time, entry in _timeline(log, findings):
        if isinstance(entry, Remark):
            findings.remark(time, f"the robot reported “{entry.text}”")
        elif isinstance(entry, Restart):
            balancer = None
            findings.restart(time)
        elif isinstance(entry, Gap):
            balancer = None
            findings.skip(entry)
        else:
            balancer = balancer or Balancer(robot, "none")
            balancer.step(entry)
            if balancer.open_loop:
                continue
            findings.counts["readings"] += 1
            if isinstance(entry, Logged) and entry.joint_torques is not None:
                joints = balancer.reading
                findings.add_torques(
                    time, joints.elapsed, entry.joint_torques, joints.joint_velocities.copy()
                )
            if time >= due:
                findings.add(dataclasses.replace(balancer.state, time=time))
                due = time + FINEST * robot.time_scale
            if on_tick:
                on_tick(balancer)
    if findings.counts["readings"] < 2:
        cause = next(iter(findings.gaps), "check that it is not empty, and that its stamps advance")
        raise InputError(
            f"{log.path} has no two readings with both the IMU and every joint of the legs; {cause}"
        )
    if balancer and not balancer.open_loop:
        findings.end(dataclasses.replace(balancer.state, time=findings.duration))
    findings.finish()
    findings.notes = log.notes
    return findings


def _timeline(log: Log, findings: Findings) -> Iterator[tuple[float, Entry | Gap]]:
    """On a clock that starts at zero and never goes back, and with no reading from a gap."""
    plausibility, gaps = Plausibility(log.robot, str(log.path)), GapFinder(log.robot, 0.0)
    stamp, origin, time = math.nan, 0.0, 0.0
    for entry in log.entries():
        if isinstance(entry, Remark):
            yield time, entry
            continue
        if isinstance(entry, Restart) or entry.time < stamp:
            yield from gaps.finish(time)
            yield time, Restart()
            gaps = GapFinder(log.robot, time)
        if isinstance(entry, Restart):
            continue
        if math.isnan(stamp):
            findings.start = origin = entry.time
        elif entry.time < stamp:
            origin = entry.time - time
        stamp = entry.time
        findings.duration = time = stamp - origin
        plausibility.add(entry)
        yield from gaps.add(time, entry)
    plausibility.finish()
    yield from gaps.finish(time)
