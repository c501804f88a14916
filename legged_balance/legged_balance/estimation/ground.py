"""The plane of the ground, from where the feet last stood."""

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import clamp, put
from legged_model.robot import Robot

RESPONSE = 1.0  # in sqrt(L / g)
LEVEL_PRIOR = 0.01  # in L²: feet in a row say nothing of the slope across it
DRIFT_RESPONSE = 2.0
SAME_FLOOR = 0.08  # of L
LEVEL = 0.998  # the normal's z: within 3.6°
STEEPEST = 1.2  # tangent


class Ground:
    def __init__(self, robot: Robot, feet: Array) -> None:
        self._robot = robot
        self.anchors = feet.copy()
        self.plane = np.zeros(5)  # a point on it, then its gradient
        self.plane[:3] = feet.mean(axis=0)
        self._floor = float(self.plane[2])
        self.normal: Vector3 = np.array([0.0, 0.0, 1.0])

    def update(self, feet: Array, rotations: Array, firmness: Array, seconds: float) -> None:
        robot = self._robot
        share = min(1.0, seconds / (RESPONSE * robot.time_scale))
        prior = LEVEL_PRIOR * robot.leg_length**2
        self.normal = _fit(
            self.anchors, self.plane, feet, rotations, firmness, robot.has_soles, prior, share
        )

    def remove_height_drift(self, seconds: float) -> float:
        """Lower the ground toward the floor that it is level with, and return by how much.

        Feet sink into the floor and skid on it, which leg odometry reads as a steady climb.
        """
        robot, height = self._robot, self.plane.item(2)
        drift = height - self._floor
        if abs(drift) > SAME_FLOOR * robot.leg_length or self.normal.item(2) < LEVEL:
            self._floor = height
            return 0.0
        drift *= min(1.0, seconds / (DRIFT_RESPONSE * robot.time_scale))
        self.anchors[:, 2] -= drift
        return drift


@kernel
def height_at(plane: Array, x: float, y: float) -> float:
    return float(plane[2] + plane[3] * (x - plane[0]) + plane[4] * (y - plane[1]))


@kernel
def plane_normal(slope_x: float, slope_y: float) -> Vector3:
    normal = np.empty(3)
    normal[2] = (1 + slope_x**2 + slope_y**2) ** -0.5
    normal[0], normal[1] = -slope_x * normal[2], -slope_y * normal[2]
    return normal


@kernel
def _fit(
    anchors: Array,
    plane: Array,
    feet: Array,
    rotations: Array,
    firmness: Array,
    soles: bool,
    prior: float,
    share: float,
) -> Vector3:
    legs = len(feet)
    for leg in range(legs):
        if firmness[leg] > 0.25:
            put(anchors[leg], feet[leg])
    for axis in range(3):
        plane[axis] = anchors[:, axis].sum() / legs
    if soles:  # two feet make no plane, but a flat sole lies in it
        for leg in range(legs):
            for axis in range(2):
                slope = -rotations[leg, axis, 2] / max(rotations[leg, 2, 2], 0.5)
                plane[3 + axis] += share * firmness[leg] * (slope - plane[3 + axis])
    else:
        xx, yy, xy, xz, yz = prior, prior, 0.0, 0.0, 0.0
        for leg in range(legs):
            x, y, z = (
                anchors[leg, 0] - plane[0],
                anchors[leg, 1] - plane[1],
                anchors[leg, 2] - plane[2],
            )
            xx, yy, xy, xz, yz = xx + x * x, yy + y * y, xy + x * y, xz + x * z, yz + y * z
        determinant = xx * yy - xy * xy
        plane[3] += share * (
            clamp((yy * xz - xy * yz) / determinant, -STEEPEST, STEEPEST) - plane[3]
        )
        plane[4] += share * (
            clamp((xx * yz - xy * xz) / determinant, -STEEPEST, STEEPEST) - plane[4]
        )
    return plane_normal(plane[3], plane[4])
