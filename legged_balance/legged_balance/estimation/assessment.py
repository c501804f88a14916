"""From the estimate to the support polygon, the ZMP, the capture point and their margins."""

import math
from dataclasses import dataclass

import numpy as np

from legged_balance.estimation.estimator import WRENCH_LAG, Estimator
from legged_balance.estimation.ground import height_at
from legged_balance.support import zero_moment_point
from legged_model.arrays import GRAVITY, Array, Vector3
from legged_model.numerics.polygon import hull_indices, signed_margin
from legged_model.robot import Robot

CORNERS = np.array([[1.0, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]])
LOWEST_PENDULUM = 0.1  # of the standing height, so that a fallen robot's figures stay finite


@dataclass(frozen=True, eq=False)
class Assessment:
    """The fields of the same names in `BalanceState`."""

    com_projection: Vector3
    zmp: Vector3
    zmp_valid: bool
    capture_point: Vector3
    support_polygon: Array
    static_margin: float
    zmp_margin: float
    capture_margin: float


def capture_margin(robot: Robot, estimator: Estimator) -> float:
    """That one figure of `assess`, for less."""
    return signed_margin(*_capture_point(robot, estimator), _polygon(robot, estimator))


def assess(robot: Robot, estimator: Estimator) -> Assessment:
    com, plane = estimator.estimate.com, estimator.estimate.plane
    polygon = _polygon(robot, estimator)

    def on_ground(x: float, y: float) -> Vector3:
        return np.array([x, y, height_at(plane, x, y)])

    projection, capture = on_ground(com[0], com[1]), on_ground(*_capture_point(robot, estimator))
    point = zero_moment_point(*_ground_wrench(estimator), projection[2], robot.weight)
    zmp = on_ground(*point) if point is not None and len(polygon) else None
    return Assessment(
        com_projection=projection,
        zmp=projection if zmp is None else zmp,
        zmp_valid=zmp is not None,
        capture_point=capture,
        support_polygon=polygon,
        static_margin=signed_margin(com[0], com[1], polygon),
        zmp_margin=0.0 if zmp is None else signed_margin(zmp[0], zmp[1], polygon),
        capture_margin=signed_margin(capture[0], capture[1], polygon),
    )


def _polygon(robot: Robot, estimator: Estimator) -> Array:
    touching = estimator.contacts.touching
    contacts = estimator.estimate.feet[touching]
    if robot.has_soles:
        halves = np.array([leg.sole for leg in robot.legs])[touching]
        axes = estimator.terms.feet.rotations[touching][:, :, :2].transpose(0, 2, 1)
        contacts = (contacts[:, None] + (CORNERS[:, :2] * halves[:, None]) @ axes).reshape(-1, 3)
    return contacts.take(hull_indices(contacts), axis=0)


def _capture_point(robot: Robot, estimator: Estimator) -> tuple[float, float]:
    estimate = estimator.estimate
    (x, y, z), (speed_x, speed_y, _) = estimate.com.tolist(), estimate.com_velocity.tolist()
    height = max(z - height_at(estimate.plane, x, y), LOWEST_PENDULUM * robot.com_height)
    lead = math.sqrt(height / GRAVITY)
    return x + speed_x * lead, y + speed_y * lead


def _ground_wrench(estimator: Estimator) -> tuple[Vector3, Vector3, Vector3]:
    """A point, the ground's force, and its torque about that point.

    Foot forces tell it sooner than the body's motion does, where the torques are known.
    """
    estimate, touching = estimator.estimate, estimator.contacts.touching
    if not estimator.observer.sharp:
        then = estimate.com - estimate.com_velocity * WRENCH_LAG
        return then, estimator.wrench[:3], estimator.wrench[3:]
    wrenches = estimator.observer.forces[touching]
    moments = (estimate.feet[touching] - estimate.com).T @ wrenches[:, :3]
    torque = (moments - moments.T)[(1, 2, 0), (2, 0, 1)]
    total = wrenches.sum(axis=0)
    return estimate.com, total[:3], torque + total[3:] if len(total) > 3 else torque
