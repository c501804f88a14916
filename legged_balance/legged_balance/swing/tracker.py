"""Which legs swing now, and from where to where.

The plan gives the times. A swing starts from where the foot really is, ends where the MPC wants it,
and ends early if the foot meets the ground. A foot that hits something on the way rises at once.
"""

import math
from typing import NamedTuple

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.sensing.validator import Reading
from legged_balance.support import checked_point
from legged_balance.swing.footholds import FootholdRule, Step
from legged_gait.limits.legs import leg_limits
from legged_gait.motion.sampling import step_at
from legged_gait.periodic.stepping import TRIP_LIFT
from legged_gait.plan import GaitPlan, Steps
from legged_model.arrays import Array, Flags, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.planes import height_at, plane_normal
from legged_model.numerics.rotations import yaw_of
from legged_model.numerics.small_matrices import put
from legged_model.robot import Robot

# A swing's progress runs from 0 to 1.
EARLY_TOUCHDOWN = 0.65  # from here on, a firm load ends the swing
LATEST_START = 0.5  # a swing that is further on than this when we hear of it is skipped
LAST_AIM = 0.85  # from here on, a foot keeps its target
CLEAR = (0.25, 0.6)  # between these a foot should touch nothing
TRIP_WINDOW = (0.25, 0.85)  # later than this, being pushed back is just landing
TRIP_LOAD = 0.5  # in even shares of the weight
MOST_TRIP_DELAY = 3  # ticks; on a slower link a lost command feels like a trip
TRIP_NOTICE = 0.05  # s for which a trip is reported, so that the slower `gait` sees it
REFLEX_TIME = 0.2  # in sqrt(L / g), for a tripped foot to rise
REFLEX_LIFT = 1.3 * TRIP_LIFT  # the swing is part gone, and its arch is on the way down


class Swings(NamedTuple):
    """One row a leg, in `odom` and SI units. Only `SwingTracker` changes it."""

    swinging: Flags
    landed: Flags  # the plan still has it in the air, but it stands
    aimed: Flags  # its target has been chosen
    clear: Flags  # it should touch nothing
    step: Indices  # the plan's step that is under way, or next
    progress: Array
    start: Array
    target: Array  # where a foot that stands is
    start_heading: Array
    end_heading: Array
    end_normal: Array
    duration: Array
    lift: Array


class SwingTracker:
    """Owns the `Swings`. With no `rule`, feet land where the MPC puts them."""

    def __init__(self, robot: Robot, rule: FootholdRule | None) -> None:
        self._robot, self._rule, legs = robot, rule, len(robot.legs)
        self.swings = Swings(
            swinging=np.zeros(legs, bool),
            landed=np.zeros(legs, bool),
            aimed=np.zeros(legs, bool),
            clear=np.zeros(legs, bool),
            step=np.zeros(legs, np.int64),
            progress=np.zeros(legs),
            start=np.zeros((legs, 3)),
            target=np.zeros((legs, 3)),
            start_heading=np.zeros(legs),
            end_heading=np.zeros(legs),
            end_normal=np.zeros((legs, 3)),
            duration=np.ones(legs),
            lift=np.zeros(legs),
        )
        self._since_trip = math.inf
        self._raised, self._raised_for = np.zeros(legs, bool), 0.0  # by the reflex

    @property
    def tripped(self) -> bool:
        """Whether a swinging foot has just hit something."""
        return self._since_trip < TRIP_NOTICE

    def advance(self, reading: Reading, estimate: Estimate, plan: GaitPlan) -> Swings:
        """Start and end swings, as the plan and the contacts have it."""
        rotations, firmness = estimate.dynamics.feet.rotations, estimate.contacts.firmness
        feet, ground = (estimate.state.feet, rotations, firmness), estimate.state.ground
        _advance(self.swings, plan.steps, feet, ground, plan.mapped, reading.time)
        self._react_to_trips(estimate, plan.mapped, reading.elapsed)
        return self.swings

    def aim(self, footholds: Array, estimate: Estimate, plan: GaitPlan) -> Swings:
        """Send each swinging foot to the MPC's foothold, (legs, 2), or to the rule's."""
        swings, steps, state = self.swings, plan.steps, estimate.state
        if self._rule:
            footholds = footholds.copy()
            for leg in np.flatnonzero(swings.swinging).tolist():
                now = swings.step[leg]
                lands, lifts = steps.touchdown[leg, now], steps.liftoff[leg, now + 1 :]
                stance = min(lifts[np.isfinite(lifts)], default=lands) - lands
                planned = steps.footholds[leg, now + 1, :2].copy()
                step = Step(leg, lands - estimate.time, stance, planned, footholds[leg].copy())
                footholds[leg] = checked_point(self._rule(step, state, plan), "the rule's foothold")
        _aim(swings, footholds, steps, state.ground, plan.mapped)
        return swings

    def release(self) -> None:
        """Give up every swing that is under way: something else drives the joints."""
        self.swings.landed[:] |= self.swings.swinging
        self.swings.swinging[:] = self.swings.clear[:] = False
        self._since_trip = math.inf

    def _react_to_trips(self, estimate: Estimate, mapped: bool, seconds: float) -> None:
        robot, swings, forces = self._robot, self.swings, estimate.forces
        self._since_trip += seconds
        if rising := True in self._raised.tolist():
            self._raised &= swings.swinging
            self._raised_for += seconds
            share = min(1.0, self._raised_for / (REFLEX_TIME * robot.time_scale))
            lacking = np.maximum(REFLEX_LIFT * leg_limits(robot).lift - swings.lift, 0)
            swings.lift[:] += self._raised * share * lacking
        threshold = TRIP_LOAD * robot.weight / len(robot.legs)
        can_feel = forces.exact and forces.delay <= MOST_TRIP_DELAY
        if can_feel and _is_blocked(swings, forces.wrenches, threshold):
            self._since_trip = 0.0
            if not (mapped or rising):
                self._raised, self._raised_for = swings.swinging.copy(), 0.0


@kernel
def _advance(
    swings: Swings,
    steps: Steps,
    feet: tuple[Array, Array, Array],
    ground: Array,
    mapped: bool,
    time: float,
) -> None:
    points, rotations, firmness = feet
    for leg in range(len(points)):
        step, progress = step_at(steps, leg, time)
        planned = steps.liftoff[leg, step] <= time < steps.touchdown[leg, step]
        progress = progress if planned else 0.0
        if planned:
            swings.duration[leg] = steps.touchdown[leg, step] - steps.liftoff[leg, step]
            swings.lift[leg] = steps.lift[leg, step]
            swings.end_heading[leg] = steps.headings[leg, step + 1]
            normal = steps.normals[leg, step + 1] if mapped else plane_normal(ground)
            put(swings.end_normal[leg], normal)
        was_swinging = swings.swinging[leg]
        early = progress > EARLY_TOUCHDOWN and firmness[leg] >= 1
        missed = progress > LATEST_START and not was_swinging
        swings.landed[leg] = planned and (swings.landed[leg] or early or missed)
        swinging = planned and not swings.landed[leg]
        if swinging and not was_swinging:
            put(swings.start[leg], points[leg])
            swings.start_heading[leg] = yaw_of(rotations[leg])
        if not (swinging and was_swinging):
            put(swings.target[leg], points[leg])
            swings.aimed[leg] = False
        swings.swinging[leg], swings.step[leg], swings.progress[leg] = swinging, step, progress
        swings.clear[leg] = swinging and CLEAR[0] < progress < CLEAR[1]


@kernel
def _aim(swings: Swings, points: Array, steps: Steps, ground: Array, mapped: bool) -> None:
    """The ground at a target is the map's at the plan's foothold, or else the estimated plane."""
    for leg, (x, y) in enumerate(points):
        if not swings.swinging[leg] or (swings.aimed[leg] and swings.progress[leg] > LAST_AIM):
            continue
        plane, hold = ground.copy(), swings.step[leg] + 1
        if mapped:
            put(plane, steps.footholds[leg, hold])
            put(plane[3:], -steps.normals[leg, hold, :2] / max(steps.normals[leg, hold, 2], 0.5))
        put(swings.target[leg], np.array([x, y, height_at(plane, x, y)]))
        swings.aimed[leg] = True


@kernel
def _is_blocked(swings: Swings, wrenches: Array, threshold: float) -> bool:
    """Whether the ground pushes a swinging foot back along its way by `threshold` newtons."""
    blocked = False
    for leg in range(len(wrenches)):
        if swings.swinging[leg] and TRIP_WINDOW[0] < swings.progress[leg] < TRIP_WINDOW[1]:
            x, y, _ = swings.target[leg] - swings.start[leg]
            against = -(wrenches[leg, 0] * x + wrenches[leg, 1] * y)
            blocked = blocked or against > threshold * math.hypot(x, y)
    return blocked
