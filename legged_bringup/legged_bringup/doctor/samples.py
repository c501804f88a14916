"""What was heard, and what is found."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from legged_model.arrays import Array


class Finding(NamedTuple):
    """The outcome of one check."""

    level: Literal["ok", "warning", "error"]
    check: str
    message: str  # the cause, and the fix


@dataclass(frozen=True)
class Endpoint:
    """Another node's publisher or subscription."""

    topic: str
    node: str
    kind: str  # such as sensor_msgs/msg/Imu
    publishes: bool
    mismatch: str = ""  # why its QoS can't work with ours


@dataclass(frozen=True)
class Link:
    """A topic that our nodes will use."""

    topic: str
    kind: str
    we_publish: bool
    argument: str = ""  # of `legged up`, which renames it
    if_absent: Finding | None = None


@dataclass(frozen=True, eq=False)
class ImuSample:
    """One message: times in s, then rad/s and m/s² in the axes of `frame`."""

    arrived: float  # on this machine's clock
    stamp: float
    frame: str
    gyro: Array
    acceleration: Array


@dataclass(frozen=True, eq=False)
class JointSample:
    """One message, as it came: times in s, then what should be rad and rad/s."""

    arrived: float
    stamp: float
    names: tuple[str, ...]
    positions: Array
    velocities: Array


@dataclass
class Samples:
    """All that was heard and seen of the graph."""

    seconds: float  # for which we listened
    endpoints: list[Endpoint] = field(default_factory=list)
    imu: list[ImuSample] = field(default_factory=list)
    joints: list[JointSample] = field(default_factory=list)
    simulated_clock: bool = False  # stamps follow /clock, and say nothing of this machine's
