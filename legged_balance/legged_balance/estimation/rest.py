"""Notices that the robot is at rest, and takes what the gyro reads then as its bias."""

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import norm

SMOOTHING = 0.15  # s
STILL_JOINT = 0.004  # rad from its smoothed position: above an encoder's noise
STILL_SPIN = 0.03  # rad/s, smoothed: above a cheap gyro's bias, and below a deliberate turn
SETTLING = 0.3  # s of stillness before it counts
PRIOR = 0.2  # s of readings that a bias of zero is worth
MEMORY = 30.0  # s: the bias wanders with temperature


class RestDetector:
    def __init__(self, positions: Array) -> None:
        self.gyro_bias = np.zeros(3)
        self._positions = positions.copy()
        self._last_positions = positions
        self._spin = np.zeros(3)
        self._turn_per_joint: Array | None = None  # of the body, over planted feet
        self._still_for = 0.0
        self._calibrated_for = PRIOR

    @property
    def at_rest(self) -> bool:
        return self._still_for > SETTLING

    def update(
        self, positions: Array, gyro: Vector3, jacobians: Array, supported: bool, seconds: float
    ) -> None:
        """`jacobians` are the feet's, at their contact points."""
        spin = gyro - self.gyro_bias
        share = seconds / (seconds + SMOOTHING)
        before, self._last_positions = self._last_positions, positions
        still = _still(self._positions, positions, self._spin, spin, share)
        self._still_for = self._still_for + seconds if still and supported else 0.0
        if not self.at_rest:
            self._turn_per_joint = None
            return
        if self._turn_per_joint is None:
            rows = jacobians.reshape(-1, jacobians.shape[2])
            self._turn_per_joint = -np.linalg.pinv(rows[:, :6], rcond=1e-3)[3:] @ rows[:, 6:]
        # The controller turns the body to cancel a bias, which would hide it. The legs tell.
        unexplained = spin * seconds - self._turn_per_joint @ (positions - before)
        self._calibrated_for = min(self._calibrated_for + seconds, MEMORY)
        self.gyro_bias += unexplained / self._calibrated_for


@kernel
def _still(
    smooth_positions: Array, positions: Array, smooth_spin: Vector3, spin: Vector3, share: float
) -> bool:
    still = True
    for joint in range(len(positions)):
        smooth_positions[joint] += share * (positions[joint] - smooth_positions[joint])
        still = still and abs(positions[joint] - smooth_positions[joint]) < STILL_JOINT
    for axis in range(3):
        smooth_spin[axis] += share * (spin[axis] - smooth_spin[axis])
    return still and norm(smooth_spin) < STILL_SPIN
