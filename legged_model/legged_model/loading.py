"""`load_robot`: a name or a path in, a `Robot` out."""

import os
from pathlib import Path

from legged_model.assembly import assemble
from legged_model.description.packages import installed_packages
from legged_model.description.urdf import read_description
from legged_model.errors import InputError
from legged_model.robot import Robot
from legged_model.settings.overrides import Overrides

BUILT_IN_ROBOTS = ("quadruped", "biped", "spider")


def load_robot(robot: str | os.PathLike[str]) -> Robot:
    """Load a built-in robot by name, or any robot from a URDF or xacro file."""
    overrides = Overrides(_locate(robot))
    return assemble(read_description(overrides.description, overrides.arguments), overrides)


def _locate(robot: str | os.PathLike[str]) -> Path:
    if robot in BUILT_IN_ROBOTS:
        folders = [Path(__file__).parent / "urdf"]
        for share in installed_packages("legged_description"):
            folders += [share, share / "urdf"]
        for folder in folders:
            if (file := folder / f"{robot}.urdf.xacro").is_file():
                return file.resolve()
    path = Path(robot).expanduser()
    if not os.path.exists(path):
        raise InputError(f"unknown robot {str(robot)!r}; valid: {', '.join(BUILT_IN_ROBOTS)}")
    return path.absolute()
