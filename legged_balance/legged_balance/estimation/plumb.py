"""Which way is down, from the IMU alone: the legs of a fallen robot tell nothing."""

import numpy as np

from legged_balance.sensing.validator import Reading
from legged_model.arrays import GRAVITY
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.rotations import from_vector
from legged_model.numerics.small_matrices import norm

SMOOTHING = 0.05  # s
STILL_SPIN = 0.3  # rad/s
STILL_FORCE = 0.3  # of g, by which the accelerometer may be off
SETTLING = 0.2  # s
MEMORY = 1.0  # s: of the accelerometer, against the gyro


class Plumb:
    """A complementary filter. When the trunk comes to rest, it starts again."""

    def __init__(self) -> None:
        self._force, self._recent, self._spin = np.array([0, 0, GRAVITY]), np.zeros(3), np.zeros(3)
        self._still_for = 0.0
        self.down = np.array([0.0, 0.0, -1.0])  # in body axes

    @property
    def is_still(self) -> bool:
        """Whether the trunk has been at rest for long enough to know `down`."""
        return self._still_for > SETTLING

    def forget(self) -> None:
        """It is about to miss some readings."""
        self._still_for = 0.0

    def update(self, reading: Reading, is_moved: bool) -> None:
        """While the joints are `moved`, a pause is too short to start again."""
        seconds, force = reading.elapsed, reading.specific_force
        share = low_pass_share(seconds, SMOOTHING)
        self._spin += share * (reading.angular_velocity - self._spin)
        self._recent += share * (force - self._recent)
        feels_gravity = abs(norm(self._recent) / GRAVITY - 1) < STILL_FORCE
        still = feels_gravity and norm(self._spin) < STILL_SPIN and not is_moved
        self._still_for = self._still_for + seconds if still else 0.0
        memory = min(self._still_for, MEMORY) if still else MEMORY
        self._force = self._force @ from_vector(reading.angular_velocity * seconds)
        self._force += min(seconds / memory, 1.0) * (force - self._force)
        self.down = self._force / -(norm(self._force) + 1e-9)
