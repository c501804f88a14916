"""Joints and poses in words, for an owner who has never read the URDF."""

import math

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.kinematics.forward import foot_centres, foot_jacobian, posed
from legged_model.robot import Leg, Robot

DIRECTIONS = (("back", "forward"), ("right", "left"), ("down", "up"))
VIEWPOINTS = (("behind", "in front"), ("its right", "its left"), ("below", "above"))
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
SHORTEST_BONE = 0.05  # L
SQUARE = 2.0  # degrees


def calibration_pose(robot: Robot) -> Array:
    """Each joint at zero, or else at an angle that a set square shows."""
    pose = robot.stance.copy()
    for i, (lower, upper) in enumerate(zip(robot.limits.lower, robot.limits.upper)):
        rounded = (round(pose[i] / step) * step for step in (math.pi / 2, math.pi / 4))
        pose[i] = next((a for a in (0.0, *rounded) if lower - 1e-3 <= a <= upper + 1e-3), pose[i])
    return pose


def leg_name(leg: Leg) -> str:
    """Such as "front left leg"."""
    return f"{leg.name.replace('_', ' ')} leg"


def joint_place(robot: Robot, joint: str) -> str:
    """Such as "front left leg, second from the trunk"."""
    for leg in robot.legs:
        if joint in leg.joints:
            return f"{leg_name(leg)}, {ORDINALS[leg.joints.index(joint)]} from the trunk"
    return "outside the legs"


def turning_question(robot: Robot, joint: str) -> tuple[str, int]:
    """Asks whether the joint turned anticlockwise. Also gives the joint's sign if it did."""
    index, data = robot.joint_names.index(joint), posed(robot, calibration_pose(robot))
    axis = data.J[3:, 6 + index]
    along = int(np.argmax(np.abs(axis)))
    leg = next((leg for leg in robot.legs if joint in leg.joints), None)
    side = leg.side if leg and along == 1 else 1  # from outside the leg, from in front, from above
    sign = side * int(np.sign(axis[along]))
    question = f"Seen from {VIEWPOINTS[along][side > 0]}, which way did the limb beyond it turn?"
    if leg:
        motion = sign * foot_jacobian(robot, data, leg)[:3, 6 + index]
        if np.linalg.norm(motion) > SHORTEST_BONE * robot.leg_length:
            question += f" In the drawn pose, anticlockwise moves the foot {_mostly(motion)}."
    return question, sign


def leg_shape(robot: Robot, leg: Leg, pose: Array) -> str:
    """Where each of its bones points."""
    data = posed(robot, pose)
    ends = [data.oMi[int(joint) + 2].translation for joint in leg.joint_indices]
    bones = np.diff([*ends, foot_centres(robot, data)[robot.legs.index(leg)]], axis=0)
    parts = []
    for bone in bones:
        if (length := np.linalg.norm(bone)) > SHORTEST_BONE * robot.leg_length:
            main = bone * (np.arange(3) == _longest(bone))
            slant = math.degrees(math.asin(np.linalg.norm(bone - main) / length))
            lean = f" and {slant:.0f}° {_mostly(bone - main)}" if slant > SQUARE else ""
            parts.append(f"{100 * length:.1f} cm {_mostly(bone)}{lean}")
    return ", then ".join(parts)


def _mostly(vector: Vector3) -> str:
    along = _longest(vector)
    return DIRECTIONS[along][int(vector[along] > 0)]


def _longest(vector: Vector3) -> int:
    """Rounded, so that legs which slant by 45° are all described alike."""
    return int(np.argmax(np.abs(vector / np.linalg.norm(vector)).round(3)))
