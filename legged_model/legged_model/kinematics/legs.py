"""Forward and inverse kinematics of the legs, in the body frame.

Joints between the root link and the hips (a waist above the pelvis) are taken to be at the stance.
"""

import math
from typing import NamedTuple

import numpy as np

from legged_model.arrays import Array, Flags, Indices, Vector3
from legged_model.kinematics.forward import posed
from legged_model.kinematics.inverse import TASKS, FootTarget, LegChain, pose_leg, refine, two_bone
from legged_model.kinematics.tendons import tendon_slot
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.small_matrices import clamp, cross, norm, put
from legged_model.robot import Leg, Robot

STRAIGHT_MARGIN = 0.05  # rad short of a straight knee, past which it could fold the wrong way
FURTHEST_TARGET = 3.0  # reaches; a target further out is drawn in along its direction
TENDON_SHARE = 0.1  # of a spare joint's effort that a pose may spend on bending its spring
# Squared weights against a foot's position. A leg that cannot do everything gives up the lightest.
SOLE_WEIGHT = 0.1
SHORT_LEG_SOLE_WEIGHT = 1e-4  # under six joints
SWIVEL_WEIGHT = 1e-3
TWO_JOINT_WEIGHTS = (3e-3, 1e-8, 1.0)


class _Legs(NamedTuple):
    """A row for each leg, padded to the longest. From `axes` on, a row is a `LegChain`."""

    counts: Indices  # of joints
    joints: Indices
    closed_form: Flags  # `two_bone` solves it
    axes: Array
    points: Array
    bounds: Array
    knees: Indices
    weights: Array


class LegKinematics:
    """All legs at once. Where legs differ in length, `joint_points` repeats the shorter's foot."""

    def __init__(self, robot: Robot) -> None:
        data, count = posed(robot), len(robot.legs)
        longest = max(len(leg.joints) for leg in robot.legs)
        self._scale = max(leg.reach for leg in robot.legs)
        self._ranges = np.array([robot.limits.lower, robot.stance, robot.limits.upper])
        self._legs = legs = _Legs(
            counts=np.array([len(leg.joints) for leg in robot.legs], dtype=np.int64),
            joints=np.zeros((count, longest), dtype=np.int64),
            closed_form=np.zeros(count, dtype=np.bool_),
            axes=np.zeros((count, longest, 3)),
            points=np.zeros((count, longest + 1, 3)),
            bounds=np.zeros((count, 2, longest)),
            knees=robot.knees,
            weights=np.zeros((count, TASKS)),
        )
        for i, leg in enumerate(robot.legs):
            size, joints = len(leg.joints), leg.joint_indices
            axes = data.J[3:, 6 + joints].T
            origins = [data.oMi[int(joint) + 2].translation for joint in joints]
            points = np.array([*origins, data.oMf[leg.frame].translation]) / self._scale
            legs.joints[i, :size], legs.axes[i, :size] = joints, axes
            legs.points[i, : size + 1] = points
            legs.bounds[i, :, :size] = _bounds(robot, leg)
            legs.weights[i] = _weights(leg, axes, points)
            if size == 3 and leg.sole is None:
                parallel = np.linalg.norm(np.cross(axes[1], axes[2])) < 1e-2
                legs.closed_form[i] = parallel and abs(axes[0] @ axes[1]) < 0.9
        # With no swivel, the knee's plane keeps this direction in it.
        self._pole = np.array([0.0, 0.0, 1.0] if robot.sprawling else [1.0, 0.0, 0.0])
        self._level, self._no_swivel = np.tile(np.eye(3), (count, 1, 1)), np.zeros(count)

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
        count = len(self._level)
        targets = (
            _own(feet, (count, 3)) / self._scale,
            self._level if sole_rotations is None else _own(sole_rotations, (count, 3, 3)),
            self._no_swivel if swivel is None else _own(swivel, (count,)),
        )
        q = _own(seed, self._ranges[1].shape)
        return _solve(self._legs, self._ranges, self._pole, targets, q)

    def joint_points(self, q: Array) -> Array:
        """(legs, joints + 1, 3): each joint's origin from the hip down, and then the foot."""
        stance = self._ranges[1]
        return _joint_points(self._legs, _own(q, stance.shape) - stance) * self._scale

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
    if robot.springs and (slot := tendon_slot(robot, leg)) is not None:
        give = (
            TENDON_SHARE * robot.limits.effort[joints[slot]] / robot.springs.stiffness[joints[slot]]
        )
        bounds[:, slot] = bounds[:, slot].clip(-give, give)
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


@jitable
def _swivelled(pole: Vector3, line: Vector3, angle: float) -> Vector3:
    """The part of `pole` across the line from hip to foot, turned about that line."""
    axis = line / (norm(line) + 1e-12)
    sideways = cross(axis, pole)
    return math.cos(angle) * cross(sideways, axis) + math.sin(angle) * sideways


@kernel
def _solve(
    legs: _Legs, ranges: Array, pole: Vector3, targets: tuple[Array, Array, Array], q: Array
) -> Array:
    """The rows of `ranges` are the lower limits, the stance and the upper limits."""
    lower, stance, upper = ranges[0], ranges[1], ranges[2]
    feet, soles, swivel = targets
    for j in range(len(q)):
        q[j] = clamp(q[j], lower[j], upper[j]) if math.isfinite(q[j]) else stance[j]
    for i in range(len(legs.counts)):
        leg = LegChain(legs.axes[i], legs.points[i], legs.bounds[i], legs.knees[i], legs.weights[i])
        line = feet[i] - leg.points[0]
        if not math.isfinite(norm(line) + swivel[i] + soles[i].sum()):
            continue
        line = line * min(1.0, FURTHEST_TARGET / norm(line))
        goal = FootTarget(leg.points[0] + line, soles[i], _swivelled(pole, line, swivel[i]))
        joints, angles = legs.joints[i], np.empty(legs.counts[i])
        if legs.closed_form[i]:
            two_bone(leg.axes, leg.points, goal.position, angles)
        for j in range(len(angles)):
            angle = angles[j] if legs.closed_form[i] else q[joints[j]] - stance[joints[j]]
            angle = angle if math.isfinite(angle) else 0.0
            angles[j] = clamp(angle, leg.bounds[0, j], leg.bounds[1, j])
        refine(leg, goal, angles)  # after an exact closed form, it returns at its first check
        for joint, angle in zip(joints, angles):
            if math.isfinite(angle):
                q[joint] = clamp(stance[joint] + angle, lower[joint], upper[joint])
    return q


@kernel
def _joint_points(legs: _Legs, offsets: Array) -> Array:
    result = np.empty(legs.points.shape)
    for leg, count in enumerate(legs.counts):
        angles, rows = np.empty(count), np.empty((2 * count + 4, 3))
        for j in range(count):
            angles[j] = offsets[legs.joints[leg, j]]
        pose_leg(legs.axes[leg], legs.points[leg], angles, rows)
        for j in range(len(result[leg])):
            put(result[leg, j], rows[count + min(j, count)])
    return result
