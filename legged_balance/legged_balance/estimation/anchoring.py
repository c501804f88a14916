"""Keeps a watched robot's planted feet where they were put.

Another controller's joint velocities are often filtered or late, and their integral then misses
the distance by several percent. The joint angles do not.
"""

import numpy as np

from legged_balance.estimation.dynamics import Terms
from legged_model.arrays import Array, Vector3

SURE_WEIGHT = 0.3  # of all feet together; with less, the IMU has a say too


class Anchoring:
    def __init__(self) -> None:
        self._feet: Array | None = None

    def release(self) -> None:
        self._feet = None

    def correction(self, terms: Terms, origin: Vector3, weights: Array, seconds: float) -> Vector3:
        """What to add to the position. `origin` is the body's, before that."""
        feet = origin + terms.feet.points
        shift = np.zeros(3)
        if self._feet is not None:
            rolling = terms.feet.jacobians[:, :3] @ terms.velocity - terms.feet.velocities
            creep = feet - self._feet - rolling * seconds
            shift -= weights @ creep / max(weights.sum(), SURE_WEIGHT)
        self._feet = feet + shift
        return shift
