"""The plane of the ground, from where the feet last stood."""

import numpy as np

from legged_balance.estimation.dynamics import Feet
from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.planes import fit_plane, plane_normal
from legged_model.numerics.small_matrices import clamp, norm, put
from legged_model.robot import Robot

RESPONSE = 1.0  # of the gradient, in sqrt(L / g)
LEVEL_PRIOR = 0.01  # in L²
STEEPEST = 1.2  # gradient
ROCKING = 0.12  # rad in sqrt(L / g): a sole that turns faster is on an edge
PLANTED = 0.25  # firmness


class GroundEstimator:
    """`plane` and its unit `normal` are in `odom`. It starts level, through `feet`."""

    def __init__(self, robot: Robot, feet: Array) -> None:
        self._robot, self._footholds = robot, feet.copy()
        self.plane = np.append(feet.mean(axis=0), (0.0, 0.0))
        self.normal = plane_normal(self.plane)

    def rise(self, metres: float) -> None:
        """The body's height was corrected by so much, and the ground under it goes along."""
        self._footholds[:, 2] += metres

    def lay(self, plane: Array) -> None:
        """The ground is known to be this, wherever the feet were."""
        self.plane[:], self.normal = plane, plane_normal(plane)
        self._footholds[:, 2] = plane[2] + (self._footholds[:, :2] - plane[:2]) @ plane[3:]

    def update(
        self, points: Array, feet: Feet, bearing: tuple[Array, Array], seconds: float
    ) -> None:
        """The feet's `points` are in `odom`.

        `bearing` says, from 0 to 1, how far each foot tells the height, and each sole the slope.
        """
        robot = self._robot
        share = min(1.0, seconds / (RESPONSE * robot.time_scale))
        prior = 0.0 if robot.has_soles else LEVEL_PRIOR * robot.leg_length**2
        planted = (points, feet.rotations, feet.spins * (robot.time_scale / ROCKING), *bearing)
        self.normal = _follow(self.plane, self._footholds, planted, prior, share)


@kernel
def _follow(
    plane: Array,
    footholds: Array,
    feet: tuple[Array, Array, Array, Array, Array],
    prior: float,
    share: float,
) -> Vector3:
    """Gives the normal. With no `prior` the feet are soles: each of them lies in the plane."""
    points, rotations, spins, firmness, settled = feet
    for leg in range(len(points)):
        if firmness[leg] > PLANTED:
            put(footholds[leg], points[leg])
    fitted = fit_plane(footholds, (0.0, 0.0), prior)
    put(plane, fitted[:3])
    for axis in (3, 4):
        if prior:
            plane[axis] += share * (clamp(fitted[axis], -STEEPEST, STEEPEST) - plane[axis])
        for leg in range(0 if prior else len(points)):
            slope = -rotations[leg, axis - 3, 2] / max(rotations[leg, 2, 2], 0.5)
            plane[axis] += (
                share * settled[leg] / (1 + norm(spins[leg]) ** 4) * (slope - plane[axis])
            )
    return plane_normal(plane)
