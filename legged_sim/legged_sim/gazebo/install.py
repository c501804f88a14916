"""Finds Gazebo, and the way to talk to it."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from legged_model.errors import InputError
from legged_model.files.packages import installed_program

PREFIX_VARIABLE = "LEGGED_GAZEBO"  # the folder that has Gazebo's bin/
OWN_PREFIX = Path(__file__).parents[3] / ".gazebo"  # where `./run setup-gazebo` puts it
SYSTEM_PYTHON = "/usr/bin/python3"  # the one for which apt's bindings are built


@dataclass(frozen=True)
class Install:
    """The programs of one installation of Gazebo."""

    gz: Path
    python: str  # has Gazebo's bindings, if any has
    bridge: tuple[str, ...] | None  # the command for ros_gz's

    @property
    def search_path(self) -> str:
        """`gz` is a Ruby script, and needs the Ruby that came with it."""
        return os.pathsep.join((str(self.gz.parent), os.environ.get("PATH", os.defpath)))


def find_gazebo() -> Install:
    """In `LEGGED_GAZEBO`, then where `./run setup-gazebo` puts it, then on PATH."""
    named = os.environ.get(PREFIX_VARIABLE)
    folder = Path(named or OWN_PREFIX, "bin")
    is_ours = (OWN_PREFIX / "installed").exists()
    found = shutil.which("gz", path=folder if named or is_ours else None)
    if found is None and named:
        raise InputError(f"there is no {folder / 'gz'}: mend or unset {PREFIX_VARIABLE}")
    if found is None:
        raise InputError("Gazebo is not installed: install ros_gz, or use ./run setup-gazebo")
    gz = Path(found).absolute()
    pythons = (str(gz.with_name("python3")), SYSTEM_PYTHON, sys.executable)
    bridge = installed_program("ros_gz_bridge", "parameter_bridge")
    return Install(gz, next(filter(os.path.exists, pythons)), bridge)
