"""Takes the jump out of a change from one planner's plan to another's."""

import dataclasses
import math

import numpy as np
import pinocchio as pin

from legged_gait.motion.sampling import body_pose, swing_shape
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Rotation
from legged_model.numerics.planes import height_at, plane_normal
from legged_model.numerics.rotations import surface_frame
from legged_model.robot import Robot

SAME = 0.01  # rad, and L: a smaller difference needs no easing
EASING = 1.5  # s in which the difference between two planners' poses is given up


def share_left(seconds: float) -> float:
    """Of that difference, so long after the change. It starts and ends at rest."""
    return 1 - swing_shape(seconds / EASING)[0]


class PoseEasing:
    """The new planner's body starts at the height and the attitude of the old one's."""

    def __init__(self, robot: Robot) -> None:
        self._leans, self._length = not robot.has_soles, robot.leg_length
        self._began, self._rise, self._turn = -math.inf, 0.0, np.zeros(3)

    def begin(self, old: GaitPlan, new: GaitPlan, time: float, ground: Array) -> None:
        """`ground` is the plane that a plan with no map is laid on."""
        before, after = (self._in_odom(plan, time, ground) for plan in (old, new))
        self._rise, self._turn = before[0] - after[0], pin.log3(after[1].T @ before[1])  # body axes
        differs = math.hypot(self._rise / self._length, *self._turn) > SAME
        self._began = time if differs else -math.inf

    def apply(self, plan: GaitPlan) -> GaitPlan:
        """The same plan, with what is left of the difference added to its path."""
        if plan.time > self._began + EASING:
            return plan
        path = plan.path
        positions, orientations = path.positions.copy(), path.orientations.copy()
        for knot, time in enumerate(path.times):
            share = share_left(time - self._began)
            positions[knot, 2] += share * self._rise
            turned = pin.Quaternion(orientations[knot]).matrix() @ pin.exp3(share * self._turn)
            orientations[knot] = pin.Quaternion(turned).coeffs()
        path = path._replace(positions=positions, orientations=orientations)
        return dataclasses.replace(plan, path=path)

    def _in_odom(self, plan: GaitPlan, time: float, ground: Array) -> tuple[float, Rotation]:
        (x, y, z), rotation = body_pose(plan, time)
        if plan.mapped:
            return z, rotation
        lean = surface_frame(plane_normal(ground), 0.0) if self._leans else np.eye(3)
        return z + height_at(ground, x, y), lean @ rotation
