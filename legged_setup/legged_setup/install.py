"""`ros2 run legged_setup install`: puts what the system's Python lacks into the workspace.

pip works in a virtual environment that sees the system's packages, so it adds only what is missing
or too old, and removes nothing. The workspace's setup.bash puts the result on PYTHONPATH.
"""

import argparse
import importlib.metadata
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

from legged_setup.requirements import installed_manifests, refuse, requirements

LINK = "site-packages"  # in this package's share folder; hook/libraries.dsv names it
EXTRAS = ("dynamixel", "feetech", "pca9685", "imu")


def main() -> None:
    parser = argparse.ArgumentParser(description="Install the Python libraries that apt lacks.")
    parser.add_argument(
        "--without", nargs="+", default=[], metavar="LIBRARY", help="such as mujoco viser rosbags"
    )
    parser.add_argument(
        "--with", nargs="+", default=[], choices=EXTRAS, dest="extras", help="the SDKs of a robot"
    )
    options = parser.parse_args()
    without = set(options.without)
    manifests = installed_manifests()
    share = next((each.parent for each in manifests if each.parent.name == "legged_setup"), None)
    if share is None:
        refuse("no workspace is sourced: source install/setup.bash")
    if not os.access(share, os.W_OK):
        refuse(f"{share} is read-only: run this as its owner")
    needed = requirements(manifests, options.extras)
    if strangers := without - {each.name for each in needed}:
        names = ", ".join(each.name for each in needed)
        refuse(f"unknown library {min(strangers)!r}; valid: {names}")
    _install([str(each) for each in needed if each.name not in without], share)
    if importlib.util.find_spec("legged_bringup"):
        _run([sys.executable, "-m", "legged_bringup.prepare"], share, "the kernels did not compile")
    print("legged is ready: try `ros2 launch legged_bringup quadruped.launch.py`")


def _install(wanted: list[str], share: Path) -> None:
    folder = share / "venv"
    if importlib.util.find_spec("pip") is None:
        refuse("pip is missing: sudo apt install python3-pip")
    # With the system's pip: the environment's own, and its setuptools, would hide the system's.
    venv.create(folder, system_site_packages=True, symlinks=True, with_pip=False)
    (share / LINK).unlink(missing_ok=True)
    (share / LINK).symlink_to(Path("venv/lib/python{}.{}/site-packages".format(*sys.version_info)))
    pip = [str(folder / "bin" / "python"), "-m", "pip", "--disable-pip-version-check"]
    failure = "pip failed: check the network, and run this again"
    _run([*pip, "install", "--no-warn-script-location", *wanted, *_same_numpy()], share, failure)


def _same_numpy() -> list[str]:
    """ROS's compiled modules, Pinocchio among them, work with one major version of NumPy."""
    if importlib.util.find_spec("numpy") is None:
        refuse("NumPy is missing: rosdep install --from-paths src --ignore-src")
    return [f"numpy=={importlib.metadata.version('numpy').partition('.')[0]}.*"]


def _run(command: list[str], folder: Path, failure: str) -> None:
    if subprocess.run(command, cwd=folder).returncode:
        refuse(failure)


if __name__ == "__main__":
    main()
