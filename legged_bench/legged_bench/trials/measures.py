"""Figures read off a run, by comparing it with the simulator's truth. Lengths are in L."""

import numpy as np

from legged_balance import stability_margin
from legged_gait.gaits.tables import gait_table
from legged_model.arrays import Array, Flags
from legged_model.kinematics.legs import LegKinematics
from legged_sim.results import Run

SETTLED = 0.1  # s: the robot starts with its feet barely touching
LEG_SAMPLES = 6  # points along each bone


def second_half(result: Run) -> Flags:
    return np.asarray(result.truth.time >= result.final.time / 2)


def flight_share(result: Run) -> float:
    """The share of the second half of a run in which no foot touches the ground."""
    return float(np.mean(~result.truth.contacts[second_half(result)].any(axis=1)))


def zmp_error(result: Run) -> float:
    """RMS from the centre of pressure. Each is taken from its own centre of mass, in body axes."""
    truth, state = result.truth, result.balance
    assert state is not None
    estimated = np.einsum("tij,ti->tj", state.body_rotation, state.zmp - state.com)
    real = np.einsum("tij,ti->tj", truth.body_rotation, truth.center_of_pressure - truth.com)
    both = second_half(result) & state.zmp_valid & np.isfinite(real[:, 0])
    squares = ((estimated - real)[both, :2] ** 2).sum(axis=1)
    return float(np.sqrt(squares.mean())) / result.robot.leg_length


def least_static_margin(result: Run) -> float:
    """Of the true centre of mass, over the feet that truly touch."""
    truth = result.truth
    samples = np.flatnonzero(truth.time > SETTLED)
    margins = (stability_margin(truth.com[i], truth.feet[i][truth.contacts[i]]) for i in samples)
    return min(margins) / result.robot.leg_length


def footfall_error(result: Run, gait: str) -> float:
    """The furthest that a foot's mid-stance is from its place in the table, in strides."""
    half, period = second_half(result), result.controller.plan.period
    turns = np.exp(2j * np.pi * result.truth.time[half] / period)
    phases = turns @ result.truth.contacts[half]
    errors = phases * np.exp(-2j * np.pi * gait_table(result.robot)[gait].touchdown)
    errors /= np.abs(errors)
    return float(np.abs(np.angle(errors / errors.mean())).max() / (2 * np.pi))


def leg_clearance(result: Run) -> float:
    """The least distance between the centre lines of two legs, below their hips."""
    kinematics, least = LegKinematics(result.robot), np.inf
    shares = np.linspace(0, 1, LEG_SAMPLES)[:, None, None, None]
    first, second = np.triu_indices(len(result.robot.legs), 1)
    for positions in result.truth.joint_positions[::4]:
        joints: Array = kinematics.joint_points(positions)
        bones = joints[:, :-1] * (1 - shares) + joints[:, 1:] * shares
        points = bones.transpose(1, 0, 2, 3).reshape(len(joints), -1, 3)
        gaps = points[first, :, None] - points[second, None]
        least = min(least, np.linalg.norm(gaps, axis=-1).min())
    return float(least) / result.robot.leg_length
