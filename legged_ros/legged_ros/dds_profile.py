"""Lets Fast DDS 3 talk to a robot that speaks Cyclone DDS, as Unitree's do.

Each rejects the other's description of a type, and their topics then never match.
"""

import os
from pathlib import Path

VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")


def profile_environment() -> dict[str, str]:
    """For a process that has not started ROS yet. A user's own profile stays."""
    is_taken = any(os.environ.get(name) for name in VARIABLES)
    return {} if is_taken else {VARIABLES[0]: str(Path(__file__).with_name("fastdds.xml"))}
