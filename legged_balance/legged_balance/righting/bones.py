"""Stand-ins for the thighs and shins to which a description gives no collision shape."""

import dataclasses

import numpy as np
import pinocchio as pin

from legged_model.description.outline import outline
from legged_model.kinematics.forward import link_frame
from legged_model.robot import Robot, Shape

RADIUS = 0.03  # L
SHORTEST = 0.2  # L: the parts on each side of a shorter bone guard it


def with_bones(robot: Robot) -> Robot:
    """A rod runs along each long part of a leg whose shapes do not reach its middle."""
    model, bones = robot.model, []
    frames = [(shape, link_frame(robot, shape.link)) for shape in robot.shapes]
    for leg in robot.legs:
        parts = (leg.joint_indices + 2).tolist()
        ends = [
            *(model.jointPlacements[part] for part in parts[1:]),
            model.frames[leg.frame].placement,
        ]
        for part, end in zip(parts, (each.translation for each in ends), strict=True):
            length = float(np.linalg.norm(end))
            balls = outline((shape, at.placement) for shape, at in frames if at.parentJoint == part)
            along = balls.points @ end / (length + 1e-9)
            is_covered = (along - balls.radii < length / 2).any() and (
                along + balls.radii > length / 2
            ).any()
            if length > SHORTEST * robot.leg_length and not is_covered:
                link = next(f for f in model.frames if f.parentJoint == part and f.type == pin.BODY)
                turn = pin.Quaternion.FromTwoVectors(np.array([0, 0, 1.0]), end).matrix()
                pose = link.placement.actInv(pin.SE3(turn, end / 2))
                size = (RADIUS * robot.leg_length, length / 2)
                bones.append(Shape(link.name, "cylinder", pose, size))
    return dataclasses.replace(robot, shapes=(*robot.shapes, *bones))
