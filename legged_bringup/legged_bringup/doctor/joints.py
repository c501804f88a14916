"""Are these the URDF's joints, in its units?"""

import dataclasses
import difflib
import math
from collections.abc import Iterator, Sequence

import numpy as np

from legged_bringup.doctor.samples import Finding, JointSample
from legged_model.arrays import Array
from legged_model.errors import apart, listed
from legged_model.robot import Robot

PAST_LIMIT = 0.1  # rad; a robot that lies on its hard stops reads a little past them
NO_ANGLE = math.tau + PAST_LIMIT  # rad: a leg's joint does not turn this far


def joint_history(robot: Robot, stream: Sequence[JointSample]) -> Array:
    """(samples, joints): the latest position of each joint, and NaN until it has one."""
    index = {name: i for i, name in enumerate(robot.joint_names)}
    history, latest = np.empty((len(stream), len(index))), np.full(len(index), np.nan)
    for row, sample in zip(history, stream):
        for name, position in zip(sample.names, sample.positions):
            if name in index:
                latest[index[name]] = position
        row[:] = latest
    return history


def in_joint_angles(robot: Robot, stream: Sequence[JointSample]) -> list[JointSample]:
    """From servo angles, which is what ros2_control reports."""

    def converted(sample: JointSample) -> JointSample:
        if not 0 < len(sample.names) == len(sample.positions):
            return sample
        heard = dict(zip(sample.names, sample.positions))
        servos = np.array([heard.get(name, np.nan) for name in robot.joint_names])
        heard |= zip(robot.joint_names, robot.to_joint_angles(servos))
        return dataclasses.replace(sample, positions=np.array([heard[n] for n in sample.names]))

    return list(map(converted, stream))


def check_joints(robot: Robot, stream: Sequence[JointSample]) -> Iterator[Finding]:
    """Check the names, the units and the limits. Positions must be joint angles, not servo ones."""
    if not stream:
        return
    faults = [*_check_names(robot, stream), *_check_values(robot, stream)]
    yield from faults or [Finding("ok", "joints", "the joints are the URDF's, within its limits")]


def _check_names(robot: Robot, stream: Sequence[JointSample]) -> Iterator[Finding]:
    heard = {name for sample in stream for name in sample.names}
    strangers = sorted(heard - set(robot.joint_names))
    if missing := [joint for leg in robot.legs for joint in leg.joints if joint not in heard]:
        fault = f"no state came for the {listed('joint', missing)}"
        alike = difflib.get_close_matches(missing[0], strangers, 1)
        hint = f"; is {alike[0]} meant to be {missing[0]}?" if alike else ""
        yield Finding("error", "joints", f"{fault}: use the URDF's names{hint}")
    if strangers:
        fault = f"the URDF does not drive the {listed('joint', strangers)}"
        yield Finding("warning", "joints", f"{fault}; such states are ignored")


def _check_values(robot: Robot, stream: Sequence[JointSample]) -> Iterator[Finding]:
    if any(len(sample.positions) != len(sample.names) for sample in stream):
        yield Finding("error", "joints", "some joint states lack a position for each name")
    ours = set(robot.joint_names)
    readings = [pair for sample in stream for pair in zip(sample.names, sample.positions)]
    if unsound := sorted({name for name, q in readings if name in ours and not math.isfinite(q)}):
        fault = f"the position of the {listed('joint', unsound)} is not always finite"
        yield Finding("error", "joints", f"{fault}; check the encoders")
    if any(len(s.velocities) != len(s.names) or np.isnan(s.velocities).all() for s in stream):
        yield Finding("warning", "joints", "no velocities come; they will be worked out, with lag")
    q, limits = joint_history(robot, stream)[-1], robot.limits
    q[np.isinf(q)] = np.nan
    if (np.abs(q) > NO_ANGLE).any():
        largest = np.nanmax(np.abs(q))
        unit = "degrees" if largest <= 360 else "encoder counts"
        yield Finding("error", "units", f"an angle is {largest:.0f}, as in {unit}; send radians")
        return
    for i in np.flatnonzero((q < limits.lower - PAST_LIMIT) | (q > limits.upper + PAST_LIMIT)):
        at, low, high = apart(q[i], limits.lower[i], limits.upper[i])
        fault = f"{robot.joint_names[i]} reads {at} rad, outside its limits of {low} to {high}"
        yield Finding("error", "limits", f"{fault}; check its sign and its zero")
