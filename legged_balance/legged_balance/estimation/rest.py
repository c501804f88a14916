"""Notices that the robot is at rest, and takes what the gyro reads then as its bias."""

import numpy as np

from legged_balance.estimation.body import LegOdometry
from legged_balance.estimation.raw_gyro import SPAN, RawGyro, turn_per_joint
from legged_balance.sensing.validator import DIFFERENCE_LAG, Reading
from legged_model.arrays import GRAVITY, Array, Flags, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import norm
from legged_model.robot import Robot

SMOOTHING = 0.15  # s
STILL_JOINT = 0.006  # rad from its smoothed position: above an encoder's noise, and a biped's sway
STILL_SPIN = 0.03  # rad/s, smoothed: above what `RawGyro` leaves of a bias, and below a real turn
SETTLING = 0.3  # s of stillness before it counts
PRIOR = 0.2  # s of readings that a bias of zero is worth
MEMORY = 30.0  # s: the bias wanders with temperature
WELL_MEASURED = 10.0  # s of rest, after which the prior is too small a share to turn a robot
MOVING_JOINT = 0.15  # rad in sqrt(L / g): the robot was found in mid-stride
SECOND_LOOK = 3 * DIFFERENCE_LAG  # s until velocities that come from positions are known
AT_REST = 0.06  # share by which one sample at rest may differ from g


def first_impression(reading: Reading, robot: Robot) -> tuple[bool, bool]:
    """From one reading: whether the accelerometer feels gravity alone, and whether legs move."""
    fastest = np.abs(reading.joint_velocities[robot.leg_joint_indices]).max()
    moving = bool(fastest * robot.time_scale > MOVING_JOINT)
    return abs(norm(reading.specific_force) / GRAVITY - 1) < AT_REST and not moving, moving


class RestDetector:
    """At rest, every foot is down, and neither the joints nor the body have moved for a while."""

    def __init__(self, first: Reading) -> None:
        self.gyro_bias = np.zeros(3)  # rad/s, in body axes
        self._smoothed = (first.joint_positions.copy(), np.zeros(3))  # the joints, and the spin
        self._last_positions = first.joint_positions
        self._turn_per_joint: Array | None = None  # of the body, over planted feet
        self._still_for, self._calibrated_for = 0.0, PRIOR
        self._raw, self._adopted = RawGyro(), False

    @property
    def unmeasured(self) -> float:
        """The share of the gyro's bias that is still unknown."""
        return PRIOR / self._calibrated_for

    @property
    def at_rest(self) -> bool:
        """As of the last `update`."""
        return self._still_for > SETTLING

    @property
    def knows_bias(self) -> bool:
        """Whether it is known well enough to hold a heading by."""
        return self._adopted or self._calibrated_for > WELL_MEASURED

    def adopt(self, bias: Vector3, seconds: float) -> None:
        """Start again from a bias that was measured over `seconds` of standing still."""
        self.gyro_bias, self._calibrated_for, self._adopted = bias.copy(), seconds, True
        self._raw.interrupt()

    def update(self, reading: Reading, legs: LegOdometry) -> None:
        """`legs` are of the tick before."""
        supported = False not in legs.contacts.touching.tolist()
        self._refine(reading, legs, supported)
        if not (supported and reading.has_imu):
            self._raw.interrupt()
        elif (bias := self._raw.update(reading, legs, self.gyro_bias)) is not None:
            self.gyro_bias, self._calibrated_for = bias, 2 * SPAN

    def _refine(self, reading: Reading, legs: LegOdometry, supported: bool) -> None:
        positions, seconds = reading.joint_positions, reading.elapsed
        spin, share = reading.angular_velocity - self.gyro_bias, low_pass_share(seconds, SMOOTHING)
        before, self._last_positions = self._last_positions, positions
        still = _still(self._smoothed, positions, reading.spinning, spin, share)
        self._still_for = self._still_for + seconds if still and supported else 0.0
        if not self.at_rest:
            self._turn_per_joint = None
            return
        if self._turn_per_joint is None:
            self._turn_per_joint = turn_per_joint(legs)
        # The controller turns the body to cancel a bias, which would hide it. The legs tell.
        unexplained = spin * seconds - self._turn_per_joint @ (positions - before)
        self._calibrated_for = min(self._calibrated_for + seconds, MEMORY)
        self.gyro_bias += unexplained / self._calibrated_for


@kernel
def _still(
    smoothed: tuple[Array, Vector3], positions: Array, ignored: Flags, spin: Vector3, share: float
) -> bool:
    still, (smooth_positions, smooth_spin) = True, smoothed
    for joint, position in enumerate(positions):
        smooth_positions[joint] += share * (position - smooth_positions[joint])
        still = still and (ignored[joint] or abs(position - smooth_positions[joint]) < STILL_JOINT)
    for axis in range(3):
        smooth_spin[axis] += share * (spin[axis] - smooth_spin[axis])
    return still and norm(smooth_spin) < STILL_SPIN
