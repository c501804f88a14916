"""Runs each path of a `Balancer`, so that no kernel compiles or loads while a robot moves."""

import dataclasses
import functools

import numpy as np

from legged_balance.balancer import Balancer
from legged_balance.modes.getting_up import rehearsal_of
from legged_balance.righting.search import Search
from legged_balance.settings import BalanceSettings
from legged_balance.signals import Actuation, Sensors
from legged_gait.generator import GaitGenerator
from legged_model.arrays import GRAVITY
from legged_model.robot import Robot

TICK = 0.02  # s: coarse, because only the code that runs matters
DURATION = 6.0  # in sqrt(L / g): past the first lift of a foot


@functools.lru_cache(maxsize=8)
def warm_up(robot: Robot, actuation: Actuation) -> None:
    """The robot is imagined: it stands still in its stance, whatever it is told."""
    balancer, generator = Balancer(robot, actuation), GaitGenerator(robot)
    generator.set_velocity(0.2 * robot.speed_scale, 0.0, 0.0)
    at_rest = GRAVITY * robot.T_body_imu.rotation[2]
    still = Sensors(0.0, robot.stance, None, np.zeros(3), at_rest, np.ones(len(robot.legs)))
    ticks = max(round(DURATION * robot.time_scale / TICK), 50)
    if actuation != "none":
        Search(rehearsal_of(robot), robot.stance, -np.eye(3)[2], robot.is_external, 0).advance(1)
    for tick in range(ticks):
        if tick == ticks - 3:
            balancer.settings = BalanceSettings(stabilizer=False)
        elif tick >= ticks - 2:
            balancer.request("emergency_stop" if tick == ticks - 2 else "reset")
            balancer.request("stand_up")
        balancer.step(dataclasses.replace(still, time=tick * TICK))
        balancer.set_plan(generator.update(tick * TICK, balancer.state.feedback()))
