"""What the planted feet of a watched robot say of its motion, when no load is known.

A real leg bends, and its foot squashes, as the load on it changes. The joints don't show that, so a
foot that keeps its place seems to lurch, mostly one way, and the distance comes out short. Between
those lurches it is right. Constants are in units of g, L and sqrt(L / g).
"""

import numpy as np

from legged_balance.estimation.body import LegOdometry
from legged_balance.estimation.contacts import odometry_velocity
from legged_balance.estimation.dynamics import Feet
from legged_balance.estimation.kinematic_contacts import STILL_SPEED
from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.planes import plane_normal
from legged_model.robot import Robot

MEMORY = 0.15  # of a foot's velocity: shorter than a stance, so that the swing is forgotten
LURCH = 0.03  # from that velocity, which halves the trust: above the noise of a joint's speed
SURE_TRUST = 0.3  # with less, the IMU has a say in where planted feet are
ASTRAY = 0.2  # of steady motion through the ground: longer than a swing keeps its speed


class PlantedFeet:
    """Each tick calls `weigh` and `astray`, and then `hold` or `release`."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._recent: Array | None = None  # m/s: each foot's velocity over the ground, smoothed
        self._anchors: Array | None = None
        self._astray_for = 0.0

    def weigh(self, legs: LegOdometry, velocity: Vector3, seconds: float) -> tuple[Vector3, float]:
        """The `velocity` and `trust` of `legs`, with less from a foot that lurches.

        A change of a foot's velocity shows whatever the error of the body's `velocity` is. A sole
        is left its trust: it is mostly alone on the ground, and it rocks throughout a stance.
        """
        robot, trust, relative = self._robot, legs.contacts.trust, legs.dynamics.feet.velocities
        if self._recent is None:
            self._recent = relative + velocity
        share, lurch = low_pass_share(seconds, MEMORY * robot.time_scale), LURCH * robot.speed_scale
        self._steadiness = _steadiness(self._recent, relative + velocity, share, lurch)
        self._trust = trust if robot.has_soles else trust * self._steadiness
        return odometry_velocity(self._trust, relative)

    def astray(self, legs: LegOdometry, seconds: float) -> Vector3 | None:
        """The error of the body's velocity, once that is too great for any foot to seem planted.

        An impact that the accelerometer clips or misses leaves such an error. It shows as a lowest
        foot that sinks or rises steadily. A foot may slide along the ground, but not through it.
        """
        robot, recent = self._robot, self._recent
        if recent is None or self._trust.sum() > SURE_TRUST:
            self._astray_for = 0.0
            return None
        normal = plane_normal(legs.ground)
        lowest = int(np.argmin(legs.dynamics.feet.points @ normal))
        climb = float(recent[lowest] @ normal)
        evidence = self._steadiness[lowest] * seconds / robot.time_scale
        through = abs(climb) > STILL_SPEED * robot.speed_scale
        self._astray_for = max(self._astray_for + (evidence if through else -evidence), 0.0)
        if self._astray_for < ASTRAY:
            return None
        self._astray_for = 0.0
        recent -= climb * normal
        return climb * normal

    def hold(self, legs: LegOdometry, points: Array, seconds: float) -> Vector3:
        """The shift of the body that keeps the feet, now at `points`, where they were put.

        Another controller's joint velocities are often filtered or late, and their integral then
        misses the distance by several percent. The joint angles do not.
        """
        dynamics, trust, anchors = legs.dynamics, self._trust, self._anchors
        if anchors is None:  # no shift, but the first tick loads the kernel
            trust, anchors = 0 * trust, points
        shift = -_creep(dynamics.feet, dynamics.velocity, points - anchors, trust, seconds)
        self._anchors = points + shift
        return shift

    def release(self) -> None:
        """Something else places the body in this tick."""
        self._anchors = None


@kernel
def _steadiness(recent: Array, velocities: Array, share: float, lurch: float) -> Array:
    """From 0 to 1 for each foot. Updates `recent`."""
    steadiness = np.empty(len(recent))
    for leg in range(len(recent)):
        change = 0.0
        for axis in range(3):
            recent[leg, axis] += share * (velocities[leg, axis] - recent[leg, axis])
            change += (velocities[leg, axis] - recent[leg, axis]) ** 2
        steadiness[leg] = 1 / (1 + change / lurch**2)
    return steadiness


@kernel
def _creep(feet: Feet, velocity: Array, moved: Array, trust: Array, seconds: float) -> Vector3:
    """How far the trusted feet have `moved` beyond what they rolled."""
    creep, total = np.zeros(3), max(trust.sum(), SURE_TRUST)
    for leg in range(len(trust)):
        for axis in range(3):
            rolling = (feet.jacobians[leg, axis] * velocity).sum() - feet.velocities[leg, axis]
            creep[axis] += trust[leg] / total * (moved[leg, axis] - rolling * seconds)
    return creep
