"""Real-time priority and locked memory, so that other work on the computer can't stall a node."""

import contextlib
import ctypes
import os
from dataclasses import dataclass
from pathlib import Path

from legged_model.parameters import Settings, parameter

# For `mlockall`: what is mapped now, each page once it is used. To lock later mappings too would
# make an allocation fail at the user's limit.
MCL_CURRENT, MCL_ONFAULT = 1, 4
HOW = "in /etc/security/limits.conf, and log in again"


@dataclass(frozen=True)
class Scheduling(Settings):
    """Read once, at the start."""

    priority: int = parameter(
        0, "Real-time priority (SCHED_FIFO), with locked memory; 0 asks for neither.", (0, 99)
    )


def claim(priority: int) -> str:
    """Call it once the node has loaded all that it needs. Gives what was refused, if anything."""
    if not priority:
        return ""
    refused = []
    try:
        for thread in Path("/proc/self/task").iterdir():  # DDS hears messages on its own threads
            with contextlib.suppress(ProcessLookupError):
                os.sched_setscheduler(int(thread.name), os.SCHED_FIFO, os.sched_param(priority))
    except PermissionError:
        refused.append(f"real-time priority {priority} was not granted: raise rtprio {HOW}")
    if ctypes.CDLL(None).mlockall(MCL_CURRENT | MCL_ONFAULT):
        refused.append(f"locked memory was not granted: set memlock to unlimited {HOW}")
    return "; ".join(refused)
