"""How far a leg reaches."""

import math

import numpy as np

from legged_gait.limits.outline import standing_hull
from legged_model.arrays import Array
from legged_model.kinematics.forward import link_frame
from legged_model.kinematics.knees import linkages
from legged_model.robot import Robot

LEAST_BEND = 0.45  # rad: on a straighter knee a leg can't push along its length
SPARE_BEND = 0.3  # rad short of the knee's own limit


def spheres_of_reach(robot: Robot) -> Array:
    """For each leg, the centre in the body frame and the radius that bound its contact point."""
    spheres = np.empty((len(robot.legs), 4))
    for sphere, leg, linkage in zip(spheres, robot.legs, linkages(robot), strict=True):
        knee = leg.joint_indices[leg.knee]
        limit = (robot.limits.lower if linkage.sense > 0 else robot.limits.upper)[knee]
        bend = max(LEAST_BEND, (limit - linkage.straight) * linkage.sense + SPARE_BEND)
        sphere[:3] = linkage.pivot - linkage.ankle + leg.home
        if robot.has_soles:  # the pivot may lie anywhere along its axis
            sphere[1] = leg.home[1]
        sphere[3] = max(linkage.length(bend), np.linalg.norm(sphere[:3] - leg.home))
    return spheres


def belly(robot: Robot) -> Array:
    """The balls of the trunk that would first touch a stair: x, y, z and radius in the body frame."""
    trunk = [s for s in robot.shapes if link_frame(robot, s.link).parentJoint == 1]
    if not trunk:
        return np.zeros((0, 4))
    hull = standing_hull(robot, trunk)
    balls = np.c_[hull.points, hull.radii]
    front, rear = (balls[np.argmax(balls @ (way, 0, -1, math.sqrt(2)))] for way in (1, -1))
    return np.array([front, (front + rear) / 2, rear]) * (1, 0, 1, 1)
