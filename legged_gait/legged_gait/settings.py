"""What a user may change while the robot walks. The defaults suit every robot."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter


@dataclass(frozen=True)
class GaitSettings(Settings):
    """Factors on what the gait generator would choose by itself, and a limit on its speed."""

    speed: float = parameter(1.0, "Factor on the commanded speed.", (0.0, 2.0))
    turn_rate: float = parameter(1.0, "Factor on the commanded turn rate.", (0.0, 2.0))
    max_froude: float = parameter(4.0, "Speed limit, as v² / (g L).", (0.0, 4.0))
    ride_height: float = parameter(1.0, "Factor on the body's height.", (0.7, 1.15))
    step_height: float = parameter(1.0, "Factor on the lift of a swinging foot.", (0.3, 2.5))
    step_length: float = parameter(1.0, "Factor on the longest stroke of a leg.", (0.5, 1.3))
    stance_width: float = parameter(1.0, "Factor on the feet's distance sideways.", (0.7, 1.6))
    leg_reach: float = parameter(1.0, "Factor on how far a recovery step may go.", (0.1, 1.3))
    gait_rate: float = parameter(1.0, "Factor on the stride frequency.", (0.5, 1.6))
    lead: str = parameter(
        "auto",
        "The leading foreleg in a canter or gallop; auto takes the inside of a turn.",
        choices=("auto", "left", "right"),
    )
