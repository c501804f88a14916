"""Moves the body over its feet, whichever way up they are. Rates are per sqrt(L / g)."""

import math

import numpy as np

from legged_gait.improvise.feet import Support
from legged_gait.limits.outline import standing_hull
from legged_gait.motion.placement import PlacedGround
from legged_gait.plan import BodyPath
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.description.rigid_bodies import FIRST_JOINT
from legged_model.kinematics.forward import link_frame
from legged_model.kinematics.legs import LegKinematics
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import from_vector, to_quaternion
from legged_model.numerics.small_matrices import cross
from legged_model.numerics.vectors import across, unit
from legged_model.robot import Robot

RESPONSE = 1.0  # at which errors of height and tilt close
SMOOTHING = 4.0  # at which the body's velocity follows what is wanted of it
REPULSION = 6.0  # at which the trunk regains its clearance
CLEARANCE = 0.55  # of what the trunk has when standing on the flat
KNEE_CLEARANCE = 0.12  # L
TUCK = 0.7  # rad of swivel
MOST_UNCONFORMED = 0.35  # rad from the feet's plane: any more and the legs could not reach
HORIZON = np.array([0.0, 0.3, 0.6, 1.0, 1.5, 2.0, 3.0, 4.0])  # the knots of a path


class BodyMotion:
    """The pose and the twist of the body frame, in the plan's frame."""

    def __init__(
        self, robot: Robot, position: Vector3, velocity: Vector3, rotation: Rotation
    ) -> None:
        self._robot = robot
        self.position, self.rotation = position, rotation
        self.velocity, self.spin = velocity, np.zeros(3)
        self.normal = rotation[:, 2].copy()  # of the plane of the feet
        self.left = rotation[:, 1].copy()  # of the way that it should be heading
        self._travel, self._turn = velocity, np.zeros(3)
        (trunk, radii), knees = _trunk_balls(robot), _knee_points(robot)
        self._hull = np.vstack([trunk, knees])
        self._is_knee = np.arange(len(self._hull)) >= len(trunk)
        belly = robot.com_height + np.min(trunk[:, 2] - radii)
        self._clearances = np.full(len(self._hull), KNEE_CLEARANCE * robot.leg_length)
        self._clearances[: len(trunk)] = CLEARANCE * belly + radii

    def steer(
        self,
        seconds: float,
        command: Vector3,
        support: Support,
        height: float,
        conform: float,
        world: PlacedGround,
    ) -> None:
        """Travel at `command` along the plane of the feet, and `height` above it.

        The heading is carried along the surface, by its mean normal at the feet. The feet's plane
        wobbles from step to step, and a heading carried on that would drift.
        """
        (feet, surface), (ground, placement) = support, world
        rate = 1 / self._robot.time_scale
        centre = feet.mean(axis=0)
        normal = np.linalg.eigh((feet - centre).T @ (feet - centre))[1][:, 0]
        self.normal = normal = normal * math.copysign(1.0, normal @ self.rotation[:, 2])
        self.left = unit(across(from_vector(command[2] * seconds * surface) @ self.left, surface))
        left = unit(across(self.left, normal))
        self._travel = command[0] * cross(left, normal) + command[1] * left
        self._turn = command[2] * normal
        rise = height - (self.position - centre) @ normal
        velocity = self._travel + RESPONSE * rate * rise * normal
        hull = placement.to_map(self.position + self._hull @ self.rotation.T)
        shortfalls = self._clearances - ground.distance(hull)
        if (near := shortfalls > 0).any():
            weights = shortfalls[near] ** 2 / shortfalls[near].sum()
            away = ground.normal(hull[near]) @ placement.rotation
            # A knee does not hold the body back: its leg will step on what is in the way.
            way = unit(self._travel)
            away -= np.outer(self._is_knee[near] * (away @ way), way)
            velocity += REPULSION * rate * weights @ away
        tilt = cross(self.rotation[:, 2].copy(), _up(normal, conform))
        tilt -= (left @ self.rotation[:, 0]) * normal
        share = low_pass_share(seconds, 1 / (SMOOTHING * rate))
        self.velocity = self.velocity + share * (velocity - self.velocity)
        self.spin = self.spin + share * (self._turn + RESPONSE * rate * tilt - self.spin)

    def path(self, time: float) -> BodyPath:
        """The travel goes on, and the corrections die away."""
        times, decay = self._robot.time_scale * HORIZON, RESPONSE / self._robot.time_scale
        fades, turns = np.exp(-decay * times)[:, None], times[:, None] * self._turn
        travels = np.array([from_vector(turn) for turn in turns]) @ self._travel
        velocities = travels + (self.velocity - self._travel) * fades
        strides = (velocities[:-1] + velocities[1:]) / 2 * np.diff(times)[:, None]
        positions = np.cumsum(np.vstack([self.position, strides]), axis=0)
        turns += (self.spin - self._turn) * (1 - fades) / decay
        orientations = [to_quaternion(from_vector(turn) @ self.rotation) for turn in turns]
        return BodyPath(time + times, positions, velocities, np.array(orientations))


def _up(normal: Vector3, conform: float) -> Vector3:
    """The normal, turned back toward the vertical by what the body does not conform."""
    sine = math.hypot(normal[0], normal[1])
    angle = (1 - conform) * min(math.asin(min(sine, 1.0)), MOST_UNCONFORMED)
    axis = np.array([normal[1], -normal[0], 0.0]) / (sine + 1e-12)
    return from_vector(angle * axis) @ normal


def _trunk_balls(robot: Robot) -> tuple[Array, Array]:
    """Centres and radii that span every shape that is not in a leg, and the hips."""
    in_legs = robot.leg_joint_indices + FIRST_JOINT
    shapes = [s for s in robot.shapes if link_frame(robot, s.link).parentJoint not in in_legs]
    hull, hips = standing_hull(robot, shapes), [leg.hip for leg in robot.legs]
    return np.vstack([hull.points, hips]), np.pad(hull.radii, (0, len(hips)))


def _knee_points(robot: Robot) -> Array:
    """Where the knees are when tucked in either way: the body must leave them that much room."""
    kinematics, legs = LegKinematics(robot), np.arange(len(robot.legs))
    feet = kinematics.feet(robot.stance)
    swivels = [np.full(len(legs), angle) for angle in (-TUCK, TUCK)]
    poses = [kinematics.solve(feet, robot.stance, swivel=swivel) for swivel in swivels]
    return np.vstack([kinematics.joint_points(pose)[legs, robot.knees] for pose in poses])
