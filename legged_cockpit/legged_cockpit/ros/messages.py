"""What the cockpit takes from the messages of a live robot and of a recording alike."""

from typing import Any

import numpy as np

from legged_balance.ros.state_message import state_of
from legged_balance.state import BalanceState
from legged_cockpit.panels.effort import EffortMeter
from legged_cockpit.panels.history import Intent
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_ros.conversions import seconds_of

LARGEST = 1e12  # no stamp or coordinate is larger


def checked_state(message: Any, robot: Robot) -> BalanceState:
    """Raises `InputError` for a BalanceState of another robot, or with an unsound number."""
    state = state_of(message)
    sizes = (len(state.feet), len(state.contacts), len(state.joint_positions))
    if sizes != (len(robot.legs), len(robot.legs), len(robot.joint_names)):
        raise InputError(f"it is not of {robot.name}: give robot:= the same robot")
    numbers = [np.ravel(each) for each in vars(state).values() if not isinstance(each, str)]
    if not np.all(np.abs(np.concatenate(numbers)) < LARGEST):
        raise InputError("it has a number that is not finite")
    return state


def intent_of(plan: Any) -> Intent:
    """Of a GaitPlan."""
    speed = float(np.nan_to_num(np.hypot(*plan.velocity[:2])))
    return Intent(plan.gait, plan.grade, plan.status, round(min(speed, LARGEST), 3))


def measure_joints(meter: EffortMeter, message: Any, received: float) -> None:
    """Give a JointState to the meter. Some drivers stamp none, and then `received` is its time."""
    time = seconds_of(message.header.stamp) or received
    meter.add_joints(time, message.name, np.asarray(message.effort), np.asarray(message.velocity))
