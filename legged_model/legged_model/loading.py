"""`load_robot`: a name or a path in, a `Robot` out."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path

from legged_model.anatomy.assembly import assemble
from legged_model.description.built_in import BUILT_IN_ROBOTS, built_in_file
from legged_model.description.formats import read_description
from legged_model.errors import InputError
from legged_model.files.packages import find_resource, is_there
from legged_model.robot import Robot
from legged_model.settings.overrides import Overrides
from legged_model.settings.ranges import check_dynamics, check_geometry

YAML_SUFFIXES = (".yaml", ".yml")
PathLike = str | os.PathLike[str]


def load_robot(
    robot: PathLike,
    *,
    xacro_args: Mapping[str, str] | None = None,
    srdf: PathLike | None = None,
    champ: PathLike | None = None,
) -> Robot:
    """Load a built-in robot by name, or any robot from a URDF, xacro, MJCF or settings file.

    `srdf` gives the standing pose, and `champ` is a folder with CHAMP's three YAML files.
    """
    return build_robot(gather_overrides(robot, xacro_args or {}, srdf, champ))


def gather_overrides(
    robot: PathLike,
    xacro_args: Mapping[str, str],
    srdf: PathLike | None,
    champ: PathLike | None,
    changes: Mapping[str, str] | None = None,
) -> Overrides:
    """The first half of `load_robot`: all that the arguments and the settings files state.

    `changes` has values, as text, for dotted keys of the settings file.
    """
    path = _locate(robot)
    overrides = Overrides(path)
    if path.suffix.lower() in YAML_SUFFIXES or path.is_dir() or champ is not None or changes:
        overrides = _read_settings(path, champ, changes)
    return dataclasses.replace(
        overrides,
        arguments={**overrides.arguments, **{k: str(v) for k, v in xacro_args.items()}},
        srdf=overrides.srdf if srdf is None else Path(srdf).expanduser(),
    )


def build_robot(overrides: Overrides) -> Robot:
    """The second half of `load_robot`."""
    description = read_description(overrides.description, overrides.arguments)
    check_geometry(overrides, description)
    robot = assemble(description, overrides)
    check_dynamics(overrides, description, robot)
    return robot


def _read_settings(
    path: Path, champ: PathLike | None, changes: Mapping[str, str] | None
) -> Overrides:
    # Imported here because building the schemas takes longer than loading a robot does.
    from legged_model.settings.champ import description_near, is_champ, with_champ
    from legged_model.settings.robot_file import changed_overrides, read_overrides

    is_settings = path.suffix.lower() in YAML_SUFFIXES
    if is_champ(path) and changes:
        raise InputError(
            f"to change a key, name {path} as `champ` in a settings file, and use that"
        )
    if is_champ(path):
        return with_champ(Overrides(description_near(path)), path)
    if changes:
        overrides = changed_overrides(path, is_settings, changes)
    else:
        overrides = read_overrides(path) if is_settings else Overrides(path)
    return overrides if champ is None else with_champ(overrides, Path(champ).expanduser())


def _locate(robot: PathLike) -> Path:
    if not isinstance(robot, str | os.PathLike):
        raise InputError(f"a robot is given by name or by path, not as {type(robot).__name__}")
    name = os.fspath(robot)
    if name in BUILT_IN_ROBOTS:
        return built_in_file(name)
    path = Path(name).expanduser().absolute()
    found = find_resource(name, Path.cwd()) if "://" in name else path
    if not name or found is None or not is_there(found):
        raise InputError(
            f"unknown robot {name[:300]!r}: no such file; valid: {', '.join(BUILT_IN_ROBOTS)}, "
            "or the path of a URDF, xacro, MJCF or settings file"
        )
    return found
