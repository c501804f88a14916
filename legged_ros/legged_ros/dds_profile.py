"""What Fast DDS must be told before it serves a real robot."""

import os
from pathlib import Path

VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
TRANSPORTS = "FASTDDS_BUILTIN_TRANSPORTS"


def profile_environment() -> dict[str, str]:
    """For a process that has not started ROS yet. A user's own choices stay."""
    # When a program joins, its port in shared memory is checked. That may sleep for a third of a
    # second, with the lock that every incoming message needs.
    environment = {TRANSPORTS: os.environ.get(TRANSPORTS) or "UDPv4"}
    # Fast DDS 3 and Cyclone DDS, which Unitree's robots speak, reject each other's type
    # descriptions, and their topics then never match.
    if not any(os.environ.get(name) for name in VARIABLES):
        environment[VARIABLES[0]] = str(Path(__file__).with_name("fastdds.xml"))
    return environment
