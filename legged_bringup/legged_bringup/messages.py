"""Builds our messages with ROS's generators, where colcon has not.

They go into the Python environment, beside the ROS wheels' own, so that any program run by its
Python finds them whether or not the environment is activated. Nothing here needs the network.
"""

import fcntl
import hashlib
import importlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

from legged_model.errors import InputError
from legged_model.files.writing import replacing

SOURCES = Path(__file__).parent / "interfaces"
PACKAGES = ("tf2_msgs", "grid_map_msgs", "legged_msgs")
PREFIX = Path(sys.prefix)
RECORDS = PREFIX / "share" / "legged"  # the digest of each package that we built
BUILD_TOOLS = {"cmake": "cmake", "make": "make", "c++": "g++"}  # and their Debian packages
LOG_LINES_SHOWN = 30


def ensure_messages(*more: str) -> None:
    """Make ROS, our messages and `more` packages of them importable, or say what is missing.

    A stand-in is built only for a package that is not installed, so it never hides the real one.
    """
    packages = (*PACKAGES, *more)
    if importlib.util.find_spec("rclpy") is None:
        raise InputError(
            "this needs ROS 2: source its setup.bash, or install legged with the `ros` extra"
        )
    if not (missing := list(filter(_needs_building, packages))):
        return
    if sys.prefix == "/usr" or not os.access(PREFIX, os.W_OK):
        raise InputError(
            f"{missing[0]} is not built, and {PREFIX} is no place to put it: "
            f"{_how_to_build(missing[0])}, or use a virtual environment of your own"
        )
    _check_tools()
    RECORDS.mkdir(parents=True, exist_ok=True)
    with (RECORDS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for package in filter(_needs_building, packages):
            _build(package)
    importlib.invalidate_caches()


def _needs_building(package: str) -> bool:
    record = RECORDS / package
    spec = importlib.util.find_spec(package)
    origin = spec and spec.origin  # a source folder imports too, but has none
    has_sources = (SOURCES / package).exists()  # a colcon install has built legged_msgs itself
    if not (origin or has_sources):
        raise InputError(f"{package} is missing: {_how_to_build(package)}")
    if not (origin and has_sources):
        return has_sources
    is_ours = record.exists() and Path(origin).is_relative_to(PREFIX)
    return is_ours and record.read_text() != _digest(package)


def _how_to_build(package: str) -> str:
    if package == "legged_msgs":
        return "build it with colcon, and source setup.bash"
    if not package.startswith("unitree_"):
        return f"run `sudo apt install ros-$ROS_DISTRO-{package.replace('_', '-')}`"
    return (
        "run `git clone https://github.com/unitreerobotics/unitree_ros2` and `colcon build "
        "--base-paths unitree_ros2/cyclonedds_ws/src/unitree`, and source install/setup.bash"
    )


def _digest(package: str) -> str:
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, (SOURCES / package).resolve().rglob("*"))):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()


def _check_tools() -> None:
    missing = [package for tool, package in BUILD_TOOLS.items() if not shutil.which(tool)]
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        missing.append("python3-dev")
    if missing:
        raise InputError(f"building the messages needs more: sudo apt install {' '.join(missing)}")


def _build(package: str) -> None:
    print(f"legged: building {package}, once", file=sys.stderr)
    record = RECORDS / package
    record.write_text("unfinished")  # so that an interrupted install is done again
    mend_wheels()
    environment = dict(os.environ)
    for name in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH"):
        environment[name] = os.pathsep.join(filter(None, [os.environ.get(name), str(PREFIX)]))
    options = {
        "BUILD_TESTING": "OFF",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": PREFIX,
        "CMAKE_INSTALL_RPATH": PREFIX / "lib",
        "LEGGED_UNITY_BUILD": (PREFIX / "share" / "rosidl_default_generators").exists(),
        "Python3_EXECUTABLE": sys.executable,
    }
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    with tempfile.TemporaryDirectory(prefix="legged-build-") as folder:
        for arguments in (
            ["-S", str((SOURCES / package).resolve()), "-B", folder, *definitions],
            ["--build", folder, "--parallel", str(os.cpu_count() or 1)],
            ["--install", folder],
        ):
            result = subprocess.run(
                ["cmake", *arguments], env=environment, capture_output=True, text=True
            )
            if result.returncode:
                log = (result.stdout + result.stderr).splitlines()[-LOG_LINES_SHOWN:]
                raise InputError("\n".join([f"{package} did not build. CMake said:", *log]))
    record.write_text(_digest(package))


def mend_wheels() -> None:
    """The ROS wheels name the include folders of the machine that built them: name ours."""
    includes = f'"{sysconfig.get_path("include")};{np.get_include()}"'
    for file in PREFIX.glob("share/*/cmake/*_rosidl_generator_pyExport.cmake"):
        text = file.read_text()
        mended = re.sub(r'"/opt/python/[^"]*"', lambda _: includes, text)
        if mended != text:
            # A new file, because an installer may have linked this one to its cache.
            with replacing(file) as draft:
                draft.write_text(mended)
