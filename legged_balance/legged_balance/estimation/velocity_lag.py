"""Undoes the filter that a motor's driver puts on its reported velocity.

Behind a first-order lag τ, the reported v misses the true velocity by τ dv/dt. The positions are
not filtered, so their rate of change tells τ. A running leg accelerates so hard that 8 ms of lag
would have leg odometry sink at 0.4 m/s.
"""

import numpy as np

from legged_balance.sensing.validator import Reading
from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

LONGEST = 0.03  # s
NEGLIGIBLE = 0.001  # s: as much as sampling alone makes of it
SMOOTHING = 0.002  # s, of dv/dt
TREND = 0.02  # s: τ is fitted to signals this smooth, in which the noise is small
MEMORY = 2.0  # s
PRIOR = 1.0  # (rad/s²)² s: the evidence that a lag of zero is worth


class VelocityLag:
    """`seconds` is τ."""

    def __init__(self, robot: Robot, first: Reading) -> None:
        self._joints, self.seconds = robot.leg_joint_indices.astype(np.int64), 0.0
        self._last = np.zeros((5, len(robot.stance)))  # q, v, dv/dt; the trends of dv/dt and miss
        self._last[0], self._last[1] = first.joint_positions, first.joint_velocities
        self._sums = np.zeros(2)

    def velocities(self, reading: Reading) -> Array:
        """The joints' true velocities, in rad/s."""
        now = (reading.joint_positions, reading.joint_velocities)
        velocities, self.seconds = _undo(self._last, self._sums, self._joints, now, reading.elapsed)
        return velocities


@kernel
def _undo(
    last: Array, sums: Array, legs: Indices, now: tuple[Array, Array], seconds: float
) -> tuple[Array, float]:
    (positions, reported), trend = now, low_pass_share(seconds, TREND)
    for joint, velocity in enumerate(reported):
        change = (velocity - last[1, joint]) / seconds
        miss = (positions[joint] - last[0, joint]) / seconds - (velocity + last[1, joint]) / 2
        last[0, joint], last[1, joint] = positions[joint], velocity
        last[2, joint] += low_pass_share(seconds, SMOOTHING) * (change - last[2, joint])
        last[3, joint] += trend * (change - last[3, joint])
        last[4, joint] += trend * (clamp(miss, -10.0, 10.0) - last[4, joint])
    fade = 1 - low_pass_share(seconds, MEMORY)
    sums[0], sums[1] = sums[0] * fade, sums[1] * fade
    for joint in legs:
        sums[0] += last[3, joint] * last[4, joint] * seconds
        sums[1] += last[3, joint] ** 2 * seconds
    lag = min(sums[0] / (sums[1] + PRIOR), LONGEST)
    lag = lag if lag > NEGLIGIBLE else 0.0
    return reported + lag * last[2], lag
