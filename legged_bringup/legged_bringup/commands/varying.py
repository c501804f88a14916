"""How a value of `--vary` changes the options of a run."""

from dataclasses import fields, replace
from typing import Any

from legged_bringup.commands.run_options import ROBOT, SETTABLE, RunOptions, parsed
from legged_bringup.sweep.axes import NUMBER, Axis, read_axis
from legged_model.errors import InputError, check_known

XACRO = "xacro_"  # before the name of a xacro argument, which may be any other's too
PARTS = {  # of the options that take several numbers
    "velocity": ("vx", "vy", "wz"),
    "push": ("push_at", "push_x", "push_y"),
    "goal": ("goal_x", "goal_y"),
}
# A value of the right type, for each name that can be varied.
LIKE: dict[str, object] = {
    **{name: 0.0 for names in PARTS.values() for name in names},
    **{
        each.name: each.default
        for each in fields(RunOptions)
        if isinstance(each.default, str | int)
    },
    "robot": "",
    "actuation": "",
    "seconds": 10.0,
    "tick": 0.004,
    **{name: each.default for name, each in SETTABLE.items()},
}


def axis_of(text: str) -> Axis:
    """From NAME=VALUES, or NAME:=VALUES for xacro. Every value has the right type."""
    name, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"--vary takes NAME=VALUES, as in vx=0.2:1:0.2, not {text!r}")
    if name.endswith(":"):
        return read_axis(XACRO + name[:-1], values)
    if name.startswith(ROBOT):  # whose schema checks the values
        return read_axis(name, values)
    name = name.replace("-", "_")
    if name in PARTS:
        raise InputError(f"{name} has several numbers; vary one of {', '.join(PARTS[name])}")
    check_known("name in --vary (a xacro argument takes :=)", name, LIKE)
    axis = read_axis(name, values)
    if not isinstance(LIKE[name], str):  # so that 0.50 and 0.5 are one value
        axis = Axis(name, tuple({_plain(name, value): None for value in axis.values}))
    return axis


def varied(options: RunOptions, name: str, value: str) -> RunOptions:
    """With this value in place of any that the options have."""
    if name.startswith(XACRO):
        argument = f"{name.removeprefix(XACRO)}:={value}"
        return replace(options, xacro_args=[*(options.xacro_args or ()), argument])
    changes: dict[str, Any] = {}
    for option, names in PARTS.items():
        if name in names:
            if (whole := getattr(options, option)) is None and option != "velocity":
                raise InputError(f"{name} is a part of --{option}; give that too")
            numbers = dict(zip(names, whole or (0.0, 0.0, 0.0))) | {name: float(value)}
            changes[option] = tuple(numbers.values())
    assignments = [each for each in options.assignments or () if not each.startswith(f"{name}=")]
    if hasattr(options, name):
        changes[name] = parsed(name, value, LIKE[name])
    elif not changes:
        assignments.append(f"{name}={value}")
    return replace(options, assignments=assignments, **changes)


def _plain(name: str, value: str) -> str:
    like = LIKE[name]
    if isinstance(like, bool):
        if value.lower() in ("true", "false"):
            return value.lower()
    elif NUMBER.fullmatch(value) and (isinstance(like, float) or float(value).is_integer()):
        return f"{float(value) + 0.0:.15g}"
    raise InputError(f"{name} takes values like {str(like).lower()}, not {value!r}")
