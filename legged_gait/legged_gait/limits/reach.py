"""How far a leg reaches, and so how high a stair it can take."""

import functools
import math

import numpy as np

from legged_gait.limits.legs import leg_limits
from legged_gait.limits.motors import KNEE_SHARE
from legged_model.arrays import Array
from legged_model.kinematics.knees import linkages
from legged_model.kinematics.legs import LegKinematics
from legged_model.robot import Robot

# A knee's bend from straight, in radians.
STRAIGHTEST = 0.25  # any less, and the leg can't move along its length
MOST_BEND = 2.55  # any more, and a small move of the foot whirls the thigh round
LEAST_BEND = 0.45  # for a leg that bears the body
SPARE_BEND = 0.2  # short of the knee's own limit, for the same
# Lengths, in L.
INCREMENT = 0.005
LEAST_STEP = 0.05  # what any robot stumbles over
ON_ONE_LEG = 0.2  # a biped's most: beyond it a thigh may meet the pelvis, which no limit tells
UNDER_THE_TRUNK = 0.75  # a higher stair would meet it
FLAT_FOOTED = 0.75  # of an ankle's travel: the rest goes to leaning over the edge


@functools.lru_cache(maxsize=8)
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
        sphere[3] = max(linkage.length(bend), math.dist(sphere[:3], leg.home))
    return spheres


@functools.lru_cache(maxsize=8)
def highest_step(robot: Robot) -> float:
    """In metres: how far every foot can go up and down under the standing body.

    It goes on until a joint is at its limit, or a knee is too straight, too folded or too weak to
    bear its share. A round foot must also clear the stair, so its lift is taken off.
    """
    length, travel = robot.leg_length, _travel(robot, 1.0) + _travel(robot, -1.0)
    if len(robot.legs) == 2:
        return max(min(travel, ON_ONE_LEG * length), LEAST_STEP * length)
    return max(min(travel - leg_limits(robot).lift, UNDER_THE_TRUNK * length), LEAST_STEP * length)


def deepest_drop(robot: Robot) -> float:
    """In metres: the most that it steps down, going forward. A sole stays flat while it does."""
    if not robot.has_soles:
        return highest_step(robot)
    drop = max(FLAT_FOOTED * _travel(robot, 1.0), LEAST_STEP * robot.leg_length)
    return min(drop, highest_step(robot))


def _travel(robot: Robot, way: float) -> float:
    """Upward for a `way` of 1, and downward for -1."""
    kinematics, limits, links = LegKinematics(robot), robot.limits, linkages(robot)
    knees = [leg.joint_indices[leg.knee] for leg in robot.legs]
    straight, spans = np.array([(each.straight, each.thigh + each.shin) for each in links]).T
    lever = KNEE_SHARE * limits.effort[knees] * max(len(knees) // 2, 1) / robot.weight
    most = np.minimum(2 * np.arcsin(np.minimum(2 * lever / spans, 1.0)), MOST_BEND)
    joints, homes = robot.stance, kinematics.feet(robot.stance)
    standing = np.abs(joints[knees] - straight)
    for travel in np.arange(0.0, 1.0, INCREMENT) * robot.leg_length:
        feet = homes + np.array([0, 0, way * (travel + INCREMENT * robot.leg_length)])
        joints = kinematics.solve(feet, joints)
        bends = np.abs(joints[knees] - straight)
        at_limit = (joints <= limits.lower) | (joints >= limits.upper)
        missed = np.abs(kinematics.feet(joints) - feet)[:, 2].max() > INCREMENT * robot.leg_length
        strained = bends > np.maximum(most, standing) if way > 0 else bends < STRAIGHTEST
        if missed or strained.any() or (at_limit & (joints != robot.stance)).any():
            break
    return float(travel)
