"""The part of the estimator that can be replaced: where the body is, and how it moves."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from legged_balance.estimation.contacts import Contacts
from legged_balance.estimation.dynamics import BodyState, Dynamics
from legged_balance.sensing.validator import Reading
from legged_model.arrays import Array, Vector3
from legged_model.numerics.rotations import yaw_of, yaw_rotation


class LegOdometry(NamedTuple):
    """What the legs say of the body's motion in one tick."""

    velocity: Vector3  # m/s, in world axes: the body's, if the planted feet are still
    trust: float  # about the number of feet that are firmly planted; 0 in flight
    contacts: Contacts  # which feet those are
    dynamics: Dynamics  # each foot's place, velocity and Jacobian
    ground: Array  # the plane of the last footholds: a point in `odom`, then dz/dx and dz/dy


class BodyEstimator(Protocol):
    """Estimates the floating base. Each tick calls `predict`, and then `correct`.

    Contacts, foot forces and the centre of mass are worked out from what it returns. A state that
    is not finite stops the robot.
    """

    def reset(self, start: BodyState, reading: Reading) -> None:
        """Begin at `start`. It is called before the first tick, and may be called again."""

    def predict(self, reading: Reading) -> BodyState:
        """The state after `reading.elapsed` seconds more. The legs are posed with its rotation."""

    def correct(self, legs: LegOdometry) -> BodyState:
        """The same state, improved by what the legs say."""


class TrueState:
    """A `BodyEstimator` that is told the state, by a simulator or by motion capture.

    `source` gives it in any frame whose z is up. That frame is turned and shifted onto `odom`.
    """

    def __init__(self, source: Callable[[], BodyState]) -> None:
        self.source = source

    def reset(self, start: BodyState, reading: Reading) -> None:
        true = self.source()
        self._turn = yaw_rotation(yaw_of(start.rotation) - yaw_of(np.array(true.rotation)))
        self._shift = start.position - self._turn @ true.position

    def predict(self, reading: Reading) -> BodyState:
        position, *others = (self._turn @ each for each in self.source())
        self._state = BodyState(position + self._shift, *others)
        return self._state

    def correct(self, legs: LegOdometry) -> BodyState:
        return self._state
