"""Writes a settings file that loads as the same robot."""

import dataclasses
import os
from pathlib import Path

import yaml

from legged_model.arrays import Array
from legged_model.description.built_in import BUILT_IN_ROBOTS, built_in_file
from legged_model.robot import Preferences, Robot
from legged_model.settings.overrides import EVERY_JOINT, Overrides
from legged_model.settings.robot_file import VERSION
from legged_model.wiring import Wiring


def settings_text(robot: Robot, overrides: Overrides, folder: Path) -> str:
    """For a file in `folder`. What the URDF states is left there, so that edits to it count."""
    first = robot.legs[0]
    lines = [
        "# Robot settings for legged, in SI units. Delete a key to have it found from the URDF.",
        _entry("version", VERSION),
        _entry("description", _reference(overrides.description, folder)),
        *([_entry("xacro_args", dict(overrides.arguments))] if overrides.arguments else []),
        _entry("feet", [leg.foot for leg in robot.legs]),
        _entry("forward", _rounded(robot.forward)),
        _entry("up", _rounded(robot.T_body_base.rotation[2])),
        _entry("imu_link", robot.imu_link),
        "\n# The radius of a round foot, or the length and width of a sole.",
    ]
    if first.sole is None:
        lines.append(_entry("foot_radius", round(first.radius, 5), overrides.foot_radius))
    else:
        lines.append(_entry("sole", _rounded(2 * first.sole), overrides.sole))
    lines += [
        "\n# Either of these poses the legs again, in place of their angles under `stance`.",
        _entry("height", round(robot.leg_length, 4), None) + "  # of the hips above the ground",
        "# knees: inward  # an example: forward, backward, inward or outward",
        "stance:",
        *(f"  {_entry(n, q)}" for n, q in zip(robot.joint_names, _rounded(robot.stance))),
        "\n# By joint, or '*' for all: lower, upper, effort, velocity, kp, kd, max_kp, max_kd,"
        "\n# trim, direction, external, motor_constant, spring_stiffness, spring_reference.",
        "# Servo angle = direction * joint angle + trim. The lines commented out are in use now.",
        "joints:",
        *(f"  {line}" for line in _joint_lines(robot, overrides)),
        "\ngait:",
    ]
    for name, value in dataclasses.asdict(robot.preferences).items():
        stated = None if value == getattr(Preferences(), name) else value
        lines.append("  " + (f"# {name}:" if value is None else _entry(name, value, stated)))
    return "\n".join([*lines, *_wiring_lines(robot.wiring)]) + "\n"


def _wiring_lines(wiring: Wiring) -> list[str]:
    sections: dict[str, object] = {"rest": dict(wiring.rest)}
    for name in ("bus", "imu"):
        section, usual = vars(getattr(wiring, name)), vars(getattr(Wiring, name))
        sections[name] = {key: value for key, value in section.items() if value != usual[key]}
    return [_entry(name, section) for name, section in sections.items() if section]


def _joint_lines(robot: Robot, overrides: Overrides) -> list[str]:
    stated = {name: dict(values) for name, values in overrides.joints.items()}
    gains = {"kp": float(f"{robot.kp[0]:.4g}"), "kd": float(f"{robot.kd[0]:.4g}")}
    shared = gains | {"trim": 0.0, "direction": 1}
    lines = [_entry(EVERY_JOINT, stated.get(EVERY_JOINT, shared), stated.get(EVERY_JOINT))]
    for i, name in enumerate(robot.joint_names):
        keys = ("lower", "upper", "effort", "velocity")
        limits = {key: float(f"{getattr(robot.limits, key)[i]:.4g}") for key in keys}
        lines.append(_entry(name, stated.get(name, limits), stated.get(name)))
    return lines


def _reference(description: Path, folder: Path) -> str:
    built_in = {built_in_file(name): name for name in BUILT_IN_ROBOTS}
    description, folder = description.resolve(), folder.resolve()
    # Files that are near each other move together; others do not.
    near = description.is_relative_to(folder.parent) and len(folder.parents) > 2
    return built_in.get(
        description, os.path.relpath(description, folder) if near else str(description)
    )


def _rounded(values: Array) -> list[float]:
    return [round(float(value), 5) + 0.0 for value in values]


def _entry(key: str, value: object, stated: object = True) -> str:
    """One line of YAML, commented out if `stated` is None."""
    flow = yaml.safe_dump(
        {key: value}, default_flow_style=True, width=10**6, allow_unicode=True, sort_keys=False
    )
    line = flow.strip()[1:-1]
    return line if stated is not None else "# " + line.replace("\n", "\n# ")
