"""What a user may change while the robot improvises, besides the `GaitSettings`."""

from dataclasses import dataclass

from legged_model.parameters import Settings, parameter


@dataclass(frozen=True)
class ImproviseSettings(Settings):
    """How the body and the knees follow the ground in the `improvise` gait."""

    body_conform: float = parameter(
        1.0, "How far the body turns from level toward the plane of its feet.", (0.0, 1.0)
    )
    body_flex: float = parameter(1.0, "Factor on how far the abdomen sags and droops.", (0.0, 2.0))
    swivel_range: float = parameter(
        1.0, "How far a knee's plane may turn to clear the ground (rad); 0 is off.", (0.0, 1.6)
    )
    swivel_samples: int = parameter(9, "Angles tried across that range.", (3, 31))
    climb: bool = parameter(
        True, "Whether feet cling to walls and ceilings when the plan is played as it is."
    )
