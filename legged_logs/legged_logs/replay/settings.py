"""The player's parameters."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter

NAMESPACE = "legged_replay"  # everything that a replay publishes is inside it, TF too
SPEEDS = (0.05, 20.0)


@dataclass(frozen=True)
class PlayerSettings(Settings):
    """These may change while it plays."""

    paused: bool = parameter(False, "Holds the replay still.")
    speed: float = parameter(1.0, "Recorded seconds a second.", SPEEDS)
    position: float = parameter(0.0, "How far into the bag, in percent; set it to seek.", (0, 100))


@dataclass(frozen=True)
class PlayerOptions(Settings):
    """Read once, at the start."""

    bag: str = parameter("", "What to play.")
    imu_topic: str = parameter("", "For a bag with several.")
    joints_topic: str = parameter("", "For a bag with several.")
    at_end: str = parameter("pause", "What follows the bag.", choices=("pause", "loop", "exit"))
    terminal: str = parameter("", "The device whose keys control the replay.")
