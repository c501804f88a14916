"""Where each swinging foot should be, and how it should move."""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import RobotArrays
from legged_balance.swing.tracker import Swings
from legged_gait.motion.sampling import swing_shape
from legged_model.arrays import Array
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import surface_frame, to_vector, wrap_angle
from legged_model.numerics.small_matrices import product, put

LANDING_SPEED = 0.1  # downward, in sqrt(g L), so that the foot finds the ground on time
LANDING_DEPTH = 0.002  # in L


class FootGoals(NamedTuple):
    """(legs, axes) in world axes and SI units; zero for a standing foot."""

    error: Array
    velocity: Array
    acceleration: Array


@kernel
def foot_goals(
    robot: RobotArrays, swings: Swings, points: Array, rotations: Array, lead: float
) -> FootGoals:
    """For feet at `points`. Velocity and acceleration are for `lead` seconds ahead.

    A foot follows `swing_shape`, and a term in s² (1 - s) that ends at the landing speed.
    """
    shape = (len(points), robot.axes)
    goals = FootGoals(np.zeros(shape), np.zeros(shape), np.zeros(shape))
    for leg in range(len(points)):
        if not swings.swinging[leg]:
            continue
        s, duration, height = swings.progress[leg], swings.duration[leg], swings.lift[leg]
        soon = min(s + lead / duration, 1.0)
        along, _, _, risen, _, _ = swing_shape(s)
        _, along_rate, along_change, _, rise_rate, rise_change = swing_shape(soon)
        for axis in range(3):
            chord = swings.target[leg, axis] - swings.start[leg, axis]
            goals.error[leg, axis] = swings.start[leg, axis] + chord * along - points[leg, axis]
            goals.velocity[leg, axis] = chord * along_rate / duration
            goals.acceleration[leg, axis] = chord * along_change / duration**2
        dive = LANDING_SPEED * robot.length * duration / robot.time_scale
        depth = LANDING_DEPTH * robot.length
        goals.error[leg, 2] += height * risen + dive * s * s * (1 - s) - depth * s
        goals.velocity[leg, 2] += (height * rise_rate + dive * soon * (2 - 3 * soon)) / duration
        goals.acceleration[leg, 2] += (height * rise_change + dive * (2 - 6 * soon)) / duration**2
        if robot.axes == 6:
            turn = wrap_angle(swings.end_heading[leg] - swings.start_heading[leg])
            sole = surface_frame(swings.end_normal[leg], swings.start_heading[leg] + turn * along)
            put(goals.error[leg, 3:], to_vector(product(sole, rotations[leg].T.copy())))
            goals.velocity[leg, 5] = turn * along_rate / duration
    return goals
