"""The robots that come with the project."""

from pathlib import Path

from legged_model.errors import InputError
from legged_model.files.packages import installed_packages

BUILT_IN_ROBOTS = ("quadruped", "biped", "spider")  # the names that `load_robot` takes


def built_in_file(name: str) -> Path:
    """The xacro file of one of `BUILT_IN_ROBOTS`, beside this package or as colcon installs it."""
    folders = [Path(__file__).parents[1] / "urdf"]
    for share in installed_packages("legged_description"):
        folders += [share, share / "urdf"]
    for folder in folders:
        if (file := folder / f"{name}.urdf.xacro").is_file():
            return file.resolve()
    raise InputError(f"the {name} is in the package legged_description; build and source it")
