"""Where each foot should be, and how it should move."""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.dynamics import RobotArrays
from legged_balance.swing.shape import course_of
from legged_balance.swing.state import Swings
from legged_model.arrays import Array, Rotation
from legged_model.numerics.compiled import jitable
from legged_model.numerics.rotations import (
    from_vector,
    surface_frame,
    to_vector,
    wrap_angle,
    yaw_of,
)
from legged_model.numerics.small_matrices import add_scaled, clamp, norm, product, put
from legged_model.numerics.triples import moved

LANDING_SPEED = 0.06  # downward, in sqrt(g L), so that the foot finds the ground on time
LANDING_DEPTH = 0.002  # in L
SOONEST_JOIN = 0.25  # in sqrt(L / g): bounds the gain with which a foot makes for a new target
UNEVEN = 0.05  # rad: a standing sole that is tipped further from the ground is pressed flat


class FootGoals(NamedTuple):
    """(legs, axes) in world axes and SI units."""

    error: Array
    velocity: Array
    acceleration: Array


@jitable
def steer(ways: Array, swings: Swings, seconds: float, time_scale: float, most: float) -> None:
    """Move on `ways`, (legs, 3, 2): each swing's level position, velocity and acceleration.

    They follow their `course`. When the target or the timing changes, they join the new path
    along the cubic that meets it at touchdown, so the legs are given the torque that this takes.
    They swerve at `most` m/s², or less.
    """
    for leg, way in enumerate(ways):
        s, duration = swings.progress[leg], swings.duration[leg]
        along, rate, change = course_of(swings, leg)[0]
        left = max((1 - s) * duration, SOONEST_JOIN * time_scale, 4 * seconds)
        for axis in range(2):
            chord = swings.target[leg, axis] - swings.start[leg, axis]
            position, velocity = swings.start[leg, axis] + chord * along, chord * rate / duration
            if not swings.swinging[leg]:
                way[0, axis] = np.nan
            elif np.isnan(way[0, axis]):
                way[0, axis], way[1, axis] = position, velocity
            else:
                way[0, axis] += (way[1, axis] + way[2, axis] * seconds / 2) * seconds
                way[1, axis] += way[2, axis] * seconds
            swerve = (6 * (position - way[0, axis]) / left + 4 * (velocity - way[1, axis])) / left
            way[2, axis] = chord * change / duration**2 + clamp(swerve, -most, most)


@jitable
def foot_goals(
    robot: RobotArrays, swings: Swings, ways: Array, posed: tuple[Array, Array], soles: Array
) -> FootGoals:
    """For feet that are `posed` at some points and rotations. Standing ones lie as `soles` do.

    A swing's height has a term in s² (1 - s), which ends at the landing speed.
    """
    (points, rotations), shape = posed, (len(soles), robot.axes)
    goals = FootGoals(np.zeros(shape), np.zeros(shape), np.zeros(shape))
    for leg in range(len(points)):
        error, velocity, acceleration = (
            goals.error[leg],
            goals.velocity[leg],
            goals.acceleration[leg],
        )
        s, duration, height = swings.progress[leg], swings.duration[leg], swings.lift[leg]
        advanced, climbed, risen = course_of(swings, leg)
        along, rate, _ = advanced
        put(error, swings.target[leg])
        if swings.swinging[leg]:
            put(error, ways[leg, 0])
            put(velocity, ways[leg, 1])
            put(acceleration, ways[leg, 2])
            chord = swings.target[leg, 2] - LANDING_DEPTH * robot.length - swings.start[leg, 2]
            dive = LANDING_SPEED * robot.length * duration / robot.time_scale
            z = (dive * s * s * (1 - s), dive * s * (2 - 3 * s), dive * (2 - 6 * s))
            z = moved(moved(z, chord - swings.ledge[leg], advanced), swings.ledge[leg], climbed)
            z = moved(z, height, risen)
            error[2] = swings.start[leg, 2] + z[0]
            velocity[2], acceleration[2] = z[1] / duration, z[2] / duration**2
        add_scaled(error, points[leg], -1.0)
        if robot.axes < 6:
            continue
        if swings.swinging[leg]:
            turn = wrap_angle(swings.end_heading[leg] - swings.start_heading[leg])
            flat = surface_frame(swings.end_normal[leg], swings.start_heading[leg] + turn * along)
            velocity[5] = turn * rate / duration
        else:
            flat = surface_frame(swings.end_normal[leg], yaw_of(soles[leg]))
            tilt = to_vector(product(soles[leg], flat.T.copy()))
            kept = 0.0 if swings.heel[leg, 0] else min(1.0, UNEVEN / (norm(tilt) + 1e-9))
            flat = product(from_vector(tilt * kept), flat)
        _turn_sole(goals, leg, flat, rotations[leg], swings.heel[leg], robot.half_sole)
    return goals


@jitable
def _turn_sole(
    goals: FootGoals, leg: int, flat: Rotation, rotation: Rotation, heel: Array, toe: float
) -> None:
    """From `rotation` to `flat`, and on from there by the `heel`'s pitch about the toe."""
    pitch, rate, change = heel[0], heel[1], heel[2]
    sole = product(from_vector(flat[:, 1] * pitch), flat)
    put(goals.error[leg, 3:], to_vector(product(sole, rotation.T.copy())))
    for axis in range(3):
        ahead, left, up = sole[axis, 0], sole[axis, 1], sole[axis, 2]
        goals.error[leg, axis] += toe * (flat[axis, 0] - ahead)
        goals.velocity[leg, axis] += toe * up * rate
        goals.acceleration[leg, axis] += toe * (up * change + ahead * rate**2)
        goals.velocity[leg, 3 + axis] += left * rate
        goals.acceleration[leg, 3 + axis] += left * change
