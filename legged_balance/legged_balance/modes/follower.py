"""Leads joints to their targets, with a bounded speed and acceleration and no overshoot.

With e the way left to the smoothed target, a joint is steered to the speed

    v = sqrt(2 b |e| + (b / k)²) - b / k

from which braking at b stops it there. Near the target that is k |e|, so nothing chatters.
"""

import numpy as np

from legged_model.arrays import Array, Flags
from legged_model.kinematics.forward import posed
from legged_model.numerics.filters import low_pass_share
from legged_model.robot import Robot

ACCELERATION = 25.0  # rad/s²: a brisk wave
MOTOR_SPEED, MOTOR_EFFORT = 0.5, 0.3  # shares of its limits; the rest is for gravity and errors
# What a heavy part, such as all that is above a waist, may ask of the feet.
REACTION = 0.03  # m g L
MOMENTUM = 0.02  # m g L sqrt(L / g)
BRAKING = 0.7  # b, of the acceleration: the rest makes up for the lag
APPROACH = 16.0  # k, in 1/s
SPEED_LAG = 1 / (4 * APPROACH)  # s: damps the approach critically
SMOOTHING = 0.03  # s: the steps of a stream at 20 Hz or more do not show in the torque
LONGEST_STEP = 0.04  # s: after a stall, a joint goes on from where it was left
CLEARANCE = 0.01  # rad short of a hard stop
ENDLESS_CLEARANCE = 0.2  # rad: past its assumed travel, a joint would count as spinning
NEAR, SLOW = 1e-3, 0.01  # rad, and rad/s


class Follower:
    """For a sliding joint, read L for each radian. Arrays have every joint."""

    def __init__(self, robot: Robot) -> None:
        data, limits = posed(robot), robot.limits
        self._unit = unit = np.where(data.J[3:, 6:].any(axis=0), 1.0, robot.leg_length)
        inertia = np.diag(data.M)[6:]
        carried = np.maximum(inertia - robot.model.armature[6:], 1e-12)
        by_weight = robot.weight * robot.leg_length / (unit * carried)
        by_motor = MOTOR_EFFORT * limits.effort / inertia
        self._acceleration = np.min([ACCELERATION * unit, by_motor, REACTION * by_weight], axis=0)
        self._speed = np.minimum(
            MOTOR_SPEED * limits.velocity, MOMENTUM * robot.time_scale * by_weight
        )
        clearance = np.where(limits.endless, ENDLESS_CLEARANCE, CLEARANCE * unit)
        self._lowest = np.minimum(limits.lower + clearance, robot.stance)
        self._highest = np.maximum(limits.upper - clearance, robot.stance)
        self._smoothed = robot.stance.copy()
        self.motion = np.zeros((3, len(unit)))  # positions, velocities and accelerations
        self.motion[0] = robot.stance

    def start(self, joints: Flags, positions: Array, velocities: Array) -> None:
        """These joints go on from this motion."""
        self.motion[0, joints] = self._smoothed[joints] = positions[joints]
        self.motion[1, joints], self.motion[2, joints] = velocities[joints], 0.0

    def advance(self, targets: Array, speed: float, seconds: float) -> None:
        """Move on, at no more than `speed` rad/s. A target past a limit is clamped."""
        position, velocity, acceleration = self.motion
        seconds = min(seconds, LONGEST_STEP)
        targets = targets.clip(self._lowest, self._highest)
        self._smoothed += low_pass_share(seconds, SMOOTHING) * (targets - self._smoothed)
        left, braking = self._smoothed - position, BRAKING * self._acceleration
        stoppable = np.sqrt(2 * braking * np.abs(left) + (braking / APPROACH) ** 2)
        fastest = np.minimum(self._speed, speed * self._unit)
        wanted = np.copysign(np.minimum(stoppable - braking / APPROACH, fastest), left)
        change = (wanted - velocity) / max(SPEED_LAG, seconds)
        acceleration[:] = change.clip(-self._acceleration, self._acceleration)
        velocity += acceleration * seconds
        position += velocity * seconds

    def still(self) -> Flags:
        """Which joints have come to rest."""
        return np.asarray(np.abs(self.motion[1]) < SLOW * self._unit)

    def rests_at(self, positions: Array) -> Flags:
        """Which joints have come to rest there."""
        near = np.abs(self.motion[0] - positions.clip(self._lowest, self._highest))
        return np.asarray(self.still() & (near < NEAR * self._unit))
