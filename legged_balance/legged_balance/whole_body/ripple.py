"""Softens a joint while it is led fast, so that it does not shake the IMU.

Its position is held for a tick and then jumps, so its torque is a sawtooth of kp |dq| dt. That is
in step with the IMU's samples, which take it for a steady acceleration, and so for a tilt. An arm
can do with less stiffness: its torque is fed forward, and its damping tracks the speed.
"""

import dataclasses

import numpy as np

from legged_balance.signals import JointCommand
from legged_model.arrays import Flags
from legged_model.robot import Robot

MOST_RIPPLE = 0.002  # m g L


def with_less_ripple(robot: Robot, command: JointCommand, led: Flags, tick: float) -> JointCommand:
    """A joint at rest keeps its stiffness. `tick` is in seconds."""
    ripple = command.kp * np.abs(command.velocities) * tick * led
    most = MOST_RIPPLE * robot.weight * robot.leg_length
    return dataclasses.replace(command, kp=command.kp / np.hypot(1.0, ripple / most))
