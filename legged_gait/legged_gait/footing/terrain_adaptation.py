"""Lays a plan that was made for flat ground on to a terrain."""

import dataclasses
import math

import numpy as np

from legged_gait.footing.body_adaptation import BodyAdaptation
from legged_gait.footing.foothold_search import (
    FootholdRules,
    LegPose,
    clearing_lift,
    find_foothold,
    room_around,
    standing_place,
)
from legged_gait.footing.probes import edge_skew, is_near_seen
from legged_gait.footing.rules import foothold_rules, grade_of, shins
from legged_gait.gaits.clock import COMMIT
from legged_gait.motion.placement import PlacedGround
from legged_gait.plan import STEPS_AHEAD, Feedback, GaitPlan, Steps
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import yaw_rotation
from legged_model.numerics.small_matrices import apply
from legged_model.robot import Robot
from legged_model.terrain.queries import Index
from legged_model.terrain.tiles import UNSEEN

FIRM_ROOM = 0.2  # L of room: a foothold with less stays put while its foot is in the air


class Footing:
    """Remembers its choices in the plan's frame, so that no foot jumps."""

    def __init__(self, robot: Robot, previous: GaitPlan | None) -> None:
        self._rules = foothold_rules(robot)
        previous = previous if previous and previous.mapped else None
        self._body = BodyAdaptation(robot, previous)
        hips = [leg.hip - leg.home for leg in robot.legs]
        self._limbs = np.column_stack([hips, shins(robot), [leg.side or 1 for leg in robot.legs]])
        self._skews = np.zeros((len(hips), STEPS_AHEAD + 1))  # see `edge_skew`
        self._flat = self._laid = previous.steps if previous else None

    def lay(self, plan: GaitPlan, world: PlacedGround, feedback: Feedback | None) -> Steps:
        """The steps of the flat `plan`, with their footholds and lifts moved on to the ground."""
        flat, steered = plan.steps, bool(feedback and feedback.steers_feet)
        ground, placement = world
        footholds, lift, kept = self._recall(plan, steered)
        if self._laid is None:  # start from the surface under the robot, wherever that is
            footholds[:, 0, 2] = feedback.feet[:, 2] if feedback and steered else 0.0
            if feedback and steered:
                swinging = ~plan.in_stance(plan.time)
                footholds[swinging, :2, 2] = feedback.feet[:, 2].min()
        if feedback and steered:
            standing = plan.in_stance(plan.time) & feedback.contacts
            footholds[standing, 0] = feedback.feet[standing]
        in_map = flat._replace(
            lift=lift,
            footholds=placement.to_map(footholds),
            neutrals=placement.to_map(flat.footholds),
            normals=flat.normals.copy(),
            headings=flat.headings + placement.yaw,
            freedom=flat.freedom.copy(),
        )
        _lay(ground.index, self._rules, self._limbs, kept, in_map, self._skews, steered)
        footholds, neutrals = placement.from_map(in_map.footholds), flat.neutrals.copy()
        neutrals[:, :, 2] = footholds[:, :, 2]
        laid = in_map._replace(
            footholds=footholds,
            neutrals=neutrals,
            normals=in_map.normals @ placement.rotation,
            headings=flat.headings + self._skews,
        )
        self._flat, self._laid = flat, laid
        return laid

    def carry(self, plan: GaitPlan, world: PlacedGround) -> GaitPlan:
        """The `plan`, whose steps are laid, with its body raised and tilted over them."""
        path = self._body.over(plan.path, plan.steps, world)
        grade = grade_of(self._body.normal_z)
        return dataclasses.replace(plan, path=path, mapped=True, grade=grade)

    def _recall(self, plan: GaitPlan, steered: bool) -> tuple[Array, Array, Flags]:
        """The last choices, or NaN; the lifts; and the legs that are bound to their first step."""
        flat, lift = plan.steps, plan.steps.lift.copy()
        footholds = np.full(flat.footholds.shape, np.nan)
        if self._laid is None or self._flat is None:
            footholds[:, 0] = flat.footholds[:, 0]
            aloft = flat.liftoff[:, 0] <= plan.time
            footholds[aloft, 1] = flat.footholds[aloft, 1]
            return footholds, lift, aloft
        laid = self._laid
        landed = laid.touchdown[:, 0] <= plan.time
        footholds[:] = laid.footholds
        footholds[landed, :-1], footholds[landed, -1] = footholds[landed, 1:], np.nan
        self._skews[landed, :-1] = self._skews[landed, 1:]
        kept = (flat.liftoff[:, 0] <= plan.time + COMMIT) & np.isfinite(laid.touchdown[:, 0])
        kept &= ~landed
        lift[kept, 0] = laid.lift[kept, 0]
        squared = kept & (self._skews[:, 1] != 0)
        self._skews[squared, 1] = laid.headings[squared, 1] - flat.headings[squared, 1]
        if steered:  # where it has room, it slides with the flat plan as a push moves the robot
            for leg in np.flatnonzero(kept):
                axes = yaw_rotation(laid.headings[leg, 1])[:, :2]
                axes = axes[:, laid.freedom[leg, 1] > FIRM_ROOM * self._rules.length]
                slid = flat.footholds[leg, 1] - self._flat.footholds[leg, 1]
                footholds[leg, 1] += axes @ (slid @ axes)
        return footholds, lift, kept


@kernel
def _lay(
    index: Index,
    rules: FootholdRules,
    limbs: Array,
    kept: Flags,
    steps: Steps,
    skews: Array,
    felt: bool,
) -> None:
    """Put each foothold near its neutral point, and update its normal, lift and freedom.

    `steps` are in the map. A row of `limbs` is hip and knee from the foot, then side. The legs
    that are `kept` are bound to their first step. `skews` turn the feet square to edges. A foot
    whose place is `felt` is believed, where the map has the ground elsewhere.
    """
    for leg in range(len(limbs)):
        footholds, normals, lift = steps.footholds[leg], steps.normals[leg], steps.lift[leg]
        for hold in range(len(footholds)):
            is_planned = hold > 0 and math.isfinite(steps.touchdown[leg, hold - 1])
            is_free = is_planned and (hold > 1 or not kept[leg])
            ideal, heading = steps.neutrals[leg, hold], steps.headings[leg, hold]
            ideal[2] = footholds[max(hold - 1, 0), 2]
            if is_free:
                skews[leg, hold] = edge_skew(index, rules, (ideal[0], ideal[1], ideal[2]), heading)
            elif hold and not is_planned:
                skews[leg, hold] = skews[leg, hold - 1]
            body, frame = yaw_rotation(heading), yaw_rotation(heading + skews[leg, hold])
            pose = LegPose(frame, ideal + apply(body, limbs[leg, :3]), apply(body, limbs[leg, 3:6]))
            for i in range(2):  # outward, on either side of the body
                frame[i, 1] *= limbs[leg, 6]
            x, y, z = ideal if is_free else footholds[hold if is_planned else max(hold - 1, 0)]
            if is_free and is_near_seen(index, rules, x, y):
                point, normal, _ = find_foothold(index, rules, ideal, pose, footholds[hold])
            else:
                point, normal = standing_place(index, (x, y, z), rules.headroom)
            is_blind = point[2] <= UNSEEN
            if is_blind or (not is_planned and abs(point[2] - z) > rules.margin and felt):
                point = (x, y, z)  # as level as the last step, or where the foot has found it
            if normal[2] < rules.least_normal_z / 2:  # the foot of a riser, not a place to stand
                normal = (0.0, 0.0, 1.0)
            for i in range(3):
                footholds[hold, i], normals[hold, i] = point[i], normal[i]
            if (is_planned or not hold) and not is_blind:
                freedom = steps.freedom[leg, hold]
                freedom[0], freedom[1] = room_around(index, rules, point, normal, pose, freedom)
            if is_free:
                ends, ups = footholds[hold - 1 : hold + 1], normals[hold - 1 : hold + 1]
                lift[hold - 1] = clearing_lift(index, rules, ends, ups, frame, lift[hold - 1])
