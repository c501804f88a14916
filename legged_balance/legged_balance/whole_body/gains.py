"""Gains that real motors take: within their limits, and stable if the PD law is sampled."""

import functools
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array
from legged_model.kinematics.forward import posed
from legged_model.robot import Robot

BANDWIDTH = 8.0  # rad per sqrt(L / g)
DAMPING_RATIO = 0.8
LEAST_DAMPING_RATIO = 0.18  # where a motor's kd is too low, kp gives way before a leg rings
SAMPLE_TIME = 0.004  # s: some drivers compute the PD law once a tick, and hold it
LIGHTEST_ROTOR = 0.07  # of the assumed rotor inertia: the least in a maker's model
SAMPLED_DAMPING = 1.5  # kd × the sample time / inertia, in any mode; from 2 on it is unstable
SAMPLED_STIFFNESS = 0.6  # kp × the sample time / kd; the same
HELD_STIFFNESS = 0.25  # the same, to hold a pose: it leaves room for a PD law that runs late
BEARING_STIFFNESS = 2.0  # m g L a radian for each leg's share: any softer, and a biped topples
VISCOUS = 1.0  # m g L sqrt(L / g) of damping in a joint, from which torque control fails
VISCOUS_STIFFNESS = 3.0  # m g L a radian, for such a joint: about a position servo's


class Gains(NamedTuple):
    """Of each joint: N m / rad, and N m s / rad."""

    kp: Array
    kd: Array


def is_viscous(robot: Robot) -> bool:
    """Whether its legs must be led by position, even if they take torques.

    With so much damping, a small error in a joint's speed takes more torque than the weight does.
    """
    damping = np.median(robot.model.damping[6:][robot.leg_joint_indices])
    return bool(damping > VISCOUS * robot.weight * robot.leg_length * robot.time_scale)


@functools.lru_cache(maxsize=8)
def gain_ceilings(robot: Robot) -> Gains:
    """The most that a joint is sent: its `max_kp` and `max_kd`, or less if it moves little mass.

    A held damping torque is stable while the eigenvalues of M⁻¹ diag(kd) dt are under 2.
    """
    rotors = (1 - LIGHTEST_ROTOR) * np.diag(robot.model.armature)
    mobility = np.linalg.inv(posed(robot).M - rotors)[6:, 6:] * SAMPLE_TIME
    kd = np.minimum(robot.max_kd, SAMPLED_DAMPING / np.diag(mobility))
    for _ in range(50):  # joints that move the same mass share its allowance
        rates, modes = np.linalg.eigh(np.sqrt(np.outer(kd, kd)) * mobility)
        kd /= 1 + modes**2 @ np.maximum(rates / SAMPLED_DAMPING - 1, 0)
    return Gains(np.minimum(robot.max_kp, _sampled_kp(robot, kd, SAMPLED_STIFFNESS)), kd)


def tracking_gains(robot: Robot) -> Gains:
    """Each joint gets the same bandwidth for the inertia that it moves, if its ceilings allow."""
    inertia, omega = np.diag(posed(robot).M)[6:], BANDWIDTH / robot.time_scale
    most = gain_ceilings(robot)
    kd = np.minimum(2 * DAMPING_RATIO * omega * inertia, most.kd)
    if is_viscous(robot):  # a joint's own damping then sets the pace, and not its inertia
        stiffness = VISCOUS_STIFFNESS * robot.weight * robot.leg_length
        return Gains(np.minimum(np.maximum(omega**2 * inertia, stiffness), most.kp), kd)
    ringing = (kd / (2 * LEAST_DAMPING_RATIO)) ** 2 / inertia
    return Gains(np.min([omega**2 * inertia, ringing, most.kp], axis=0), kd)


def holding_gains(robot: Robot) -> Gains:
    """For rising and lying down, where no torque is planned: stiff, but not near ringing."""
    most = gain_ceilings(robot)
    kd = np.minimum(robot.kd, most.kd)
    bearing = BEARING_STIFFNESS * robot.weight * robot.leg_length / len(robot.legs)
    kp = np.maximum(_sampled_kp(robot, kd, HELD_STIFFNESS), bearing)
    return Gains(np.min([kp, robot.kp, most.kp], axis=0), kd)


def righting_gains(robot: Robot) -> Gains:
    """For getting up, where one limb may bear the whole robot."""
    kp, kd = holding_gains(robot)
    return Gains(np.minimum(2 * kp, gain_ceilings(robot).kp), kd)


def _sampled_kp(robot: Robot, kd: Array, ratio: float) -> Array:
    """Where kp × the sample time / kd is `ratio`. A viscous robot's own damping adds to kd."""
    damping: Array = kd + robot.model.damping[6:] * is_viscous(robot)
    return ratio * damping / SAMPLE_TIME
