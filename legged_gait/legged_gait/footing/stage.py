"""Lays a plan that was made for flat ground on to a terrain."""

import dataclasses
import math

import numpy as np

from legged_gait.footing.grade import grade_of
from legged_gait.footing.kernels import Rules, clearing_lift, find_foothold, room_around
from legged_gait.footing.ride import Ride
from legged_gait.footing.rules import foothold_rules, shins
from legged_gait.gaits.clock import COMMIT
from legged_gait.motion.placement import Placement
from legged_gait.plan import Feedback, GaitPlan
from legged_model.arrays import Array, Flags, Indices
from legged_model.numerics.compiled import kernel
from legged_model.robot import Robot
from legged_model.terrain import Ground
from legged_model.terrain.queries import Index, nearest, standing_height

FIRM_ROOM = 0.2  # L of room: a foothold with less stays put while its foot is in the air


class Footing:
    """Remembers its choices in the plan's frame, so that no foot jumps."""

    def __init__(self, robot: Robot, previous: GaitPlan | None) -> None:
        self._rules = foothold_rules(robot)
        previous = previous if previous and previous.mapped else None
        self._ride = Ride(robot, previous)
        hips = [leg.hip - leg.home for leg in robot.legs]
        self._limbs = np.column_stack([hips, shins(robot), [leg.side or 1 for leg in robot.legs]])
        self._flat = self._laid = previous.steps if previous else None

    def lay(
        self, plan: GaitPlan, ground: Ground, placement: Placement, feedback: Feedback | None
    ) -> GaitPlan:
        flat, steered = plan.steps, bool(feedback and feedback.steers_feet)
        footholds, lift, kept = self._recall(plan, steered)
        if self._laid is None:  # start from the surface under the robot, wherever that is
            footholds[:, 0, 2] = feedback.feet[:, 2] if feedback and steered else 0.0
        if feedback and steered:
            standing = plan.in_stance(plan.time) & feedback.contacts
            footholds[standing, 0] = feedback.feet[standing]
        footholds, normals, freedom = placement.to_map(footholds), flat.normals.copy(), flat.freedom
        freedom = freedom.copy()
        _lay(
            ground.index,
            self._rules,
            self._limbs,
            placement.to_map(flat.footholds),
            flat.headings + placement.yaw,
            np.isfinite(flat.touchdown).sum(axis=1),
            kept,
            footholds,
            normals,
            freedom,
            lift,
        )
        footholds = placement.from_map(footholds)
        neutrals = flat.neutrals.copy()
        neutrals[:, :, 2] = footholds[:, :, 2]
        laid = dataclasses.replace(
            flat,
            lift=lift,
            footholds=footholds,
            neutrals=neutrals,
            normals=normals @ placement.rotation,
            freedom=freedom,
        )
        self._flat, self._laid = flat, laid
        path = self._ride.over(plan.path, laid)
        grade = grade_of(self._ride.normal_z)
        return dataclasses.replace(plan, path=path, steps=laid, mapped=True, grade=grade)

    def _recall(self, plan: GaitPlan, steered: bool) -> tuple[Array, Array, Flags]:
        """The last choices, or NaN; the lifts; and the legs that are bound to their first step."""
        flat, lift = plan.steps, plan.steps.lift.copy()
        footholds = np.full(flat.footholds.shape, np.nan)
        if self._laid is None or self._flat is None:
            footholds[:, 0] = flat.footholds[:, 0]
            return footholds, lift, np.zeros(len(lift), dtype=bool)
        laid = self._laid
        landed = laid.touchdown[:, 0] <= plan.time
        footholds[:] = laid.footholds
        footholds[landed, :-1], footholds[landed, -1] = footholds[landed, 1:], np.nan
        kept = (flat.liftoff[:, 0] <= plan.time + COMMIT) & np.isfinite(laid.touchdown[:, 0])
        kept &= ~landed
        lift[kept, 0] = laid.lift[kept, 0]
        if steered:  # with room to spare, it slides with the flat plan as a push moves the robot
            slides = kept & (laid.freedom[:, 1].min(axis=1) > FIRM_ROOM * self._rules.length)
            footholds[slides, 1] += flat.footholds[slides, 1] - self._flat.footholds[slides, 1]
        return footholds, lift, kept


@kernel
def _lay(
    index: Index,
    rules: Rules,
    limbs: Array,
    ideals: Array,
    headings: Array,
    planned: Indices,
    kept: Flags,
    footholds: Array,
    normals: Array,
    freedom: Array,
    lift: Array,
) -> None:
    """Update the last four arrays. A row of `limbs` is hip and knee from the foot, then side."""
    frame, hip, shin = np.zeros((3, 3)), np.empty(3), np.empty(3)
    frame[2, 2] = 1.0
    for leg in range(len(limbs)):
        for hold in range(footholds.shape[1]):
            cosine, sine = math.cos(headings[leg, hold]), math.sin(headings[leg, hold])
            frame[0, 0], frame[1, 0] = cosine, sine
            frame[0, 1], frame[1, 1] = -sine * limbs[leg, 6], cosine * limbs[leg, 6]
            x, y, shin[2] = limbs[leg, 3:6]
            shin[0], shin[1] = cosine * x - sine * y, sine * x + cosine * y
            if hold == 0 or hold > planned[leg] or (hold == 1 and kept[leg]):
                x, y, z = footholds[leg, hold - 1 if hold > planned[leg] else hold]
                z = standing_height(index, x, y, z, rules.headroom)
                point, normal = (x, y, z), nearest(index, x, y, z + 1e-6)[1:]
            else:
                ideal = ideals[leg, hold]
                ideal[2] = footholds[leg, hold - 1, 2]
                x, y, z = limbs[leg, :3]
                hip[0], hip[1] = ideal[0] + cosine * x - sine * y, ideal[1] + sine * x + cosine * y
                hip[2] = ideal[2] + z
                last = footholds[leg, hold]
                point, normal, _ = find_foothold(index, rules, ideal, frame, hip, shin, last)
            if normal[2] < rules.least_normal_z / 2:  # the foot of a riser, not a place to stand
                normal = (0.0, 0.0, 1.0)
            for i in range(3):
                footholds[leg, hold, i], normals[leg, hold, i] = point[i], normal[i]
            if 0 < hold <= planned[leg]:
                room = room_around(index, rules, point, normal, frame, shin, freedom[leg, hold])
                freedom[leg, hold, 0], freedom[leg, hold, 1] = room
                if hold > 1 or not kept[leg]:
                    ends, ups = (
                        footholds[leg, hold - 1 : hold + 1],
                        normals[leg, hold - 1 : hold + 1],
                    )
                    usual = lift[leg, hold - 1]
                    lift[leg, hold - 1] = clearing_lift(index, rules, ends, ups, frame, usual)
