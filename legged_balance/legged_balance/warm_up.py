"""Runs the controller once, so that no kernel is first compiled or loaded while a robot walks."""

import ctypes
import gc

import numpy as np

from legged_balance.controller import Controller
from legged_balance.signals import Actuation, Sensors
from legged_model.arrays import GRAVITY
from legged_model.robot import Robot

TICK = 0.02  # s: coarse, because only the code that runs matters
DURATION = 6.0  # in sqrt(L / g): past the first lift of a foot


def warm_up(robot: Robot, actuation: Actuation) -> None:
    controller = Controller(robot, actuation)
    controller.set_velocity(0.2 * robot.speed_scale, 0.0, 0.0)
    at_rest = GRAVITY * robot.T_body_imu.rotation[2]
    for time in np.arange(0.0, DURATION * robot.time_scale, TICK).tolist():
        controller.step(Sensors(time, robot.stance, 0 * robot.stance, np.zeros(3), at_rest))
        controller.balance.feedback()
    _release_memory()


def _release_memory() -> None:
    """Loading kernels frees tens of megabytes, which glibc keeps unless it is asked."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
