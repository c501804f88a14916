"""The `cockpit` node's parameters."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter


@dataclass(frozen=True)
class CockpitOptions(Settings):
    """Read once, at the start."""

    host: str = parameter("127.0.0.1", "The address to listen on; beyond loopback needs a token.")
    port: int = parameter(8080, "The port to listen on; 0 takes a free one.", (0, 65535))
    require_token: bool = parameter(False, "Ask for a token on loopback too: a shared computer.")
    cmd_vel_stamped: bool = parameter(False, "cmd_vel is TwistStamped, until others publish Twist.")
    bag: str = parameter("", "The bag that is being replayed; `legged replay` sets it.")
    imu_topic: str = parameter("", "For such a bag with several.")
    joints_topic: str = parameter("", "For such a bag with several.")
