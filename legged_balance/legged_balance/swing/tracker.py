"""Which legs swing now, and from where to where.

The plan gives the times. A swing starts from where the foot really is, ends where the MPC wants it,
and ends early if the foot meets the ground. A foot that hits something on the way rises at once.
"""

import math

import numpy as np

from legged_balance.estimation.estimator import Estimate
from legged_balance.estimation.forecast import Forecast
from legged_balance.sensing.validator import Reading
from legged_balance.support import checked_point
from legged_balance.swing.footholds import FootholdRule, Step
from legged_balance.swing.handover import lift_heels, share_load
from legged_balance.swing.state import Swings, all_standing
from legged_gait.limits.legs import leg_limits
from legged_gait.motion.sampling import step_at
from legged_gait.periodic.stepping import CALM_SPEED, TRIP_LIFT
from legged_gait.plan import GaitPlan, Steps
from legged_model.arrays import Array, Flags, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.planes import height_at, plane_normal
from legged_model.numerics.rotations import yaw_of
from legged_model.numerics.small_matrices import put
from legged_model.robot import Robot

# A swing's progress runs from 0 to 1.
EARLY_TOUCHDOWN = 0.65  # from here on, a firm load ends the swing
LATEST_START = 0.5  # a swing that is further on than this when we hear of it is skipped
LAST_AIM = 0.85  # from here on, a foot keeps its target
CLEAR = (0.15, 0.6)  # between these a foot should touch nothing
TRIP_WINDOW = (0.25, 0.85)  # later than this, being pushed back is just landing
TRIP_LOAD = 0.5  # in even shares of the weight
TRIP_SPEED = 0.5  # of the swing's mean speed: a foot that goes faster only rattles
MOST_TRIP_DELAY = 3  # ticks; on a slower link a lost command feels like a trip
TRIP_NOTICE = 0.05  # s for which a trip is reported, so that the slower `gait` sees it
SETTLING = 0.5  # in sqrt(L / g): a sole that has landed rocks for so long
REFLEX_TIME = 0.2  # in sqrt(L / g), for a tripped foot to rise
REFLEX_LIFT = 1.3 * TRIP_LIFT  # the swing is part gone, and its arch is on the way down
# A foot that meets no ground where it should goes on down over the same spot.
SEARCH_DEPTH = 0.04  # in L: how far under the foot its target is kept
SEARCH_TIME = 1.0  # in sqrt(L / g)
FOUND = 0.1  # firmness
# With no map, a round foot that steps high expects a riser, and rises before it advances. A fast
# stride has no time for that.
HIGH_STEP = 1.3  # times the usual lift
GUESSED_LEDGE = 0.15  # in L; and half of what the foot starts under the plane of the others


class SwingTracker:
    """Owns the `Swings`. With no `rule`, feet land where the MPC puts them."""

    def __init__(self, robot: Robot, rule: FootholdRule | None, servos: bool) -> None:
        self._robot, self._rule, self._servos, legs = robot, rule, servos, len(robot.legs)
        self.swings = all_standing(legs)
        self._scales = (float(robot.leg_length), robot.time_scale, robot.has_soles)
        self._high_step = math.inf if robot.has_soles else float(HIGH_STEP * leg_limits(robot).lift)
        self._since_trip = math.inf
        self._raised, self._raised_for = np.zeros(legs, bool), 0.0  # by the reflex

    @property
    def tripped(self) -> bool:
        """Whether a swinging foot has just hit something."""
        return self._since_trip < TRIP_NOTICE

    @property
    def mean_normal(self) -> Vector3:
        """Of the ground where the feet stand, or are about to."""
        total: Vector3 = self.swings.end_normal.sum(axis=0)
        return total / math.hypot(*total.tolist())

    def advance(
        self, reading: Reading, estimate: Estimate, forecast: Forecast, plan: GaitPlan
    ) -> Swings:
        """Start and end swings, as the plan and the contacts have it."""
        state = forecast.state
        feet = (state.feet, forecast.soles, estimate.contacts.firmness, state.com, state.ground)
        times = (reading.time, reading.time - forecast.lead + reading.tick)
        # A foot comes to rest first where its spot matters, where a servo can't give way, and
        # where it is round: that would skid, and mislead the odometry.
        careful = plan.mapped or plan.static or self._servos or not self._robot.has_soles
        _advance(self.swings, plan.steps, feet, (plan.mapped, careful), times, self._scales)
        self._react_to_trips(estimate, plan.mapped, reading.elapsed)
        return self.swings

    def aim(self, footholds: Array, forecast: Forecast, plan: GaitPlan) -> Swings:
        """Send each swinging foot to the MPC's foothold, (legs, 2), or to the rule's."""
        swings, steps, state = self.swings, plan.steps, forecast.state
        if self._rule:
            footholds = footholds.copy()
            for leg in np.flatnonzero(swings.swinging).tolist():
                now = swings.step[leg]
                lands, lifts = steps.touchdown[leg, now], steps.liftoff[leg, now + 1 :]
                stance = min(lifts[np.isfinite(lifts)], default=lands) - lands
                planned = steps.footholds[leg, now + 1, :2].copy()
                step = Step(leg, lands - forecast.time, stance, planned, footholds[leg].copy())
                footholds[leg] = checked_point(self._rule(step, state, plan), "the rule's foothold")
        is_slow = math.hypot(*plan.velocity[:2]) < CALM_SPEED * self._robot.speed_scale
        wariness = (self._high_step if is_slow else math.inf, GUESSED_LEDGE * self._scales[0])
        _aim(swings, footholds, steps, state.ground, plan.mapped, wariness)
        return swings

    def flatness(self, time: float) -> tuple[Flags, Flags]:
        """Which feet have their heels down, and which of those are also done with landing."""
        flat = self.swings.push_off[:, 1] <= time
        return flat, flat & (self.swings.landed_at < time - SETTLING * self._robot.time_scale)

    def release(self) -> None:
        """Give up every swing that is under way: something else drives the joints."""
        self.swings.landed[:] |= self.swings.swinging
        self.swings.swinging[:] = self.swings.airborne[:] = self.swings.clear[:] = False
        self.swings.seeking[:] = False
        self.swings.push_off[:], self._since_trip = -np.inf, math.inf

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
        motion = (estimate.state.velocity, estimate.dynamics.feet.velocities)
        can_feel = forces.exact and forces.delay <= MOST_TRIP_DELAY
        if can_feel and _is_blocked(swings, forces.wrenches, motion, threshold):
            self._since_trip = 0.0
            if not (mapped or rising):
                self._raised, self._raised_for = swings.swinging.copy(), 0.0


@kernel
def _advance(
    swings: Swings,
    steps: Steps,
    feet: tuple[Array, Array, Array, Array, Array],
    manner: tuple[bool, bool],
    times: tuple[float, float],
    scales: tuple[float, float, bool],
) -> None:
    """`times` are now, and that of the command which the next reading will show the effect of."""
    (points, rotations, firmness, com, ground), (time, felt) = feet, times
    (mapped, careful), (length, time_scale, has_soles) = manner, scales
    for leg in range(len(points)):
        step, progress = step_at(steps, leg, time)
        planned = steps.liftoff[leg, step] <= time < steps.touchdown[leg, step]
        progress = progress if planned else 0.0
        if planned:
            swings.duration[leg] = steps.touchdown[leg, step] - steps.liftoff[leg, step]
            swings.lift[leg] = steps.lift[leg, step]
            swings.end_heading[leg] = steps.headings[leg, step + 1]
        hold = step + 1 if planned else step + (steps.touchdown[leg, step] <= time)
        put(swings.end_normal[leg], steps.normals[leg, hold] if mapped else plane_normal(ground))
        was_swinging = swings.swinging[leg]
        felt_progress = progress - (time - felt) / swings.duration[leg]
        early = felt_progress > EARLY_TOUCHDOWN and firmness[leg] >= 1
        missed = progress > LATEST_START and not was_swinging
        swings.landed[leg] = planned and (swings.landed[leg] or early or missed)
        swinging = planned and not swings.landed[leg]
        rolling = swings.push_off[leg, 0] <= time < swings.push_off[leg, 1]
        if swinging and not was_swinging:
            put(swings.start[leg], swings.target[leg] if rolling else points[leg])
            swings.start_heading[leg], swings.lifted_at[leg] = yaw_of(rotations[leg]), time
        if not was_swinging:
            swings.careful[leg], swings.ledge[leg] = careful, 0.0
        elif not swinging:
            swings.landed_at[leg] = felt if early else time
            swings.seeking[leg] = mapped or swings.ledge[leg] != 0
        swings.seeking[leg] &= not (swinging or rolling) and firmness[leg] < FOUND
        swings.seeking[leg] &= time < swings.landed_at[leg] + SEARCH_TIME * time_scale
        if swings.seeking[leg]:
            swings.target[leg, 2] = points[leg, 2] - SEARCH_DEPTH * length
        elif not (swinging and was_swinging) and not rolling:
            put(swings.target[leg], points[leg])
        swings.aimed[leg] &= swinging and was_swinging
        swings.swinging[leg], swings.step[leg], swings.progress[leg] = swinging, step, progress
        swings.clear[leg] = swinging and CLEAR[0] < felt_progress < CLEAR[1]
        has_landed = not swinging and swings.landed_at[leg] <= felt
        swings.airborne[leg] = swings.lifted_at[leg] <= felt and not has_landed
    share_load(swings, steps, time, time_scale)
    if has_soles:
        lift_heels(swings, steps, com, rotations, time, length)


@kernel
def _aim(
    swings: Swings,
    points: Array,
    steps: Steps,
    ground: Array,
    mapped: bool,
    wariness: tuple[float, float],
) -> None:
    """The ground at a target is the map's at the plan's foothold, or else the estimated plane.

    `wariness` is the lift from which a blind swing expects a ledge, and the height of that.
    """
    for leg, (x, y) in enumerate(points):
        if not swings.swinging[leg] or (swings.aimed[leg] and swings.progress[leg] > LAST_AIM):
            continue
        plane, hold = ground.copy(), swings.step[leg] + 1
        if mapped:
            put(plane, steps.footholds[leg, hold])
            put(plane[3:], -steps.normals[leg, hold, :2] / max(steps.normals[leg, hold, 2], 0.5))
        put(swings.target[leg], np.array([x, y, height_at(plane, x, y)]))
        under = height_at(plane, swings.start[leg, 0], swings.start[leg, 1]) - swings.start[leg, 2]
        if mapped:
            swings.ledge[leg] = under
        elif not swings.aimed[leg] and swings.lift[leg] > wariness[0]:
            swings.ledge[leg] = wariness[1] + max(under, 0.0) / 2
        swings.aimed[leg] = True


@kernel
def _is_blocked(
    swings: Swings, wrenches: Array, motion: tuple[Array, Array], threshold: float
) -> bool:
    """Whether the ground pushes a swinging foot back by `threshold` newtons, and holds it up."""
    blocked, velocities = False, motion[0] + motion[1]
    for leg in range(len(wrenches)):
        if swings.swinging[leg] and TRIP_WINDOW[0] < swings.progress[leg] < TRIP_WINDOW[1]:
            x, y, _ = swings.target[leg] - swings.start[leg]
            against = -(wrenches[leg, 0] * x + wrenches[leg, 1] * y)
            onward = (velocities[leg, 0] * x + velocities[leg, 1] * y) * swings.duration[leg]
            slowed = onward < TRIP_SPEED * (x * x + y * y)
            blocked = blocked or (slowed and against > threshold * math.hypot(x, y))
    return blocked
