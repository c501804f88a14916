"""Which release of ROS 2 is sourced, and which of its packages are installed."""

import os
import re
from xml.etree import ElementTree

from legged_model.files.packages import installed_packages


def is_before(release: str) -> bool:
    """Releases are named in alphabetical order. With none sourced, ROS is the wheels' Kilted."""
    sourced = os.environ.get("ROS_DISTRO") or "kilted"
    return sourced != "rolling" and sourced < release


def package_version(name: str) -> tuple[int, ...] | None:
    """None if the package is not installed on this computer."""
    for share in installed_packages(name):
        if (manifest := share / "package.xml").is_file():
            version = ElementTree.parse(manifest).findtext("version", "")
            return tuple(map(int, re.findall(r"\d+", version)))
    return None
