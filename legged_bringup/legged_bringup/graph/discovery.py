"""Keeps a simulation's DDS on this host, so that it never drives a real robot nearby."""

import os

from legged_ros.dds_profile import profile_environment
from legged_ros.release import is_before

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"


def discovery_environment(discovery: str, simulated: bool) -> dict[str, str]:
    """The variables that set how far DDS looks, for the argument `discovery`, and whom it meets."""
    environment = _range(discovery, simulated)
    if environment and is_before("iron"):  # which brought in the range
        environment["ROS_LOCALHOST_ONLY"] = str(int(environment[RANGE] == "LOCALHOST"))
    meets_robots = discovery == "subnet" or not simulated
    return environment | (profile_environment() if meets_robots else {})


def _range(discovery: str, simulated: bool) -> dict[str, str]:
    if discovery != "auto":
        return {RANGE: discovery.upper()}
    chosen = os.environ.get(RANGE, "")
    if chosen == "SUBNET" and "ROS_DISTRO" in os.environ:
        chosen = ""  # sourcing ROS sets this, so it is no sign of the user's wish
    return {RANGE: "LOCALHOST"} if simulated and not chosen else {}
