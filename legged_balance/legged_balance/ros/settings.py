"""The `balance` node's parameters, beside `BalanceSettings`."""

from dataclasses import dataclass
from typing import get_args

from legged_balance.signals import Actuation
from legged_model.parameters import Settings, parameter

GROUND_TRUTH = "ground_truth"  # the estimator that reads the topic of that name
DRIVER_FAULT = "driver/fault"  # a topic: why the robot must not move, or an empty text


@dataclass(frozen=True)
class BalanceOptions(Settings):
    """Read once, at the start."""

    actuation: str = parameter("impedance", "What the joints take.", choices=get_args(Actuation))
    simulated: bool = parameter(False, "Start active, obey sim/reset, and end without lying down.")
    interlock: bool = parameter(False, "End at any sign of a real robot; set beside our simulator.")
    odom_tf: bool = parameter(True, "Publish the transform from odom to the base.")
    controllers: str = parameter(
        "", "A ros2_control YAML file, whose controllers get the commands."
    )
    controller_names: str = parameter("", "Which of that file's, with commas between.")
    max_rate: float = parameter(280.0, "Faster sensors share ticks (Hz).", (20.0, 2000.0))
    servo_feedback: bool = parameter(False, "joint_states has servo angles, trim and all.")
    trajectory_efforts: str = parameter(
        "auto",
        "Torques go in a point's effort, or into its position for a controller before 4.22.",
        choices=("auto", "sent", "folded"),
    )
    estimator: str = parameter("", "ground_truth, or FILE.py:NAME or MODULE:NAME for your own.")
    foothold_rule: str = parameter("", "FILE.py:NAME or MODULE:NAME, for the MPC's footholds.")
    mpc_weights: str = parameter("", "FILE.py:NAME or MODULE:NAME, for the built-in weights.")
    driver: bool = parameter(False, "Refuse stand_up until driver/fault says that all is well.")
