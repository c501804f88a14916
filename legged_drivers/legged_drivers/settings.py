"""The `driver` node's parameters."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter

SERIAL = ("dynamixel", "feetech")
POSITION_SERVOS = (*SERIAL, "pca9685")
DRIVERS = ("unitree", *POSITION_SERVOS)


@dataclass(frozen=True)
class DriverSettings(Settings):
    """Read once, at the start."""

    driver: str = parameter("unitree", "The kind of bus.", choices=DRIVERS)
    watch_only: bool = parameter(False, "Read the sensors, and never move a joint.")
    command_timeout: float = parameter(
        0.07, "Seconds without a command before the joints are made safe.", (0.02, 1.0)
    )
    bus_timeout: float = parameter(
        0.05, "Seconds without an answer from a motor or the IMU before a stop.", (0.02, 1.0)
    )
    remote_froude: float = parameter(0.05, "At a full stick of Unitree's remote.", (0.001, 1.0))
    cmd_vel_stamped: bool = parameter(False, "cmd_vel is TwistStamped, until others publish Twist.")
