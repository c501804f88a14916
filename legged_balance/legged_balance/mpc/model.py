"""What the MPC knows of a robot, in its units."""

import functools
import math
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array
from legged_model.kinematics.forward import foot_jacobian, posed
from legged_model.robot import Leg, Robot

SOLE_USE = 0.85  # share of a sole in which the centre of pressure may lie, so that it stays flat
EXTENSION = 0.96  # of a leg's reach: on a straighter knee a landing is a pole vault
SOLE_GAP = 2.1  # half widths between the soles' centres, so that one never lands on the other


class MpcModel(NamedTuple):
    """The robot at its stance. The trunk's spin follows from the momentum and the feet's motion:

        ω = per_angular h + per_linear v + Σ per_foot ṗ

    One rigid body would leave the legs out, and they carry most of a fast biped's momentum.
    """

    per_angular: Array  # (3, 3)
    per_linear: Array  # (3, 3)
    per_foot: Array  # (legs, 3, 3)
    homes: Array  # (legs, 3)
    hips: Array  # (legs, 3)
    extents: Array  # (legs,): the furthest that a contact point should be from its hip
    axes: int
    sole_gap: float  # 0 for round feet
    length: float  # L, m
    time_scale: float  # s
    mass: float  # kg


def mpc_model(robot: Robot) -> MpcModel:
    """From the centroidal momentum matrix, with each leg's joints replaced by its foot's motion."""
    length, mass, axes = robot.leg_length, robot.mass, 6 if robot.has_soles else 3
    data = posed(robot)
    with_feet_still, by_foot = data.Ag[:, :6].copy(), []
    for leg in robot.legs:
        jacobian, columns = foot_jacobian(robot, data, leg)[:axes], 6 + leg.joint_indices
        by_foot.append(data.Ag[:, columns] @ np.linalg.pinv(jacobian[:, columns], rcond=1e-3))
        with_feet_still -= by_foot[-1] @ jacobian[:, :6]
    spin, sole = np.linalg.inv(with_feet_still)[3:], robot.legs[0].sole
    return MpcModel(
        per_angular=spin[:, 3:] * mass * length**2,
        per_linear=spin[:, :3] * mass * length,
        per_foot=np.array([-spin @ foot[:, :3] * length for foot in by_foot]),
        homes=robot.homes / length,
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


@functools.lru_cache(maxsize=64)
def contact_cone(robot: Robot, friction: float) -> Array:
    """Rows C with C w ≤ 0, for a wrench w = (f, m) in the ground's frame at the foot.

    |f_x|, |f_y| ≤ μ f_z. On a sole of half length X and half width Y, also |m_x| ≤ Y f_z,
    |m_y| ≤ X f_z and |m_z| ≤ μ (X + Y) f_z / 2.
    """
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
