"""The robot at its zero pose, in the root link's frame, and chains of its joints.

A chain is posed by turning about axes that are fixed at the zero pose (a product of exponentials),
so nothing that follows can depend on how the description orients its link frames.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Indices, Vector3
from legged_model.description.outline import Outline, outline
from legged_model.description.rigid_bodies import build_model
from legged_model.description.tree import Description
from legged_model.description.urdf import solid_of
from legged_model.kinematics.forward import configuration

ROOT = -1  # the body that no joint moves; any other body has the index of its joint
HELD_MARGIN = 0.05  # of a held joint's range: resting on a stop would fight the servo
SAMPLES = 400  # poses that stand for a chain's range

Poses = dict[str, pin.SE3]  # of each link, by name


@dataclass(frozen=True, eq=False)
class Pose:
    """A chain at a batch of joint positions."""

    axes: Array  # (batch, joints, 3)
    origins: Array  # (batch, joints, 3)
    rotation: Array  # (batch, 3, 3) and
    translation: Array  # (batch, 3): how the last body has moved from the zero pose

    def point(self, at_zero: Vector3) -> Array:
        """(batch, 3): where a point of the last body has gone from its place at the zero pose."""
        return self.rotation @ at_zero + self.translation


@dataclass(frozen=True, eq=False)
class Chain:
    """Revolute joints in series. Bounds are finite: at most half a turn from `rest`."""

    joints: Indices
    axes: Array
    origins: Array
    lower: Array
    upper: Array

    def __len__(self) -> int:
        return len(self.joints)

    @property
    def rest(self) -> Array:
        """Mid-range. Unlike the zero pose, it does not depend on how the joints were zeroed."""
        return (self.lower + self.upper) / 2

    @cached_property
    def samples(self) -> Array:
        """(SAMPLES + 1, joints): mid-range, then fixed random positions within the bounds."""
        unit = np.random.default_rng(0).uniform(size=(SAMPLES, len(self)))
        return np.vstack([self.rest, self.lower + unit * (self.upper - self.lower)])

    @cached_property
    def _generators(self) -> tuple[Array, Array]:
        skews = np.array([pin.skew(axis) for axis in self.axes])
        return skews, skews @ skews

    def pose(self, positions: Array) -> Pose:
        """Forward kinematics for one row of joint positions, or for a batch of rows."""
        angles = np.atleast_2d(positions)[:, :, None, None]
        skews, squares = self._generators
        turns = np.eye(3) + np.sin(angles) * skews + (1 - np.cos(angles)) * squares
        rotation = np.broadcast_to(np.eye(3), (len(angles), 3, 3))
        translation = np.zeros((len(angles), 3))
        axes, origins = np.empty((2, len(angles), len(self), 3))
        for i, origin in enumerate(self.origins):
            axes[:, i], origins[:, i] = rotation @ self.axes[i], rotation @ origin + translation
            rotation = rotation @ turns[:, i]
            translation = origins[:, i] - rotation @ origin
        return Pose(axes, origins, rotation, translation)


class Skeleton:
    """A description that can be posed, before its legs are known. `held` fixes joints, in rad."""

    def __init__(self, description: Description, held: dict[str, float]) -> None:
        self.description = description
        self.joints = [joint for joint in description.joints if joint.moves]
        self.model = build_model(description, pin.SE3.Identity())
        self._data = self.model.createData()
        self.parents = [parent - 2 for parent in self.model.parents[2:]]
        self._frames = {f.name: i for i, f in enumerate(self.model.frames) if i > 0}
        self.body_of: dict[str, int] = {
            n: self.model.frames[i].parentJoint - 2 for n, i in self._frames.items()
        }
        self.trunk_links = [name for name, body in self.body_of.items() if body == ROOT]
        self.held = np.array([held.get(j.name, _held_position(j.bounds)) for j in self.joints])

    def link_poses(self, positions: Array) -> Poses:
        """T_root_link for each link, by name."""
        pin.framesForwardKinematics(self.model, self._data, configuration(positions))
        return {name: self._data.oMf[i].copy() for name, i in self._frames.items()}

    def centre_of_mass(self, positions: Array) -> Vector3:
        """In the root link's frame, in metres."""
        return np.array(pin.centerOfMass(self.model, self._data, configuration(positions)))

    def zeroed(self, joints: Iterable[int]) -> Poses:
        """Link poses with these joints at zero and every other one held."""
        positions = self.held.copy()
        positions[list(joints)] = 0.0
        return self.link_poses(positions)

    def chain(self, joints: list[int]) -> Chain:
        """These joints in series, with every other one held."""
        poses, members = self.zeroed(joints), [self.joints[i] for i in joints]
        bounds = np.array([joint.bounds or (-np.pi, np.pi) for joint in members])
        rest = bounds.mean(axis=1)
        return Chain(
            np.array(joints, dtype=np.int64),
            np.array([poses[joint.child].rotation @ joint.axis for joint in members]),
            np.array([poses[joint.child].translation for joint in members]),
            np.maximum(bounds[:, 0], rest - np.pi),
            np.minimum(bounds[:, 1], rest + np.pi),
        )

    def path_to(self, body: int) -> list[int]:
        """The joints from the root to a body."""
        return [joint - 2 for joint in self.model.supports[body + 2][2:]]

    def links_from(self, body: int) -> list[str]:
        """The links of a body and of every body beyond it."""
        bodies = {joint - 2 for joint in self.model.subtrees[int(body) + 2]}
        return [name for name, owner in self.body_of.items() if owner in bodies]

    def outline(self, links: Iterable[str], poses: Poses, source: str = "collision") -> Outline:
        """The "collision" or the "visual" shapes of these links, placed by `poses`."""
        parts = [self.description.links[name] for name in links]
        shapes = (k.shapes if source == "collision" else map(solid_of, k.visuals) for k in parts)
        return outline((shape, poses[shape.link]) for each in shapes for shape in each if shape)


def _held_position(bounds: tuple[float, float] | None) -> float:
    if bounds is None:
        return 0.0
    margin = HELD_MARGIN * min(bounds[1] - bounds[0], np.pi)
    return float(np.clip(0.0, bounds[0] + margin, bounds[1] - margin))
