"""Compiled leg kinematics. A leg is its joints' axes and origins at the stance, in the body frame.

Angles are offsets from the stance, and lengths are in units of the leg's reach. `points` holds the
joint origins and then the foot.
"""

import math
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import inlined, jitable
from legged_model.numerics.rotations import wrap_angle
from legged_model.numerics.small_matrices import clamp, cross, norm, solve
from legged_model.numerics.triples import dot

MAX_ITERATIONS = 40
CONVERGED = 2e-5  # rad; the error left after such a step is of the order of its square
LARGEST_STEP = 0.5  # rad
POSTURE = 1e-8  # the pull of spare joints toward the stance: too weak to move a foot
TASKS = 7  # position, the sole's rotation, swivel


class LegChain(NamedTuple):
    """One leg, as `refine` takes it."""

    axes: Array  # (joints, 3)
    points: Array  # (joints + 1, 3)
    bounds: Array  # (2, joints): the least and the greatest angles
    knee: int  # which joint folds the leg
    weights: Array  # (TASKS,)


class FootTarget(NamedTuple):
    """What a leg is asked for, in the body frame."""

    position: Vector3
    sole: Rotation
    pole: Vector3  # a direction that the knee's plane should hold


@inlined
def _turn(axis: Vector3, cosine: float, sine: float, vector: Vector3) -> None:
    """Rodrigues' formula, in place."""
    x, y, z = vector[0], vector[1], vector[2]
    along = dot(axis, vector) * (1 - cosine)
    vector[0] = x * cosine + (axis[1] * z - axis[2] * y) * sine + axis[0] * along
    vector[1] = y * cosine + (axis[2] * x - axis[0] * z) * sine + axis[1] * along
    vector[2] = z * cosine + (axis[0] * y - axis[1] * x) * sine + axis[2] * along


@jitable
def pose_leg(axes: Array, points: Array, angles: Array, posed: Array) -> None:
    """Fill the rows of `posed`: n axes, n + 1 points, and the foot frame's three axes."""
    count = len(angles)
    frame = posed[2 * count + 1 : 2 * count + 4]
    for k in range(3):
        posed[count, k] = points[0, k]
        for row in range(3):
            frame[row, k] = 1.0 if row == k else 0.0
    for j in range(count):
        for k in range(3):
            posed[j, k] = dot(frame[:, k], axes[j])
        for row in range(3):
            _turn(posed[j], math.cos(angles[j]), math.sin(angles[j]), frame[row])
        for k in range(3):
            posed[count + j + 1, k] = posed[count + j, k]
            for row in range(3):
                posed[count + j + 1, k] += frame[row, k] * (points[j + 1, row] - points[j, row])


@jitable
def _angle_about(axis: Vector3, start: Vector3, end: Vector3) -> float:
    level = dot(start, end) - dot(start, axis) * dot(end, axis)
    return math.atan2(dot(axis, cross(start, end)), level)


@jitable
def _across(axis: Vector3, vector: Vector3) -> float:
    return math.sqrt(max(dot(vector, vector) - dot(vector, axis) ** 2, 0.0))


@jitable
def two_bone(axes: Array, points: Array, target: Vector3, angles: Array) -> None:
    """Closed form for a hip joint followed by two parallel ones, on the stance's branch.

    The first joint turns the leg's plane until it holds the target; the law of cosines then bends
    the knee, and the second joint aims the leg. The limits are not applied.
    """
    first, normal = axes[0], axes[1]
    goal, home = target - points[0], points[3] - points[0]
    offset = dot(normal, home) - dot(normal, first) * dot(goal, first)
    opening = math.acos(clamp(offset / (_across(first, normal) * _across(first, goal)), -1.0, 1.0))
    branch = math.copysign(1.0, _angle_about(first, normal, home))
    turn = _angle_about(first, normal, goal) - branch * opening
    angles[0] = wrap_angle(turn)
    _turn(first, math.cos(turn), -math.sin(turn), goal)

    thigh, shin = points[2] - points[1], points[3] - points[2]
    goal = goal + (points[0] - points[1])
    a, b, distance = _across(normal, thigh), _across(normal, shin), _across(normal, goal)
    bend = math.acos(clamp((distance**2 - a * a - b * b) / (2 * a * b), -1.0, 1.0))
    stance_bend = _angle_about(axes[2], thigh, shin)
    angles[2] = math.copysign(bend, stance_bend) - stance_bend
    _turn(axes[2], math.cos(angles[2]), math.sin(angles[2]), shin)
    angles[1] = _angle_about(normal, thigh + shin, goal)


@jitable
def _linearize(posed: Array, count: int, knee: int, goal: FootTarget, rows: Array) -> None:
    """Fill `rows` with each task's Jacobian and, in the last column, its error."""
    target, sole, pole = goal
    foot, frame = posed[2 * count], posed[2 * count + 1 : 2 * count + 4]
    for k in range(3):
        u, v = (k + 1) % 3, (k + 2) % 3
        rows[k, count] = target[k] - foot[k]
        rows[3 + k, count] = 0.0
        for axis in range(3):
            rows[3 + k, count] += (
                frame[axis, u] * sole[v, axis] - frame[axis, v] * sole[u, axis]
            ) / 2
        for j in range(count):
            origin = posed[count + j]
            rows[k, j] = posed[j, u] * (foot[v] - origin[v]) - posed[j, v] * (foot[u] - origin[u])
            rows[3 + k, j] = posed[j, k]
    rows[6, count] = -dot(posed[knee], pole)
    lever = cross(posed[knee], pole)
    for j in range(count):
        rows[6, j] = dot(posed[j], lever) if j < knee else 0.0


@inlined
def _weighted(weights: Array, rows: Array, i: int, k: int) -> float:
    """Element (i, k) of rowsᵀ diag(weights) rows."""
    total = 0.0
    for task in range(TASKS):
        total += weights[task] * rows[task, i] * rows[task, k]
    return total


@jitable
def refine(leg: LegChain, goal: FootTarget, angles: Array) -> None:
    """Levenberg-Marquardt within bounds, from `angles` and in place.

    The damping is the error itself, which bounds the curvature that Gauss-Newton leaves out: it
    converges quadratically on a target in reach, and calmly on one that is not.
    """
    axes, points, bounds, knee, weights = leg
    count = len(angles)
    posed, rows = np.empty((2 * count + 4, 3)), np.empty((TASKS, count + 1))
    hessian, pull = np.empty((count, count)), np.empty((count, 1))
    for _ in range(MAX_ITERATIONS):
        pose_leg(axes, points, angles, posed)
        _linearize(posed, count, knee, goal, rows)
        damping = POSTURE + 0.5 * norm(weights * rows[:, count])
        for i in range(count):
            for k in range(count):
                hessian[i, k] = _weighted(weights, rows, i, k)
            hessian[i, i] += damping
            pull[i, 0] = _weighted(weights, rows, i, count) - POSTURE * angles[i]
            at_lower, at_upper = angles[i] <= bounds[0, i], angles[i] >= bounds[1, i]
            if (at_lower and pull[i, 0] < 0) or (at_upper and pull[i, 0] > 0):
                hessian[i, i] += 1e9  # against its stop: the other joints must do the work
        steps = solve(hessian, pull)[:, 0]
        largest, moved = LARGEST_STEP, 0.0
        for step in steps:
            largest = max(largest, abs(step))
        for i in range(count):
            angle = clamp(angles[i] + steps[i] * LARGEST_STEP / largest, bounds[0, i], bounds[1, i])
            moved = max(moved, abs(angle - angles[i]))
            angles[i] = angle
        if moved < CONVERGED:
            return
