"""What a random robot is made of. Everything is in the trunk's frame, at the zero pose."""

from dataclasses import dataclass
from typing import Literal

import pinocchio as pin

from legged_model.arrays import Vector3


@dataclass(frozen=True, eq=False)
class Motor:
    """A revolute joint. Its limits are in rad, N m and rad/s."""

    axis: Vector3
    bounds: tuple[float, float]
    effort: float
    velocity: float
    rezero: bool = True  # False for a joint that is held at zero: nothing else says where


@dataclass(frozen=True, eq=False)
class Part:
    """A link of one solid, and the joint that carries it."""

    name: str
    parent: str | None
    origin: Vector3
    motor: Motor | None  # None: fixed
    mass: float
    kind: Literal["box", "sphere"]
    size: Vector3  # full extents
    T_trunk_solid: pin.SE3
