"""Everything that can be said about a robot instead of being guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from legged_model.arrays import Vector3
from legged_model.errors import check_known
from legged_model.robot import Preferences
from legged_model.wiring import Wiring

EVERY_JOINT = "*"
Knees = Literal["forward", "backward", "inward", "outward"]


@dataclass(frozen=True, eq=False)
class Overrides:
    """In SI units. Directions are in the root link's frame. None or empty leaves a guess."""

    description: Path
    arguments: Mapping[str, str] = field(default_factory=dict)  # for xacro
    srdf: Path | None = None
    srdf_pose: str | None = None
    feet: tuple[str, ...] = ()
    foot_radius: float | None = None
    sole: tuple[float, float] | None = None  # length and width
    forward: Vector3 | None = None
    up: Vector3 | None = None
    imu_link: str | None = None
    height: float | None = None  # of the hips above the ground
    foot_depth: float | None = None  # CHAMP's height: of the hips above the foot links
    knees: Knees | None = None
    stance: Mapping[str, float] = field(default_factory=dict)
    joints: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # or EVERY_JOINT
    preferences: Preferences = field(default_factory=Preferences)
    leg_joints: tuple[tuple[str, ...], ...] = ()  # CHAMP's: front left, front right, hind...
    notes: tuple[str, ...] = ()  # warnings from reading the settings
    settings_file: Path | None = None
    origins: Mapping[str, str] = field(default_factory=dict)  # the file and key of what CHAMP gave
    wiring: Wiring = field(default_factory=Wiring)

    @property
    def reposes_legs(self) -> bool:
        """Is there a wish that takes the place of the legs' angles under `stance`?"""
        return any(wish is not None for wish in (self.height, self.foot_depth, self.knees))

    def of_joint(self, joint: str, key: str) -> float | None:
        """What is stated under `joints`, for that joint or else for all."""
        for name in (joint, EVERY_JOINT):
            if key in self.joints.get(name, {}):
                return self.joints[name][key]
        return None

    def check_joint_names(self, valid: list[str]) -> None:
        """Refuse a joint that the description lacks."""
        by_joint = [name for name in self.joints if name != EVERY_JOINT]
        posed = (*self.stance, *self.wiring.rest)
        for name in (*posed, *by_joint, *(n for leg in self.leg_joints for n in leg)):
            check_known("joint", name, valid)
