"""Forward and inverse kinematics of the legs, in the body frame.

Joints between the root link and the hips (a waist above the pelvis) are taken to be at the stance.
"""

import math

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Flags, Indices
from legged_model.kinematics.inverse import TASKS, pose_leg, refine, two_bone
from legged_model.numerics.compiled import kernel
from legged_model.robot import Leg, Robot

STRAIGHT_MARGIN = 0.05  # rad short of a straight knee, past which it could fold the wrong way
FURTHEST_TARGET = 3.0  # reaches; a target further out is drawn in along its direction
# Squared weights against a foot's position. A leg that cannot do everything gives up the lightest.
SOLE_WEIGHT = 0.1
SHORT_LEG_SOLE_WEIGHT = 1e-4  # under six joints
SWIVEL_WEIGHT = 1e-3
TWO_JOINT_WEIGHTS = (3e-3, 1e-8, 1.0)


class LegKinematics:
    """All legs at once. Where legs differ in length, `joint_points` repeats the shorter's foot."""

    def __init__(self, robot: Robot) -> None:
        model, legs = robot.model, robot.legs
        data = model.createData()
        configuration = np.concatenate([pin.neutral(model)[:7], robot.stance])
        turn_axes = pin.computeJointJacobians(model, data, configuration)[3:, 6:].T
        pin.updateFramePlacements(model, data)

        longest = max(len(leg.joints) for leg in legs)
        self._stance = np.array(robot.stance)
        self._scale = max(leg.reach for leg in legs)
        self._counts = np.array([len(leg.joints) for leg in legs], dtype=np.int64)
        self._knees = np.array([leg.knee for leg in legs], dtype=np.int64)
        self._joints = np.zeros((len(legs), longest), dtype=np.int64)
        self._axes = np.zeros((len(legs), longest, 3))
        self._points = np.zeros((len(legs), longest + 1, 3))
        self._bounds = np.zeros((len(legs), 2, longest))
        self._weights = np.zeros((len(legs), TASKS))
        self._closed_form = np.zeros(len(legs), dtype=np.bool_)
        for i, leg in enumerate(legs):
            count, joints = len(leg.joints), leg.joint_indices
            axes = turn_axes[joints]
            origins = [data.oMi[int(joint) + 2].translation for joint in joints]
            points = np.array([*origins, data.oMf[leg.frame].translation]) / self._scale
            self._joints[i, :count], self._axes[i, :count] = joints, axes
            self._points[i, : count + 1] = points
            self._bounds[i, :, :count] = _bounds(robot, leg)
            self._weights[i] = _weights(leg, axes, points)
            if count == 3 and leg.sole is None:
                parallel = np.linalg.norm(np.cross(axes[1], axes[2])) < 1e-2
                self._closed_form[i] = parallel and abs(axes[0] @ axes[1]) < 0.9
        # With no swivel, the knee's plane keeps this direction in it.
        self._pole = np.array([0.0, 0.0, 1.0] if robot.sprawling else [1.0, 0.0, 0.0])
        self._level = np.tile(np.eye(3), (len(legs), 1, 1))
        self._no_swivel = np.zeros(len(legs))
        self._lower, self._upper = robot.limits.lower, robot.limits.upper

    def solve(
        self,
        feet: Array,
        seed: Array,
        sole_rotations: Array | None = None,
        swivel: Array | None = None,
    ) -> Array:
        """All joint positions that put each `Leg.frame` at `feet`, or as near as it can get.

        Soles are level unless `sole_rotations` says otherwise. `swivel` turns the knee's plane
        about the line from hip to foot, in legs with a joint to spare. Other joints keep their
        `seed`. The result is finite and within the limits, and no knee changes the way it bends.
        """
        legs = len(self._counts)
        return _solve(
            self._counts,
            self._joints,
            self._knees,
            self._closed_form,
            self._axes,
            self._points,
            self._bounds,
            self._weights,
            self._pole,
            self._stance,
            self._lower,
            self._upper,
            _own(feet, (legs, 3)) / self._scale,
            self._level if sole_rotations is None else _own(sole_rotations, (legs, 3, 3)),
            self._no_swivel if swivel is None else _own(swivel, (legs,)),
            _own(seed, self._stance.shape),
        )

    def joint_points(self, q: Array) -> Array:
        """(legs, joints + 1, 3): each joint's origin from the hip down, and then the foot."""
        offsets = _own(q, self._stance.shape) - self._stance
        points = _joint_points(self._counts, self._joints, self._axes, self._points, offsets)
        return points * self._scale

    def feet(self, q: Array) -> Array:
        """(legs, 3): the origin of each `Leg.frame`."""
        return self.joint_points(q)[:, -1].copy()


def _own(values: Array, shape: tuple[int, ...]) -> Array:
    """A copy in the one layout that the kernels are compiled for. They do not check sizes."""
    return np.array(values, dtype=np.float64, order="C").reshape(shape)


def _bounds(robot: Robot, leg: Leg) -> Array:
    joints = leg.joint_indices
    bounds = np.array([robot.limits.lower[joints], robot.limits.upper[joints]])
    bounds[0, leg.knee] = max(bounds[0, leg.knee], leg.knee_range[0] + STRAIGHT_MARGIN)
    bounds[1, leg.knee] = min(bounds[1, leg.knee], leg.knee_range[1] - STRAIGHT_MARGIN)
    bounds -= robot.stance[joints]
    return np.array([np.minimum(bounds[0], 0.0), np.maximum(bounds[1], 0.0)])


def _weights(leg: Leg, axes: Array, points: Array) -> Array:
    weights = np.zeros(TASKS)
    weights[:3] = TWO_JOINT_WEIGHTS if len(axes) == 2 else 1.0
    if leg.sole is not None:
        weights[3:6] = SOLE_WEIGHT if len(axes) >= 6 else SHORT_LEG_SOLE_WEIGHT
    elif len(axes) > 3:
        motions = np.linalg.svd(np.cross(axes, points[-1] - points[:-1]).T)[2]
        turns = motions[3:, : leg.knee] @ axes[: leg.knee]  # of the knee, while the foot is still
        if np.linalg.norm(np.cross(turns, axes[leg.knee])) > 0.2:
            weights[6] = SWIVEL_WEIGHT
    return weights


@kernel
def _swivelled(pole: Array, hip: Array, foot: Array, angle: float, result: Array) -> None:
    """The part of `pole` across the line from hip to foot, turned about that line."""
    length, along = 1e-12, 0.0
    for k in range(3):
        length += (foot[k] - hip[k]) ** 2
        along += (foot[k] - hip[k]) * pole[k]
    for k in range(3):
        u, v = (k + 1) % 3, (k + 2) % 3
        sideways = (foot[u] - hip[u]) * pole[v] - (foot[v] - hip[v]) * pole[u]
        result[k] = math.cos(angle) * (pole[k] - (foot[k] - hip[k]) * along / length)
        result[k] += math.sin(angle) * sideways / math.sqrt(length)


@kernel
def _solve(
    counts: Indices,
    joints: Indices,
    knees: Indices,
    closed_form: Flags,
    axes: Array,
    points: Array,
    bounds: Array,
    weights: Array,
    pole: Array,
    stance: Array,
    lower: Array,
    upper: Array,
    feet: Array,
    soles: Array,
    swivel: Array,
    q: Array,
) -> Array:
    for j in range(len(q)):
        q[j] = min(max(q[j], lower[j]), upper[j]) if math.isfinite(q[j]) else stance[j]
    leg_pole = np.empty(3)
    for leg in range(len(counts)):
        target, hip, limits = feet[leg], points[leg, 0], bounds[leg]
        distance, checksum = 0.0, swivel[leg]
        for k in range(3):
            distance += (target[k] - hip[k]) ** 2
            checksum += soles[leg, k, 0] + soles[leg, k, 1] + soles[leg, k, 2]
        if not math.isfinite(distance + checksum):
            continue
        for k in range(3):
            target[k] = hip[k] + (target[k] - hip[k]) * min(1, FURTHEST_TARGET / distance**0.5)
        angles = np.empty(counts[leg])
        for j in range(len(angles)):
            angles[j] = q[joints[leg, j]] - stance[joints[leg, j]]
        if closed_form[leg]:
            two_bone(axes[leg], points[leg], target, angles)
        for j in range(len(angles)):
            angle = angles[j] if math.isfinite(angles[j]) else 0.0
            angles[j] = min(max(angle, limits[0, j]), limits[1, j])
        _swivelled(pole, hip, target, swivel[leg], leg_pole)
        # After an exact closed form within the limits, this returns at its first check.
        refine(
            axes[leg], points[leg], limits, knees[leg], weights[leg], target, soles[leg], leg_pole,
            angles,
        )  # fmt: skip
        for j in range(len(angles)):
            joint = joints[leg, j]
            if math.isfinite(angles[j]):
                q[joint] = min(max(stance[joint] + angles[j], lower[joint]), upper[joint])
    return q


@kernel
def _joint_points(
    counts: Indices, joints: Indices, axes: Array, points: Array, offsets: Array
) -> Array:
    result = np.empty(points.shape)
    for leg in range(len(counts)):
        count = counts[leg]
        angles, posed = np.empty(count), np.empty((2 * count + 4, 3))
        for j in range(count):
            angles[j] = offsets[joints[leg, j]]
        pose_leg(axes[leg], points[leg], angles, posed)
        for j in range(points.shape[1]):
            for k in range(3):
                result[leg, j, k] = posed[count + min(j, count), k]
    return result
