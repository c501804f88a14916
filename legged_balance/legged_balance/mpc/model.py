"""What the MPC knows of a robot, in its units."""

import math
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array
from legged_model.robot import Leg, Robot

SOLE_USE = 0.85  # share of a sole in which the centre of pressure may lie, so that it stays flat
EXTENSION = 0.96  # of a leg's reach: on a straighter knee a landing is a pole vault
SOLE_GAP = 2.1  # half widths between the soles' centres, so that one never lands on the other


class Centroidal(NamedTuple):
    """The trunk's spin, at the stance, from the robot's momentum and the feet's velocities.

    spin = per_angular @ angular momentum + per_linear @ CoM velocity + Σ per_foot @ foot velocity.
    One rigid body would leave the legs out, and they carry most of a fast biped's momentum.
    """

    per_angular: Array  # (3, 3)
    per_linear: Array  # (3, 3)
    per_foot: Array  # (legs, 3, 3)
    homes: Array  # (legs, 2)
    hips: Array  # (legs, 3)
    extents: Array  # (legs,): the furthest that a contact point should be from its hip
    axes: int
    sole_gap: float  # 0 for round feet
    length: float  # L, m
    time_scale: float  # s
    mass: float  # kg


def centroidal_model(robot: Robot) -> Centroidal:
    model, length, mass = robot.model, robot.leg_length, robot.mass
    data, axes = model.createData(), 6 if robot.has_soles else 3
    configuration = pin.neutral(model)
    configuration[7:] = robot.stance
    momentum = pin.computeCentroidalMap(model, data, configuration).copy()
    with_feet_still, by_foot = momentum[:, :6].copy(), []
    for leg in robot.legs:
        jacobian = pin.computeFrameJacobian(
            model, data, configuration, leg.frame, pin.LOCAL_WORLD_ALIGNED
        )[:axes]
        columns = 6 + leg.joint_indices
        by_foot.append(momentum[:, columns] @ np.linalg.pinv(jacobian[:, columns], rcond=1e-3))
        with_feet_still -= by_foot[-1] @ jacobian[:, :6]
    spin = np.linalg.inv(with_feet_still)[3:]
    sole = robot.legs[0].sole
    return Centroidal(
        per_angular=spin[:, 3:] * mass * length**2,
        per_linear=spin[:, :3] * mass * length,
        per_foot=np.array([-spin @ foot[:, :3] * length for foot in by_foot]),
        homes=np.array([leg.home[:2] for leg in robot.legs]) / length,
        hips=np.array([leg.hip for leg in robot.legs]) / length,
        extents=np.array([_extent(leg) for leg in robot.legs]) / length,
        axes=axes,
        sole_gap=0.0 if sole is None else float(SOLE_GAP * sole[1] / length),
        length=float(length),
        time_scale=float(robot.time_scale),
        mass=float(mass),
    )


def _extent(leg: Leg) -> float:
    return max(EXTENSION * leg.reach + leg.radius, math.dist(leg.hip, leg.home))


def contact_limits(robot: Robot, friction: float) -> Array:
    """Rows C with C @ wrench <= 0, for a wrench in the ground's frame at the foot."""
    sole = robot.legs[0].sole
    ratios = {0: friction, 1: friction}
    if sole is not None:
        ahead, aside = SOLE_USE * sole / robot.leg_length
        ratios |= {3: aside, 4: ahead, 5: friction * (ahead + aside) / 2}
    rows = np.zeros((2 * len(ratios), 3 if sole is None else 6))
    for index, (axis, ratio) in enumerate(ratios.items()):
        rows[2 * index : 2 * index + 2, axis] = 1, -1
        rows[2 * index : 2 * index + 2, 2] = -ratio
    return rows
