"""What the MPC knows of a robot, in its units."""

import functools
from typing import NamedTuple

import numpy as np

from legged_balance.swing.arms import arm_swing
from legged_gait.limits.legs import leg_limits
from legged_gait.limits.outline import standing_hull
from legged_model.arrays import GRAVITY, Array
from legged_model.kinematics.forward import foot_jacobian, link_frame, locked_turns, posed
from legged_model.kinematics.knees import linkages
from legged_model.robot import Robot

SOLE_USE = 0.85  # share of a sole in which the centre of pressure may lie, so that it stays flat
ANKLE_USE = 0.9  # of its effort limit
SHIN = 0.3  # of L: above this height, the hips keep the legs apart
TWIST = 0.8  # of the moment about its normal that friction at a sole's corners could bear
LINE = 0.01  # of that width, with no joint to keep the sole flat; at 0 the QP is degenerate
EXTENSION = 0.96  # of a leg's reach: on a straighter knee a landing is a pole vault
LANDING_BEND = 0.45  # rad: the same, for the knee above a sole
FOOT_GAP = 2.1  # half widths of a lower leg, so that one never hits the other


class MpcModel(NamedTuple):
    """The robot at its stance. The trunk's spin follows from the momentum and the feet's motion:

        ω = per_angular h + per_linear v + Σ per_foot ṗ

    One rigid body would leave the legs out, and they carry most of a fast biped's momentum.
    """

    per_angular: Array  # (3, 3)
    per_linear: Array  # (3, 3)
    per_foot: Array  # (legs, 3, 3)
    homes: Array  # (legs, 3)
    hips: Array  # (legs, 3): the centre of the sphere that each contact point can reach
    extents: Array  # (legs,): the furthest that a contact point should be from its hip
    vault: float  # see `LegLimits`; 0 for a robot that does not vault
    foot_speed: float  # fore and aft; see `LegLimits`, for this and the next
    swerve: float
    axes: int
    foot_gap: float  # the least between a biped's feet, sideways
    length: float  # L, m
    time_scale: float  # s
    mass: float  # kg


def mpc_model(robot: Robot) -> MpcModel:
    """From the centroidal momentum matrix, with each leg's joints replaced by its foot's motion."""
    length, mass, axes = robot.leg_length, robot.mass, 6 if robot.has_soles else 3
    data, limits = posed(robot), leg_limits(robot)
    with_feet_still, by_foot = data.Ag[:, :6].copy(), []
    for leg in robot.legs:
        jacobian, columns = foot_jacobian(robot, data, leg)[:axes], 6 + leg.joint_indices
        by_foot.append(data.Ag[:, columns] @ np.linalg.pinv(jacobian[:, columns], rcond=1e-3))
        with_feet_still -= by_foot[-1] @ jacobian[:, :6]
    for foot, turns in zip(by_foot, arm_swing(robot).T, strict=True):
        foot[:, 0] += data.Ag[:, 6:] @ turns
    spin = np.linalg.inv(with_feet_still)[3:]
    hips, extents = _spheres_of_reach(robot)
    return MpcModel(
        per_angular=spin[:, 3:] * mass * length**2,
        per_linear=spin[:, :3] * mass * length,
        per_foot=np.array([-spin @ foot[:, :3] * length for foot in by_foot]),
        homes=robot.homes / length,
        hips=hips / length,
        extents=extents / length,
        vault=limits.vault / length,
        foot_speed=float(limits.foot_speed[0] / robot.speed_scale),
        swerve=limits.swerve / GRAVITY,
        axes=axes,
        foot_gap=FOOT_GAP * _half_width(robot) / length,
        length=float(length),
        time_scale=float(robot.time_scale),
        mass=float(mass),
    )


def _half_width(robot: Robot) -> float:
    """How far the first leg's foot and shin reach inward from the foot's centre, in metres."""
    leg = robot.legs[0]
    below = (leg.joint_indices[leg.knee :] + 2).tolist()
    hull = standing_hull(
        robot, [s for s in robot.shapes if link_frame(robot, s.link).parentJoint in below]
    )
    low = hull.points[:, 2] < leg.home[2] + SHIN * robot.leg_length
    return float(
        ((leg.home[1] - hull.points[low, 1]) * leg.side + hull.radii[low]).max(initial=0.0)
    )


def _spheres_of_reach(robot: Robot) -> tuple[Array, Array]:
    """Their centres and radii. A level sole keeps its offset from the ankle, and so has one too."""
    centres = np.array([leg.hip for leg in robot.legs])
    radii = np.array([EXTENSION * leg.reach + leg.radius for leg in robot.legs])
    if robot.has_soles:
        centres = np.array([each.pivot - each.ankle for each in linkages(robot)]) + robot.homes
        centres[:, 1] = robot.homes[:, 1]  # the pivot may lie anywhere along its axis
        radii = np.array([each.length(LANDING_BEND) for each in linkages(robot)])
    return centres, np.maximum(radii, np.linalg.norm(centres - robot.homes, axis=1))


@functools.lru_cache(maxsize=64)
def contact_cone(robot: Robot, friction: float, share: float = 1.0) -> Array:
    """Rows C with C w ≤ 0, for a wrench w = (f, m) in the ground's frame at the foot.

    |f_x|, |f_y| ≤ μ f_z. On a sole of half length X and half width Y, also |m_x| ≤ Y f_z,
    |m_y| ≤ X f_z and |m_z| ≤ TWIST μ (X + Y) f_z. X is less where the ankle is too weak
    for the `share` of the weight that it bears.
    """
    sole = robot.legs[0].sole
    ratios = {0: friction, 1: friction}
    if sole is not None:
        ahead, aside = SOLE_USE * sole / robot.leg_length
        aside *= 1.0 if locked_turns(robot)[0, 0] < 0.5 else LINE
        ratios |= {3: aside, 4: ahead, 5: friction * (ahead + aside) * TWIST}
    rows = np.zeros((2 * len(ratios), 3 if sole is None else 6))
    for index, (axis, ratio) in enumerate(ratios.items()):
        rows[2 * index : 2 * index + 2, axis] = 1, -1
        rows[2 * index : 2 * index + 2, 2] = -ratio
    if sole is not None:
        leg, ankle = robot.legs[0], linkages(robot)[0].ankle[0] - robot.legs[0].home[0]
        lever = ANKLE_USE * robot.limits.effort[leg.joint_indices[leg.knee + 1 :]].max(initial=0.0)
        levers = (lever / (share * robot.weight) + np.array([-ankle, ankle])) / robot.leg_length
        rows[6:8, 2] = -np.clip(levers, LINE * ahead, ahead)
    return rows
