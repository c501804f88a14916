"""Feet that are planted in the world, and step when the body has left them behind."""

import math
from typing import NamedTuple

import numpy as np

from legged_gait.footing.foothold_search import (
    FootholdRules,
    LegPose,
    clearing_lift,
    find_foothold,
    room_around,
)
from legged_gait.footing.rules import shins
from legged_gait.gaits.clock import COMMIT
from legged_gait.limits.legs import leg_limits
from legged_gait.motion.placement import PlacedGround
from legged_gait.motion.sampling import swing_shape
from legged_gait.periodic.speed import LIFT_SPEED
from legged_gait.plan import STEPS_AHEAD, GaitPlan, Steps
from legged_model.arrays import Array, Flags, Rotation, Vector3
from legged_model.numerics.vectors import unit
from legged_model.robot import Robot
from legged_model.terrain import Ground

WORST_FAULT = 0.7  # of a foothold; with nothing better, the foot stays where it is
LOWER_SHIN = 0.5  # the share that a foothold must leave room for; the swivel sees to the rest
CHORD_SPEED = 2.0  # a swing's top speed past the hip, in chords per swing, with some to spare
HEAD_ON = 0.6  # the least cosine between the way and a wall for the wall to be in it
FREEDOM = 0.3  # L by which `balance` may move a foothold, at most


class Support(NamedTuple):
    """What the body rests on, in the plan's frame."""

    feet: Array  # (legs, 3): each foot, or the point of the chord under it while it swings
    normal: Vector3  # the mean of the ground's, where the feet stand or are about to


class Swing(NamedTuple):
    """What the steps of one group share. A foot may take longer, or rise higher."""

    liftoff: float  # s
    touchdown: float
    lift: float  # m
    body: tuple[Vector3, Rotation]  # its pose at touchdown, in the plan's frame
    rules: FootholdRules


class Feet:
    """Column 0 of each array is where a foot stands or last stood, and 1 is where it goes."""

    def __init__(self, robot: Robot, plan: GaitPlan) -> None:
        """Take over from `plan`, with the swings that it has begun."""
        time, steps, legs = plan.time, plan.steps, np.arange(len(robot.legs))
        step = np.minimum((steps.touchdown <= time).sum(axis=1), STEPS_AHEAD - 1)
        begun = steps.liftoff[legs, step] <= time + COMMIT
        holds = (legs[:, None], np.column_stack([step, step + begun]))
        self._robot = robot
        self._foot_speed = max(float(np.median(leg_limits(robot).foot_speed)), 1e-3)
        self._shins = LOWER_SHIN * shins(robot)
        self.points, self.normals = steps.footholds[holds], steps.normals[holds]
        self.aims = steps.neutrals[holds][:, 1]  # where home will be when a foot suits it best
        self.liftoff = np.where(begun, steps.liftoff[legs, step], np.inf)
        self.touchdown = np.where(begun, steps.touchdown[legs, step], np.inf)
        self._lift = steps.lift[legs, step]
        self._freedom = np.zeros((len(legs), 2))

    @property
    def stepping(self) -> Flags:
        """The legs that have a step under way or about to begin."""
        return np.isfinite(self.touchdown)

    def land(self, time: float) -> None:
        """End the steps whose touchdown has come by `time`, in seconds."""
        landed = self.touchdown <= time
        self.points[landed, 0] = self.points[landed, 1]
        self.normals[landed, 0] = self.normals[landed, 1]
        self.liftoff[landed] = self.touchdown[landed] = np.inf

    def support(self, time: float) -> Support:
        """Where the feet are at `time`, in seconds."""
        points = self.points[:, 0].copy()
        for leg in np.flatnonzero(self.stepping):
            progress = (time - self.liftoff[leg]) / (self.touchdown[leg] - self.liftoff[leg])
            points[leg] += swing_shape(progress)[0] * (self.points[leg, 1] - points[leg])
        return Support(points, unit(self.normals[:, 1].sum(axis=0)))

    def step(
        self, leg: int, aim: Vector3, onward: Vector3, swing: Swing, world: PlacedGround
    ) -> None:
        """Step near `aim`, if there is a foothold. Both vectors are in the plan's frame.

        A leg that climbs prefers a wall that is in its way, if that is within `onward` of `aim`.
        """
        (ground, placement), (position, rotation) = world, swing.body
        index, limb, rules = ground.index, self._robot.legs[leg], swing.rules
        frame = placement.rotation @ rotation * (1, limb.side or 1, 1)
        hip = placement.to_map(position + rotation @ limb.hip)
        pose = LegPose(frame, hip, placement.rotation @ rotation @ self._shins[leg])
        ideal, no_choice = placement.to_map(aim), np.full(3, math.nan)
        if rules.climbs:
            ideal = _wall_ahead(ground, hip, ideal, placement.rotation @ onward, frame[:, 2])
        point, normal, fault = find_foothold(index, rules, ideal, pose, no_choice)
        if fault > WORST_FAULT:
            return
        self.points[leg, 1], self.aims[leg] = placement.from_map(np.array(point)), aim
        self.normals[leg, 1] = normal @ placement.rotation
        ends = placement.to_map(self.points[leg])
        normals = self.normals[leg] @ placement.rotation.T
        self._lift[leg] = clearing_lift(index, rules, ends, normals, frame, swing.lift)
        most = np.full(2, FREEDOM * rules.length)
        self._freedom[leg] = room_around(index, rules, point, normal, pose, most)
        chord = math.dist(*self.points[leg])
        least = max(LIFT_SPEED * self._lift[leg], CHORD_SPEED * chord) / self._foot_speed
        self.liftoff[leg] = swing.liftoff
        self.touchdown[leg] = max(swing.touchdown, swing.liftoff + least)

    def steps(self, heading: float) -> Steps:
        """For a plan: at most one step a leg. `heading` is the yaw of every sole, in radians."""
        legs, holds = len(self.points), np.minimum(np.arange(STEPS_AHEAD + 1), 1)
        times = np.full((2, legs, STEPS_AHEAD), np.inf)
        times[0, :, 0], times[1, :, 0] = self.liftoff, self.touchdown
        footholds = self.points.take(holds, axis=1)
        return Steps(
            liftoff=times[0],
            touchdown=times[1],
            lift=np.repeat(self._lift[:, None], STEPS_AHEAD, axis=1),
            footholds=footholds,
            neutrals=footholds,
            normals=self.normals.take(holds, axis=1),
            headings=np.full((legs, STEPS_AHEAD + 1), heading),
            freedom=np.repeat(self._freedom[:, None], STEPS_AHEAD + 1, axis=1),
        )


def _wall_ahead(
    ground: Ground, hip: Vector3, aim: Vector3, onward: Vector3, up: Vector3
) -> Vector3:
    """The point of a wall ahead of the shin, or else `aim`."""
    sight = aim + onward + up * (up @ (hip - aim)) / 2 - hip
    span = float(np.linalg.norm(sight))
    distance = ground.ray(hip, sight, span)
    if distance > span:
        return aim
    hit: Vector3 = hip + sight * distance / span
    return hit if ground.normal(hit) @ onward < -HEAD_ON * np.linalg.norm(onward) else aim
