"""A plan as a function of time: the body's pose, and the path of each foot."""

import numpy as np

from legged_gait.motion.ledges import swing_normal, under_swing
from legged_gait.plan import BodyPath, GaitPlan, Steps
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.rotations import from_quaternion, surface_frame
from legged_model.numerics.small_matrices import clamp, norm, put
from legged_model.numerics.triples import dot, moved, set_row


@kernel
def step_at(steps: Steps, leg: int, time: float) -> tuple[int, float]:
    """The step that a leg is taking or takes next, and the share of its time that has gone."""
    k = 0
    while k < steps.liftoff.shape[1] - 1 and steps.touchdown[leg, k] <= time:
        k += 1
    liftoff, touchdown = steps.liftoff[leg, k], steps.touchdown[leg, k]
    return k, (time - liftoff) / (touchdown - liftoff) if liftoff < time else 0.0


@kernel
def swing_shape(progress: float) -> tuple[float, float, float, float, float, float]:
    """The share of the chord covered and of the lift risen, each with two derivatives.

    Both start and end at rest, so a foot neither scuffs nor slams.
    """
    s = clamp(progress, 0.0, 1.0)
    arch = s * (1 - s)
    along = (s * s * (3 - 2 * s), 6 * arch, 6 - 12 * s)
    risen = (16 * arch**2, 32 * arch * (1 - 2 * s), 32 * (1 - 6 * arch))
    return along + risen


@kernel
def path_at(path: BodyPath, time: float) -> tuple[Vector3, Vector3, Rotation]:
    """Position, velocity and rotation on a `BodyPath`. It stays at its ends outside its times."""
    times, positions, velocities, orientations = path
    i = 0
    while i < len(times) - 2 and times[i + 1] < time:
        i += 1
    span = times[i + 1] - times[i]
    s = clamp((time - times[i]) / span, 0.0, 1.0)
    position, velocity = np.empty(3), np.empty(3)
    for axis in range(3):  # a cubic Hermite spline
        chord = positions[i + 1, axis] - positions[i, axis]
        early, late = velocities[i, axis] * span - chord, velocities[i + 1, axis] * span - chord
        position[axis] = positions[i, axis] + s * (chord + (1 - s) * (early * (1 - s) - late * s))
        velocity[axis] = (1 - s) * velocities[i, axis] + s * velocities[i + 1, axis]
    a, b = orientations[i], orientations[i + 1]
    same_sign = dot(a, b) + a[3] * b[3] >= 0
    blend = a * (1 - s) + b * (s if same_sign else -s)
    return position, velocity, from_quaternion(blend[0], blend[1], blend[2], blend[3])


def body_pose(plan: GaitPlan, time: float) -> tuple[Vector3, Rotation]:
    """The body frame's position (m) and rotation in the plan's frame, at `time` (s)."""
    position, _, rotation = path_at(plan.path, float(time))
    return position, rotation


def foot_poses(plan: GaitPlan, time: float) -> tuple[Array, Array]:
    """Each foot's contact point (legs, 3) and the frame of the ground under it (legs, 3, 3)."""
    return _foot_poses(plan.steps, float(time))


def foot_points(plan: GaitPlan, time: float) -> Array:
    """(legs, 3): each foot's contact point in the plan's frame, in metres, at `time` (s)."""
    return foot_poses(plan, time)[0]


def swing_path(plan: GaitPlan, leg: int, step: int = 0, samples: int = 12) -> Array:
    """Points along one step; none if that step is not planned."""
    liftoff, touchdown = plan.steps.liftoff[leg, step], plan.steps.touchdown[leg, step]
    if not np.isfinite(touchdown):
        return np.empty((0, 3))
    return np.array([foot_points(plan, t)[leg] for t in np.linspace(liftoff, touchdown, samples)])


@kernel
def _foot_poses(steps: Steps, time: float) -> tuple[Array, Array]:
    _, _, lift, footholds, _, normals, headings, _ = steps
    points, frames = np.empty((len(lift), 3)), np.empty((len(lift), 3, 3))
    for leg in range(len(lift)):
        k, progress = step_at(steps, leg, time)
        along, _, _, risen, _, _ = swing_shape(progress)
        up = swing_normal(steps, leg, k)
        under = under_swing(footholds[leg, k], footholds[leg, k + 1], up, progress)
        normal = _unit(normals[leg, k] * (1 - along) + normals[leg, k + 1] * along)
        frame = surface_frame(normal, headings[leg, k] * (1 - along) + headings[leg, k + 1] * along)
        set_row(points, leg, moved(under, lift[leg, k] * risen, up))
        for i in range(3):
            put(frames[leg, i], frame[i])
    return points, frames


@jitable
def _unit(vector: Vector3) -> Vector3:
    return vector / (norm(vector) + 1e-12)
