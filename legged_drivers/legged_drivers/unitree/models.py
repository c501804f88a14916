"""Which motor is which joint of Unitree's own descriptions."""

from typing import NamedTuple

from legged_model.errors import InputError
from legged_model.robot import Robot

SERVO_MODE, STRONG_SERVO_MODE = 0x01, 0x0A


class Model(NamedTuple):
    """A family of robots whose joints have the same names."""

    name: str
    package: str  # of its messages
    motors: tuple[str, ...]  # by index, without "_joint"; "" where there is none
    strong: int = 0  # the first so many take `STRONG_SERVO_MODE`
    imu_link: str = ""  # where it is not on the root link

    def motor_of(self, joint: str) -> int | None:
        """Its index, if it has one."""
        name = joint.removesuffix("_joint")
        return self.motors.index(name) if name and name in self.motors else None


def _limbs(sides: str, joints: str) -> tuple[str, ...]:
    return tuple(f"{side}_{joint}" for side in sides.split() for joint in joints.split())


_ARM = "shoulder_pitch shoulder_roll shoulder_yaw elbow"
_ARMS = _limbs("left right", f"{_ARM} wrist_roll wrist_pitch wrist_yaw")
_SHIN = "knee ankle_pitch ankle_roll"
_WAIST = _limbs("waist", "yaw roll pitch")
_H1_LEGS = (
    *_limbs("right left", "hip_roll hip_pitch knee"),
    *("torso", "left_hip_yaw", "right_hip_yaw", "", "left_ankle", "right_ankle"),
)
_G1_LEGS = _limbs("left right", f"hip_pitch hip_roll hip_yaw {_SHIN}")
_H1_2_LEGS = _limbs("left right", f"hip_yaw hip_pitch hip_roll {_SHIN}")
MODELS = (
    Model("Go2 or B2", "unitree_go", _limbs("FR FL RR RL", "hip thigh calf")),
    Model("H1", "unitree_go", (*_H1_LEGS, *_limbs("right left", _ARM)), 10, "imu_link"),
    Model("G1", "unitree_hg", (*_G1_LEGS, *_WAIST, *_ARMS)),
    Model("H1-2", "unitree_hg", (*_H1_2_LEGS, "torso", *_ARMS), 0, "imu_link"),
)


def model_of(robot: Robot) -> Model:
    """By the names of the legs' joints. G1 and H1-2 differ only in their order down a leg."""
    for model in MODELS:
        legs = [[model.motor_of(joint) for joint in leg.joints] for leg in robot.legs]
        found = [[index for index in leg if index is not None] for leg in legs]
        if found == legs and (model.package == "unitree_go" or all(f == sorted(f) for f in found)):
            return model
    raise InputError(
        f"{robot.name} has a leg of {', '.join(robot.legs[0].joints)}, as no Unitree robot does; "
        "give the maker's own description of a Go2, B2, H1, G1 or H1-2, from unitree_ros"
    )
