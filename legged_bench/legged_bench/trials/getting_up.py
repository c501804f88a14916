"""The trial of a robot that is dropped, and asked to get up and walk."""

import math
from typing import NamedTuple

import mujoco
import numpy as np

from legged_balance import Controller
from legged_bench.trials.walking import CROSSING_FROUDE, SPEED_TOLERANCE, speed_at
from legged_model.robot import Robot
from legged_sim import Conditions
from legged_sim.conditions import TICK
from legged_sim.physics.simulator import MujocoSimulator
from legged_sim.simulator import make_simulator

ASKED_AT = 0.5  # s
UNDER_WAY = 0.5  # of the commanded speed, from which it counts as walking
PROOF = 4.0  # s for which it must then stay up; its speed is that of the second half
LONGEST = 180.0  # s
FREED_AFTER = 0.5  # s of motion, in which limbs that lay on each other come apart


class Outcome(NamedTuple):
    """Seconds count from the request."""

    stood_after: float  # infinite if it never did
    walked_after: float  # the same, and if it did not then keep to its speed
    searched_for: float  # before it first moved
    tries: int
    refusal: str  # why it said that it can't get up, if it did
    pinch: float  # the largest force between two of its own parts, over its weight


def get_up(robot: Robot, conditions: Conditions, seed: int) -> Outcome:
    """The search takes the robot's time, as in the `balance` node."""
    simulator = make_simulator("mujoco", robot, conditions=conditions, seed=seed)
    assert isinstance(simulator, MujocoSimulator)
    controller, speed = Controller(robot, start="passive"), speed_at(robot, CROSSING_FROUDE)
    controller.set_velocity(speed, 0.0, 0.0)
    moved = stood = walked = math.inf
    pinch, tries, speeds = 0.0, 0, []
    for tick in range(round(LONGEST / TICK)):
        now, progress = tick * TICK - ASKED_AT, controller.balancer.getting_up
        if tick == round(ASKED_AT / TICK):
            controller.balancer.request("get_up")
        simulator.advance(controller.step(simulator.sense()) if simulator.controller_runs else None)
        if controller.mode == "getting_up":
            tries, moved = progress.tries, min(moved, now if progress.is_moving else math.inf)
            pinch = max(pinch, _pinch(simulator) / robot.weight * (now > moved + FREED_AFTER))
        elif controller.mode == "active":
            truth, stood = simulator.truth(), min(stood, now)
            speeds.append(float(truth.body_rotation[:, 0] @ truth.com_velocity))
            walked = min(walked, now if speeds[-1] > UNDER_WAY * speed else math.inf)
        if controller.mode == "stopped" or now > stood + PROOF:
            break
    is_up = controller.mode == "active" and not simulator.truth().fallen
    walks = is_up and abs(np.mean(speeds[len(speeds) // 2 :]) / speed - 1) <= SPEED_TOLERANCE
    refusal = controller.balancer.stop_cause if stood == math.inf else ""
    return Outcome(
        stood if is_up else math.inf, walked if walks else math.inf, moved, tries, refusal, pinch
    )


def _pinch(simulator: MujocoSimulator) -> float:
    model, data, force, most = simulator.model, simulator.data, np.zeros(6), 0.0
    is_own = model.body_weldid[model.geom_bodyid[data.contact.geom]].all(axis=1)
    for contact in np.flatnonzero(is_own):
        mujoco.mj_contactForce(model, data, contact, force)
        most = max(most, float(force[0]))
    return most
