"""Compiled leg kinematics. A leg is its joints' axes and origins at the stance, in the body frame.

Angles are offsets from the stance, and lengths are in units of the leg's reach. `points` holds the
joint origins and then the foot.
"""

import math

import numpy as np

from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import cross

MAX_ITERATIONS = 40
CONVERGED = 2e-5  # rad; the error left after such a step is of the order of its square
LARGEST_STEP = 0.5  # rad
POSTURE = 1e-8  # the pull of spare joints toward the stance: too weak to move a foot
TASKS = 7  # position, the sole's rotation, swivel


@kernel
def _dot(a: Vector3, b: Vector3) -> float:
    return float(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])


@kernel
def _between(start: Vector3, end: Vector3) -> Vector3:
    result = np.empty(3)
    for i in range(3):
        result[i] = end[i] - start[i]
    return result


@kernel
def _turn(axis: Vector3, cosine: float, sine: float, vector: Vector3) -> None:
    """Rodrigues' formula, in place."""
    x, y, z = vector[0], vector[1], vector[2]
    along = _dot(axis, vector) * (1 - cosine)
    vector[0] = x * cosine + (axis[1] * z - axis[2] * y) * sine + axis[0] * along
    vector[1] = y * cosine + (axis[2] * x - axis[0] * z) * sine + axis[1] * along
    vector[2] = z * cosine + (axis[0] * y - axis[1] * x) * sine + axis[2] * along


@kernel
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
            posed[j, k] = _dot(frame[:, k], axes[j])
        for row in range(3):
            _turn(posed[j], math.cos(angles[j]), math.sin(angles[j]), frame[row])
        for k in range(3):
            posed[count + j + 1, k] = posed[count + j, k]
            for row in range(3):
                posed[count + j + 1, k] += frame[row, k] * (points[j + 1, row] - points[j, row])


@kernel
def _angle_about(axis: Vector3, start: Vector3, end: Vector3) -> float:
    level = _dot(start, end) - _dot(start, axis) * _dot(end, axis)
    return math.atan2(_dot(axis, cross(start, end)), level)


@kernel
def _across(axis: Vector3, vector: Vector3) -> float:
    return math.sqrt(max(_dot(vector, vector) - _dot(vector, axis) ** 2, 0.0))


@kernel
def two_bone(axes: Array, points: Array, target: Vector3, angles: Array) -> None:
    """Closed form for a hip joint followed by two parallel ones, on the stance's branch.

    The first joint turns the leg's plane until it holds the target; the law of cosines then bends
    the knee, and the second joint aims the leg. The limits are not applied.
    """
    first, normal = axes[0], axes[1]
    goal, home = _between(points[0], target), _between(points[0], points[3])
    offset = _dot(normal, home) - _dot(normal, first) * _dot(goal, first)
    opening = math.acos(min(max(offset / (_across(first, normal) * _across(first, goal)), -1), 1))
    branch = math.copysign(1.0, _angle_about(first, normal, home))
    turn = _angle_about(first, normal, goal) - branch * opening
    angles[0] = (turn + math.pi) % math.tau - math.pi
    _turn(first, math.cos(turn), -math.sin(turn), goal)

    thigh, shin = _between(points[1], points[2]), _between(points[2], points[3])
    for k in range(3):
        goal[k] += points[0, k] - points[1, k]
    a, b, distance = _across(normal, thigh), _across(normal, shin), _across(normal, goal)
    bend = math.acos(min(max((distance**2 - a * a - b * b) / (2 * a * b), -1), 1))
    stance_bend = _angle_about(axes[2], thigh, shin)
    angles[2] = math.copysign(bend, stance_bend) - stance_bend
    _turn(axes[2], math.cos(angles[2]), math.sin(angles[2]), shin)
    for k in range(3):
        shin[k] += thigh[k]
    angles[1] = _angle_about(normal, shin, goal)


@kernel
def _linearize(
    posed: Array, count: int, knee: int, target: Vector3, sole: Rotation, pole: Vector3, rows: Array
) -> None:
    """Fill `rows` with each task's Jacobian and, in the last column, its error."""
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
    rows[6, count] = -_dot(posed[knee], pole)
    lever = cross(posed[knee], pole)
    for j in range(count):
        rows[6, j] = _dot(posed[j], lever) if j < knee else 0.0


@kernel
def _eliminate(system: Array) -> None:
    """Gauss-Jordan on a positive definite matrix; the last column becomes the solution."""
    count = len(system)
    for i in range(count):
        for k in range(count, i - 1, -1):
            system[i, k] /= system[i, i]
        for row in range(count):
            if row != i:
                for k in range(count, i - 1, -1):
                    system[row, k] -= system[row, i] * system[i, k]


@kernel
def refine(
    axes: Array,
    points: Array,
    bounds: Array,
    knee: int,
    weights: Array,
    target: Vector3,
    sole: Rotation,
    pole: Vector3,
    angles: Array,
) -> None:
    """Levenberg-Marquardt within bounds, from `angles` and in place.

    The damping is the error itself, which bounds the curvature that Gauss-Newton leaves out: it
    converges quadratically on a target in reach, and calmly on one that is not.
    """
    count = len(angles)
    posed, rows = np.empty((2 * count + 4, 3)), np.empty((TASKS, count + 1))
    system = np.empty((count, count + 1))
    for _ in range(MAX_ITERATIONS):
        pose_leg(axes, points, angles, posed)
        _linearize(posed, count, knee, target, sole, pole, rows)
        damping = 0.0
        for task in range(TASKS):
            damping += (weights[task] * rows[task, count]) ** 2
        for i in range(count):
            for k in range(count + 1):
                system[i, k] = 0.0
                for task in range(TASKS):
                    system[i, k] += weights[task] * rows[task, i] * rows[task, k]
            system[i, i] += POSTURE + 0.5 * math.sqrt(damping)
            system[i, count] -= POSTURE * angles[i]
            pull = system[i, count]
            if (angles[i] <= bounds[0, i] and pull < 0) or (angles[i] >= bounds[1, i] and pull > 0):
                system[i, i] += 1e9  # against its stop: the other joints must do the work
        _eliminate(system)
        largest, moved = LARGEST_STEP, 0.0
        for i in range(count):
            largest = max(largest, abs(system[i, count]))
        for i in range(count):
            step = system[i, count] * LARGEST_STEP / largest
            angle = min(max(angles[i] + step, bounds[0, i]), bounds[1, i])
            moved = max(moved, abs(angle - angles[i]))
            angles[i] = angle
        if moved < CONVERGED:
            return
