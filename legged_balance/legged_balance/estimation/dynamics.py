"""The rigid-body terms of one instant, from Pinocchio.

They are taken in a frame that has the world's axes and moves with the body's origin, so nothing
depends on where the robot is or how fast it goes. A generalized velocity is the body's linear and
angular velocity in body axes, then the joints'.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Flags, Indices, Rotation, Vector3
from legged_model.kinematics.forward import configuration, locked_turns
from legged_model.numerics.compiled import inlined, jitable, kernel
from legged_model.numerics.rotations import to_quaternion
from legged_model.numerics.small_matrices import (
    add_scaled,
    apply_transposed,
    clamp,
    cross,
    norm,
    product,
    put,
    solve,
)
from legged_model.numerics.triples import dot
from legged_model.robot import Robot

SINGULARITY_DAMPING = 0.01  # of L: keeps the inverse Jacobian of a straight leg bounded
TIPPED = 0.04  # rad from the ground, beyond which a sole surely touches with one edge alone


class BodyState(NamedTuple):
    """The body frame in `odom`. Vectors are in world axes."""

    position: Vector3  # m
    rotation: Rotation  # from body axes to world axes
    velocity: Vector3  # m/s
    angular_velocity: Vector3  # rad/s


class RobotArrays(NamedTuple):
    """What kernels, which can't take a `Robot`, need to know of one. SI units."""

    leg_joints: Indices  # (legs, most joints), padded with -1
    moved_by: Flags  # (legs, generalized velocities)
    radii: Array  # of round feet
    effort: Array  # the limit of each joint
    speed: Array  # the limit of each joint
    damping: Array
    friction: Array
    locked: Array  # see `locked_turns`
    half_sole: float  # from a sole's centre to its toe; 0 for round feet
    axes: int  # a foot pushes along 3 axes; a sole also turns about 3
    length: float  # L
    time_scale: float  # sqrt(L / g)
    weight: float


class Feet(NamedTuple):
    """World axes. Rows of a Jacobian are linear, then angular."""

    points: Array  # (legs, 3): the contact point, from the body's origin
    rotations: Array  # (legs, 3, 3)
    velocities: Array  # (legs, 3): of the foot's material at the contact point
    spins: Array  # (legs, 3): its angular velocity
    jacobians: Array  # (legs, axes, generalized velocities): of the foot's frame
    contact_jacobians: Array  # the same at the contact point, where a round foot rolls
    inverses: Array  # (legs, most joints, axes): damped, of the leg's own columns
    drift: Array  # (legs, axes): acceleration with no generalized acceleration


class Dynamics(NamedTuple):
    """The terms of M a + bias = joint torques + Σ Jᵀ (contact wrench), in SI units."""

    mass_matrix: Array
    bias: Array  # gravity and Coriolis, less what springs give
    com: Vector3  # from the body's origin
    momentum: Array  # linear, then angular about the centre of mass
    velocity: Array  # generalized
    feet: Feet


@functools.lru_cache(maxsize=8)
def robot_arrays(robot: Robot) -> RobotArrays:
    """The same object for each call: do not change it."""
    model, limits = robot.model, robot.limits
    joints = np.full((len(robot.legs), max(len(leg.joints) for leg in robot.legs)), -1)
    moved_by = np.zeros((len(robot.legs), model.nv), bool)
    moved_by[:, :6] = True
    for index, leg in enumerate(robot.legs):
        joints[index, : len(leg.joints)] = leg.joint_indices
        chain = list(model.supports[model.frames[leg.frame].parentJoint])[2:]
        moved_by[index, [model.idx_vs[joint] for joint in chain]] = True
    return RobotArrays(
        leg_joints=joints,
        moved_by=moved_by,
        radii=robot.foot_radii.astype(float),
        effort=np.array(limits.effort),
        speed=np.array(limits.velocity),
        damping=np.array(model.damping[6:]),
        friction=np.array(model.friction[6:]),
        locked=locked_turns(robot),
        half_sole=0.0 if robot.legs[0].sole is None else float(robot.legs[0].sole[0]),
        axes=6 if robot.has_soles else 3,
        length=float(robot.leg_length),
        time_scale=robot.time_scale,
        weight=float(robot.weight),
    )


class RigidBodyModel:
    """Pinocchio's model of the robot, with its workspace."""

    def __init__(self, robot: Robot) -> None:
        self._model, self._data = robot.model.copy(), robot.model.createData()
        self._robot, self._frames = robot_arrays(robot), [leg.frame for leg in robot.legs]
        self._configuration, data = configuration(robot.stance), self._data
        # Views of Pinocchio's own memory, which take as long to ask for as to fill.
        self._twists, self._terms = (data.J.T, data.dJ.T), (data.M, data.nle, data.com[0])
        self._rotors, self._springs = self._model.armature[6:], robot.springs

    def set_rotors(self, inertias: Array) -> None:
        """What each joint has to accelerate besides the links, in kg m²."""
        self._rotors[:] = inertias

    @property
    def placements(self) -> Sequence[pin.SE3]:
        """Each joint's frame, as the last `evaluate` left it."""
        return list(self._data.oMi)

    def evaluate(
        self, body: BodyState, positions: Array, velocities: Array, up: Vector3
    ) -> Dynamics:
        """For this motion of the joints. Round feet touch ground whose normal is `up`."""
        model, data, q = self._model, self._data, self._configuration
        velocity = _fill(q, body.rotation, body.angular_velocity, positions, velocities)
        pin.computeAllTerms(model, data, q, velocity)
        placements = np.array(
            [pin.updateFramePlacement(model, data, frame).homogeneous for frame in self._frames]
        )
        feet = _feet(self._robot, placements, *self._twists, velocity, up)
        (mass_matrix, bias, com), momentum = self._terms, data.hg.vector.copy()
        if self._springs:
            bias[6:] -= self._springs.torques(positions)
        return Dynamics(
            mass_matrix.copy("C"), bias.copy(), com.copy(), momentum, velocity, Feet(*feet)
        )


@kernel
def _fill(
    q: Array, rotation: Rotation, spin: Vector3, positions: Array, velocities: Array
) -> Array:
    """Sets Pinocchio's configuration `q`, and returns the generalized velocity."""
    put(q[3:], to_quaternion(rotation))
    put(q[7:], positions)
    velocity = np.zeros(6 + len(velocities))
    put(velocity[3:], apply_transposed(rotation, spin))
    put(velocity[6:], velocities)
    return velocity


@kernel
def _feet(
    robot: RobotArrays,
    placements: Array,
    twists: Array,
    twist_rates: Array,
    velocity: Array,
    up: Vector3,
) -> tuple[Array, ...]:
    """The fields of `Feet`. A row of `twists` is what one velocity does, about the origin."""
    legs, size, axes = len(placements), len(velocity), robot.axes
    feet = Feet(
        np.empty((legs, 3)),
        np.empty((legs, 3, 3)),
        np.zeros((legs, 3)),
        np.zeros((legs, 3)),
        np.zeros((legs, axes, size)),
        np.zeros((legs, axes, size)),
        np.zeros((legs, robot.leg_joints.shape[1], axes)),
        np.zeros((legs, axes)),
    )
    centre, twist, rate = np.empty(3), np.empty(6), np.empty(6)
    jacobians, contact_jacobians = feet.jacobians, feet.contact_jacobians
    for leg in range(legs):
        for i in range(3):
            centre[i] = placements[leg, i, 3]
            feet.points[leg, i] = centre[i] - robot.radii[leg] * up[i]
            for j in range(3):
                feet.rotations[leg, i, j] = placements[leg, i, j]
        twist[:], rate[:] = 0.0, 0.0
        point = feet.points[leg]
        for column in range(size):
            if robot.moved_by[leg, column]:
                column_twist = twists[column]
                for axis in range(6):
                    twist[axis] += column_twist[axis] * velocity[column]
                    rate[axis] += twist_rates[column, axis] * velocity[column]
                for axis in range(axes):
                    jacobians[leg, axis, column] = _moved(column_twist, centre, axis)
                    contact_jacobians[leg, axis, column] = _moved(column_twist, point, axis)
        for axis in range(axes):
            feet.drift[leg, axis] = _moved(rate, centre, axis)
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            feet.velocities[leg, i], feet.spins[leg, i] = _moved(twist, point, i), twist[3 + i]
            feet.drift[leg, i] += twist[3 + j] * _moved(twist, centre, k)
            feet.drift[leg, i] -= twist[3 + k] * _moved(twist, centre, j)
        rotation = feet.rotations[leg]
        locked = product(rotation, product(robot.locked, rotation.T.copy()))
        _invert(jacobians[leg], robot.leg_joints[leg], robot.length, locked, feet.inverses[leg])
        if axes == 6:
            _rock(robot, rotation, twist[3:], up, feet.velocities[leg])
    return feet[:]


@jitable
def _rock(
    robot: RobotArrays, rotation: Rotation, spin: Vector3, up: Vector3, velocity: Vector3
) -> None:
    """A tipped sole stands on its toe or its heel, so `velocity` becomes that edge's.

    A line of contact may roll as it likes, so its `rotation` loses the roll.
    """
    ahead = rotation[:, 0].copy()
    toe_down = clamp(-dot(ahead, up) / TIPPED, -1.0, 1.0)
    add_scaled(velocity, cross(spin, ahead), toe_down * robot.half_sole)
    if robot.locked[0, 0] > 0.5:
        left = cross(up, ahead)
        put(rotation[:, 1], left / norm(left))
        put(rotation[:, 2], cross(ahead, left) / norm(left))


@inlined
def _moved(twist: Array, point: Vector3, axis: int) -> float:
    """One component of the same twist, taken at `point`."""
    if axis >= 3:
        return float(twist[axis])
    j, k = (axis + 1) % 3, (axis + 2) % 3
    return float(twist[axis] + twist[3 + j] * point[k] - twist[3 + k] * point[j])


@jitable
def _invert(jacobian: Array, joints: Indices, length: float, locked: Array, inverse: Array) -> None:
    """Jᵀ (J Jᵀ + λ² I)⁻¹, with λ in metres for linear rows and in radians for angular ones.

    λ is huge about the `locked` axes, so nothing else is given up for them.
    """
    axes = len(jacobian)
    own = np.zeros((axes, len(joints)))
    for axis in range(axes):
        for slot in range(len(joints)):
            if joints[slot] >= 0:
                own[axis, slot] = jacobian[axis, 6 + joints[slot]]
    gram = product(own, own.T.copy())
    for axis in range(axes):
        gram[axis, axis] += (SINGULARITY_DAMPING * (length if axis < 3 else 1.0)) ** 2
        for other in range(3 if axis >= 3 else 0):
            gram[axis, 3 + other] += 1e4 * locked[axis - 3, other]
    transposed = solve(gram, own)
    for axis in range(axes):
        for slot in range(len(joints)):
            inverse[slot, axis] = transposed[axis, slot]
