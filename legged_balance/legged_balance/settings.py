"""What a user may change about balancing. The defaults suit every robot."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter


@dataclass(frozen=True)
class BalanceSettings(Settings):
    """Assign it to `controller.balancer.settings`. In ROS, these are parameters of `balance`."""

    stabilizer: bool = parameter(
        True, "Off, the joints play the plan with no feedback, to show what balancing is for."
    )
    sensor_timeout: float = parameter(
        0.06, "Seconds without a sound IMU or joint reading before the robot stops.", (0.02, 1.0)
    )
    plan_timeout: float = parameter(
        0.25, "Seconds without a plan before the robot comes to a stand by itself.", (0.05, 2.0)
    )
    friction: float = parameter(
        0.55, "The friction that foot forces count on; more on a slope.", (0.1, 1.0)
    )
    target_speed: float = parameter(
        4.0, "The most at which a joint moves to its place in joint_targets (rad/s).", (0.05, 8.0)
    )
