"""Refuses settings that are absurd for a robot's size, as those in the wrong unit are.

The ranges are wide: they let through whatever a real robot might have.
"""

import math

from legged_model.description.tree import Description
from legged_model.errors import InputError, apart
from legged_model.robot import Robot
from legged_model.settings.overrides import Overrides

TURN = 13.0  # rad: two whole turns, rounded up
FASTEST_MOTOR = 100.0  # rad/s that a joint may have, however large the robot

_LIMITS = ("lower", "upper")
Ranges = dict[str, tuple[float, float, str]]  # by key: the least, the most and the unit


def check_geometry(overrides: Overrides, description: Description) -> None:
    """Of the keys that legs are found and posed by, so the size is that of the whole tree."""
    size = max(description.distances().values()) or math.inf
    # The last link of a leg may end in no frame, and so count for nothing.
    height = (0.0, 4 * size, "m")
    lengths = {"height": height, "foot_depth": height, "foot_radius": (0.0, size / 2, "m")}
    _check(overrides, vars(overrides), lengths)
    for joint in description.joints:
        if joint.bounds:
            most, unit = (2 * size, "m") if joint.kind == "prismatic" else (TURN, "rad")
            most = max(most, 1.01 * max(map(abs, joint.bounds)))
            _check_joint(overrides, joint.name, dict.fromkeys(_LIMITS, (-most, most, unit)))


def check_dynamics(overrides: Overrides, description: Description, robot: Robot) -> None:
    """Of the other keys, by the reach of the legs, the weight, and sqrt(L / g)."""
    reach, time = max(leg.reach for leg in robot.legs), robot.time_scale
    torque, speed = robot.weight * reach, (0.0, 10 * robot.speed_scale, "m/s")
    gait = {
        "step_height": (0.001 * reach, 0.75 * reach, "m"),
        "stance_duration": (0.1 * time, 50 * time, "s"),
        "max_forward_speed": speed,
        "max_sideways_speed": speed,
        "max_turn_rate": (0.0, 4 / time, "rad/s"),
        "com_offset": (-reach / 2, reach / 2, "m"),
    }
    _check(overrides, vars(robot.preferences), gait)
    for size in overrides.sole or ():
        _check(overrides, {"sole": size}, {"sole": (0.01 * reach, 2 * reach, "m")})
    motors = {
        "effort": (0.001 * torque, 100 * torque, "N m"),
        "velocity": (0.05 / time, max(20 / time, FASTEST_MOTOR), "rad/s"),
        "kp": (0.001 * torque, 1000 * torque, "N m/rad"),
        "kd": (0.0, 100 * torque * time, "N m s/rad"),
        "max_kp": (0.001 * torque, math.inf, "N m/rad"),
        "max_kd": (0.0001 * torque * time, math.inf, "N m s/rad"),
        "spring_stiffness": (0.0, 100 * torque, "N m/rad"),
        **dict.fromkeys((*_LIMITS, "spring_reference"), (-TURN, TURN, "rad")),
    }
    in_legs = {name for leg in robot.legs for name in leg.joints}  # a lidar may have any motor
    for joint in (each for each in description.joints if each.name in in_legs):
        for key in ("effort", "velocity"):  # a saved file repeats the URDF's, however odd
            (least, most, unit), own = motors[key], getattr(joint, key)
            motors[key] = (min(least, 0.99 * own or least), max(most, 1.01 * own), unit)
        _check_joint(overrides, joint.name, motors)


def _check_joint(overrides: Overrides, joint: str, ranges: Ranges) -> None:
    stated = {key: overrides.of_joint(joint, key) for key in ranges}
    _check(overrides, stated, ranges, f" of {joint}")


def _check(
    overrides: Overrides, stated: dict[str, float | None], ranges: Ranges, owner: str = ""
) -> None:
    for key, (least, most, unit) in ranges.items():
        if (value := stated[key]) is not None and not least <= value <= most:
            where = overrides.origins.get(key, f"{overrides.settings_file}: {key}{owner}")
            given, low, high = apart(value, least, most)
            raise InputError(
                f"{where}: {given} {unit} is out of all proportion to this robot; "
                f"give {low} to {high}, in {unit}"
            )
