"""The `gait` node's parameters, beside `GaitSettings`."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter

# Until its owner says otherwise, a real robot walks gently, and its feet cling to no wall.
FOR_A_REAL_ROBOT = {"max_froude": 0.05, "climb": False}


@dataclass(frozen=True)
class DrivingSettings(Settings):
    """May change while the robot walks."""

    gait: str = parameter("auto", "The gait; `auto` stands still, or chooses by speed.")
    cmd_vel_timeout: float = parameter(0.5, "Silence on cmd_vel that means stop (s).", (0.02, 3600))


@dataclass(frozen=True)
class GaitOptions(Settings):
    """Read once, at the start."""

    gaits_file: str = parameter("", "A YAML file of more gaits.")
    cmd_vel_stamped: bool = parameter(False, "cmd_vel is TwistStamped, until others publish Twist.")
    simulated: bool = parameter(False, "Lift a real robot's limits, and end at once when asked.")
    interlock: bool = parameter(False, "End at any sign of a real robot; set beside our simulator.")
    goals: bool = parameter(True, "Walk to goal_pose; false leaves goals to another navigator.")
    servos: bool = parameter(False, "The joints take positions alone, so the top speed is lower.")
    elevation_layer: str = parameter(
        "elevation", "The layer of elevation_map that has the heights."
    )
