"""The reference motion of standing legs on position servos.

A torque is asked of a servo by offsetting its position, which is only as right as its assumed
stiffness and delay. So the offset is not taken from where the joints are, but from where the wanted
accelerations would have brought them: the servo's own stiffness then corrects the error. That
reference leaks toward the measurement, so the legs still give way to a push.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import RobotArrays
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import jitable
from legged_model.numerics.filters import low_pass_share

POSITION_LEAK = 0.8  # time constants, in sqrt(L / g)
VELOCITY_LEAK = 0.15


class Admittance(NamedTuple):
    """Where the references are expected next tick; NaN to start again from the measurement."""

    twist: Array  # of the body, in body axes
    positions: Array


@jitable
def _leak(expected: float, measured: float, seconds: float, time_constant: float) -> float:
    if np.isnan(expected):
        return measured
    return expected + (measured - expected) * low_pass_share(seconds, time_constant)


@jitable
def soften_twist(
    state: Admittance, twist: Array, acceleration: Array, seconds: float, time_scale: float
) -> None:
    """Replace the measured `twist` by the reference, which then gains the `acceleration`."""
    for axis in range(6):
        twist[axis] = _leak(state.twist[axis], twist[axis], seconds, VELOCITY_LEAK * time_scale)
        state.twist[axis] = twist[axis] + acceleration[axis] * seconds


@jitable
def soften_positions(
    state: Admittance, robot: RobotArrays, command: Array, standing: Flags, seconds: float
) -> None:
    """`command` is from `joint_targets`."""
    positions, velocities = command[0], command[1]
    lag = POSITION_LEAK * robot.time_scale
    for leg, joints in enumerate(robot.leg_joints):
        for joint in joints:
            if standing[leg] and joint >= 0:
                positions[joint] = _leak(state.positions[joint], positions[joint], seconds, lag)
    for joint in range(len(positions)):
        state.positions[joint] = positions[joint] + velocities[joint] * seconds
