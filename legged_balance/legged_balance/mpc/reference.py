"""The plan and the estimate in the heading frame: what to track, and to linearize about."""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.estimation.ground import height_at, plane_normal
from legged_balance.mpc.horizon import Horizon
from legged_balance.mpc.model import Centroidal
from legged_gait.motion.sampling import path_at
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import surface_frame, to_vector, yaw_rotation
from legged_model.numerics.small_matrices import apply_transposed, product, put

ERROR_FADE = 1.0  # the nominal motion loses its velocity error over this time


class PlanArrays(NamedTuple):
    """The parts of a `GaitPlan` that kernels read."""

    times: Array
    positions: Array
    velocities: Array
    orientations: Array
    footholds: Array
    neutrals: Array
    normals: Array
    headings: Array
    freedom: Array
    lift: Array
    mapped: bool


class BodyReference(NamedTuple):
    """(segments + 1, 3), from now on."""

    way: Array  # the plan's path, from where it is now
    nominal: Array  # the centre of mass, as it will roughly go; z is the height to hold
    velocity: Array
    tilt: Array  # the reference's roll, pitch and yaw, from the heading frame
    drift: Vector3  # the velocity error now


class FootReference(NamedTuple):
    """One row a stance."""

    points: Array  # nominal, or real for a foot that stands
    neutrals: Array  # (stances, 2): from where the plan's path is now
    frames: Array  # (stances, 3, 3): of the ground
    origins: Array  # where the swing that leads to it starts, or the foot is now


@kernel
def heading_of(rotation: Rotation) -> float:
    return math.atan2(rotation[1, 0], rotation[0, 0])


@kernel
def attitude_in(heading: float, rotation: Rotation) -> Vector3:
    """Roll, pitch and yaw from the heading frame. The first two are a rotation vector."""
    yaw = heading_of(rotation)
    tilt = to_vector(product(yaw_rotation(-yaw), rotation))
    tilt[2] = (yaw - heading + math.pi) % math.tau - math.pi
    return tilt


@kernel
def body_reference(
    model: Centroidal, plan: PlanArrays, estimate: Estimate, horizon: Horizon, now: float
) -> BodyReference:
    knots, length, plane, com = (len(horizon.times), model.length, estimate.plane, estimate.com)
    speed, heading = length / model.time_scale, heading_of(estimate.rotation)
    axes = yaw_rotation(heading)
    way, nominal = np.empty((knots, 3)), np.empty((knots, 3))
    velocities, tilts = np.empty((knots, 3)), np.empty((knots, 3))
    start, drift, _ = path_at(plan.times, plan.positions, plan.velocities, plan.orientations, now)
    drift = estimate.com_velocity - drift
    # A trunk on round feet lies parallel to the ground; one on soles stays upright.
    lean = surface_frame(plane_normal(plane[3], plane[4]), 0.0)
    for knot in range(knots):
        time = horizon.times[knot]
        position, velocity, rotation = path_at(
            plan.times,
            plan.positions,
            plan.velocities,
            plan.orientations,
            now + time * model.time_scale,
        )
        put(way[knot], apply_transposed(axes, position - start) / length)
        lag = ERROR_FADE * model.time_scale * (1 - math.exp(-time / ERROR_FADE))
        for axis in range(2):
            position[axis] += com[axis] - start[axis] + lag * drift[axis]
        if not plan.mapped:
            position[2] += height_at(plane, position[0], position[1])
            velocity[2] += plane[3] * velocity[0] + plane[4] * velocity[1]
            rotation = product(lean, rotation) if model.axes == 3 else rotation
        put(nominal[knot], apply_transposed(axes, position - com) / length)
        put(velocities[knot], apply_transposed(axes, velocity) / speed)
        put(tilts[knot], attitude_in(heading, rotation))
    return BodyReference(way, nominal, velocities, tilts, apply_transposed(axes, drift) / speed)


@kernel
def foot_reference(
    model: Centroidal,
    plan: PlanArrays,
    estimate: Estimate,
    horizon: Horizon,
    body: BodyReference,
    foot_rotations: Array,
    now: float,
) -> FootReference:
    stances, length, plane, com = (horizon.stances, model.length, estimate.plane, estimate.com)
    count, heading = len(stances.leg), heading_of(estimate.rotation)
    axes = yaw_rotation(heading)
    points, origins = np.empty((count, 3)), np.empty((count, 3))
    neutrals, frames = np.empty((count, 2)), np.empty((count, 3, 3))
    start = path_at(plan.times, plan.positions, plan.velocities, plan.orientations, now)[0]
    for stance in range(count):
        leg, hold = stances.leg[stance], stances.hold[stance]
        neutral = apply_transposed(axes, plan.neutrals[leg, hold] - start) / length
        put(neutrals[stance], neutral[:2])
        foot = apply_transposed(axes, estimate.feet[leg] - com) / length
        turn = plan.headings[leg, hold]
        if stances.column[stance] < 0:
            point, turn = foot, heading_of(foot_rotations[leg])
        elif plan.mapped:
            point = apply_transposed(axes, plan.footholds[leg, hold] - com) / length
        else:
            middle = (stances.begin[stance] + min(stances.end[stance], horizon.times[-1] + 1)) / 2
            point = neutral + body.drift * (ERROR_FADE * (1 - math.exp(-middle / ERROR_FADE)))
            x = com[0] + length * (axes[0, 0] * point[0] + axes[0, 1] * point[1])
            y = com[1] + length * (axes[1, 0] * point[0] + axes[1, 1] * point[1])
            point[2] = (height_at(plane, x, y) - com[2]) / length
        put(points[stance], point)
        follows = stance > 0 and stances.leg[stance - 1] == leg
        put(origins[stance], points[stance - 1] if follows else foot)
        normal = plan.normals[leg, hold].copy() if plan.mapped else plane_normal(plane[3], plane[4])
        turn = turn - heading if model.axes == 6 else 0.0
        frame = surface_frame(apply_transposed(axes, normal), turn)
        for row in range(3):
            put(frames[stance, row], frame[row])
    return FootReference(points, neutrals, frames, origins)
