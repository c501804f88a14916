"""A description's links and joints, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pinocchio as pin

from legged_model.arrays import Array, Vector3
from legged_model.robot import Shape, Visual


@dataclass(eq=False)
class Link:
    """A rigid part, in its own frame and in SI units."""

    name: str
    mass: float
    com: Vector3
    inertia: Array  # about the centre of mass, in the link's axes
    shapes: list[Shape] = field(default_factory=list)
    visuals: list[Visual] = field(default_factory=list)
    absent_meshes: list[str] = field(default_factory=list)  # of its collision shapes


@dataclass(frozen=True, eq=False)
class Joint:
    """What joins two links, in SI units. `axis` is a unit vector in the child's frame."""

    name: str
    kind: str  # revolute, continuous, prismatic or fixed
    parent: str
    child: str
    T_parent_child: pin.SE3  # at a joint position of zero
    axis: Vector3
    bounds: tuple[float, float] | None  # None: continuous, or a placeholder
    effort: float
    velocity: float
    damping: float
    friction: float
    mimics: str | None
    stops: tuple[float, float] | None = None  # the hard ones, where soft limits narrow `bounds`
    rotor: float = 0.0  # kg m² that its motor adds; zero if unknown
    spring_stiffness: float = 0.0  # N m/rad, of a spring beside the motor
    spring_reference: float = 0.0  # rad: where that spring is slack

    @property
    def moves(self) -> bool:
        """Whether it has a degree of freedom, and so a place in every joint array."""
        return self.kind != "fixed"


@dataclass(frozen=True, eq=False)
class Description:
    """A URDF as a tree of links and joints, before anything is known of legs."""

    name: str
    path: Path
    text: str
    root: str
    links: dict[str, Link]
    joints: tuple[Joint, ...]  # depth first
    imu_links: tuple[str, ...]  # those on which a Gazebo IMU sensor is declared
    warnings: tuple[str, ...]
    driven: frozenset[str] = frozenset()  # the joints that it gives a motor, if it names any
    from_mjcf: bool = False  # so a limit of zero was left out, and is no placeholder
    turns_meshes: bool = False  # the COLLADA files' up axes apply
    pose: Mapping[str, float] = field(default_factory=dict)  # in which its maker has it stand
    loops: tuple[str, ...] = ()  # links that a constraint ties to another branch

    def distances(self) -> dict[str, float]:
        """For each link, the metres from the root along the joints' offsets, whatever the pose."""
        distances = {self.root: 0.0}
        for joint in self.joints:
            step = float(np.linalg.norm(joint.T_parent_child.translation))
            distances[joint.child] = distances[joint.parent] + step
        return distances


def joint_motion(axis: Vector3, position: float, slides: bool) -> pin.SE3:
    """How a joint has moved its child from zero, at a position in rad, or in m if it slides."""
    motion = axis * position
    return pin.SE3(np.eye(3), motion) if slides else pin.SE3(pin.exp3(motion), np.zeros(3))
