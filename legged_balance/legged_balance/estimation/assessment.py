"""From the estimate to the support polygon, the ZMP, the capture point and their margins."""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.estimator import WRENCH_LAG, Estimate, RobotState
from legged_balance.support import zero_moment_point
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import jitable, kernel
from legged_model.numerics.pendulum import capture_point_of
from legged_model.numerics.planes import height_at
from legged_model.numerics.polygon import hull_indices, signed_margin
from legged_model.numerics.small_matrices import add_scaled, cross
from legged_model.robot import Robot

CORNERS = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]])
LOWEST_PENDULUM = 0.1  # of the standing height, so that a fallen robot's figures stay finite


class Assessment(NamedTuple):
    """The fields of the same names in `BalanceState`."""

    com_projection: Vector3
    zmp: Vector3
    zmp_valid: bool
    capture_point: Vector3
    support_polygon: Array
    static_margin: float
    zmp_margin: float
    capture_margin: float


def assess(robot: Robot, estimate: Estimate) -> Assessment:
    """Points are in `odom`, on the estimated ground."""
    state, touching = estimate.state, estimate.contacts.touching
    contacts = state.feet[touching]
    if robot.has_soles:
        halves = np.array([leg.sole for leg in robot.legs])[touching]
        axes = estimate.dynamics.feet.rotations[touching][:, :, :2].transpose(0, 2, 1)
        contacts = (contacts[:, None] + (CORNERS * halves[:, None]) @ axes).reshape(-1, 3)
    if estimate.forces.exact:  # foot forces tell it sooner than the body's motion does
        centre, wrench = state.com, foot_wrench(estimate)
    else:
        centre, wrench = state.com - state.com_velocity * WRENCH_LAG, estimate.wrench
    lowest = LOWEST_PENDULUM * robot.com_height
    return _assess(state, contacts, centre, wrench, robot.weight, lowest)


def foot_wrench(estimate: Estimate) -> Array:
    """The sum of the forces that the joints feel from the ground, about the centre of mass."""
    return _total_wrench(estimate.state, estimate.forces.wrenches, estimate.contacts.touching)


@kernel
def _total_wrench(state: RobotState, wrenches: Array, touching: Flags) -> Array:
    """About the centre of mass."""
    total = np.zeros(6)
    for leg in range(len(touching)):
        if touching[leg]:
            add_scaled(total, wrenches[leg], 1.0)
            add_scaled(total[3:], cross(state.feet[leg] - state.com, wrenches[leg, :3]), 1.0)
    return total


@kernel
def _assess(
    state: RobotState, contacts: Array, centre: Vector3, wrench: Array, weight: float, lowest: float
) -> Assessment:
    """The ground's `wrench` is about `centre`."""
    polygon, projection = contacts[hull_indices(contacts)], _on_ground(state.ground, state.com)
    height = max(state.com[2] - projection[2], lowest)
    capture = _on_ground(state.ground, capture_point_of(state.com, state.com_velocity, height))
    point, valid = zero_moment_point(centre, wrench[:3], wrench[3:], projection[2], weight)
    valid = valid and len(polygon) > 0
    zmp = _on_ground(state.ground, point) if valid else projection
    return Assessment(
        com_projection=projection,
        zmp=zmp,
        zmp_valid=valid,
        capture_point=capture,
        support_polygon=polygon,
        static_margin=signed_margin(projection[0], projection[1], polygon),
        zmp_margin=signed_margin(zmp[0], zmp[1], polygon) if valid else 0.0,
        capture_margin=signed_margin(capture[0], capture[1], polygon),
    )


@jitable
def _on_ground(ground: Array, point: Array) -> Vector3:
    return np.array([point[0], point[1], height_at(ground, point[0], point[1])])
