"""The MPC's optimisation problem: its weights, its cost and its constraints.

The variables are a wrench w = (f, m) for each standing foot in each segment, in the ground's frame,
and a shift δ of each foothold that is yet to be stood on. `prediction` makes the centre of mass c,
its velocity v, the trunk's attitude θ and spin ω, and the footholds p affine in them. A bar marks
the reference. Mass, g and L are 1, so the same weights suit every robot.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np

from legged_balance.mpc.model import MpcModel
from legged_balance.mpc.prediction import Prediction
from legged_balance.mpc.qp import (
    UNBOUNDED,
    Qp,
    QpBuilder,
    bound_variable,
    constrain,
    constrain_to_cone,
    finish_qp,
    penalise,
    penalise_variable,
    start_qp,
)
from legged_balance.mpc.reference import Reference
from legged_gait.plan import GaitPlan
from legged_model.numerics.compiled import jitable
from legged_model.numerics.rotations import yaw_rotation
from legged_model.numerics.small_matrices import apply, apply_transposed, norm

AFTERMATH = 0.6  # the last knot stands for this much time beyond the horizon
MOST_FORCE = 2.0  # on one foot, in weights
CAPTURE = 30.0  # the weight of the capture point, fore and aft, on stairs
SQUARING = 4.0  # on the yaw's weight, for soles on stairs: a long swing twists the trunk
OWN_SIDE = 0.4  # of the way from the middle to its home: any nearer, and two feet could meet
MAPPED_REACH = (0.7, 0.5)  # from home at touchdown, ahead and aside: room for the map's choice
# A swinging foot's pace: the body's speed, so much of the plan's, and a share of its motors' best.
PLANNED_PACE, SPEED_USE, ACCELERATION_USE = 2.0, 0.35, 0.17
LAST_MOMENT = 0.1  # time added to a swing, so that a landing foot is still a little free
SLANTED = 0.25  # sine: under a more upright leg, moving the foot does not shorten it


class MpcWeights(NamedTuple):
    """Each multiplies a squared error, in units of the robot's weight, L and sqrt(L / g)."""

    height: float = 220.0  # (c_z - c̄_z)²; first, as a nearly straight leg has no length to spare
    tilt: float = 10.0  # (θ - θ̄)², in roll and pitch
    yaw: float = 2.4  # (θ - θ̄)², in yaw
    speed: float = 2.0  # (v - v̄)², level; light, so that feet can go where balance needs them
    climb: float = 1.0  # (v - v̄)², upward
    spin: float = 0.7  # (ω - ω̄)²
    neutral: float = 3.0  # (p - c - n)²: a standing foot from its neutral place n under the body
    static_neutral: float = 30.0  # the same in a static gait, where that distance is the margin
    force: float = 0.1  # (f - f̄)², where f̄ is an even share of the weight
    sole_moment: float = 1.0  # m²; dear, so that soles stay flat and a step is taken in time
    steady_aim: float = 0.3  # (p - p_before)²: moving the target of a foot that is in the air
    foothold: float = 1e-3  # δ²; it only keeps the problem strictly convex


class WeightSchedule(Protocol):
    """Chooses the MPC's weights, each time that it runs."""

    def __call__(self, plan: GaitPlan) -> MpcWeights:
        """They may depend on the gait, the speed, or anything else in the plan."""


@jitable
def build_mpc_qp(
    model: MpcModel, reference: Reference, states: Prediction, weights: MpcWeights, in_reach: bool
) -> Qp:
    """Without `in_reach`, a foothold is held only to its region of the map."""
    horizon, stances = reference.horizon, reference.horizon.stances
    contacts = horizon.forces // model.axes
    residuals = 11 * len(horizon.columns) + 2 * contacts
    qp = start_qp(horizon.size, residuals, contacts * len(reference.cone) + 6 * len(stances.leg))
    _track_the_body(qp, model, reference, states, weights)
    _keep_feet_neutral(qp, reference, states, weights)
    _share_the_weight(qp, model, reference, weights)
    _keep_aims_steady(qp, reference, weights)
    _limit_the_wrenches(qp, model, reference)
    for stance, column in enumerate(stances.column):
        if column >= 0:
            _keep_on_good_ground(qp, reference, stance)
        if column >= 0 and in_reach:
            _keep_in_reach(qp, model, reference, states, stance)
            _keep_soles_apart(qp, model, reference, states, stance)
            _keep_to_the_pace(qp, model, reference, stance)
    return finish_qp(qp)


@jitable
def _track_the_body(
    qp: QpBuilder, model: MpcModel, reference: Reference, states: Prediction, weights: MpcWeights
) -> None:
    """∫ height (c_z - c̄_z)² + |θ - θ̄|² + |v - v̄|² + spin |ω - ω̄|² dt, by the trapezoid rule.

    On stairs no step can catch the body fore and aft, so it also keeps to the plan's capture
    point, c + v + h in x: the angular momentum takes out what is only a swinging leg's.
    """
    body, spans = reference.body, reference.horizon.spans
    squaring = SQUARING if reference.stairs and model.axes == 6 else 1.0
    attitude = (weights.tilt, weights.tilt, squaring * weights.yaw)
    velocity = (weights.speed, weights.speed, weights.climb)
    for knot in range(1, len(spans) + 1):
        dt = (spans[knot - 1] + (spans[knot] if knot < len(spans) else AFTERMATH)) / 2
        penalise(qp, states.com[knot, 2], body.com[knot, 2], weights.height * dt)
        if reference.stairs:
            capture = states.com[knot, 0] + states.velocity[knot, 0] + states.momentum[knot, 1]
            wanted = reference.lag + body.way[knot, 0] + body.velocity[knot, 0]
            penalise(qp, capture, wanted, CAPTURE * dt)
        for axis in range(3):
            spin = (body.attitude[knot, axis] - body.attitude[knot - 1, axis]) / spans[knot - 1]
            penalise(
                qp, states.attitude[knot, axis], body.attitude[knot, axis], attitude[axis] * dt
            )
            penalise(
                qp, states.velocity[knot, axis], body.velocity[knot, axis], velocity[axis] * dt
            )
            penalise(qp, states.spin[knot, axis], spin, weights.spin * dt)


@jitable
def _keep_feet_neutral(
    qp: QpBuilder, reference: Reference, states: Prediction, weights: MpcWeights
) -> None:
    """∫ neutral × the mean over the standing feet of |p - c - n|² dt, in x and y."""
    horizon, neutrals, way = reference.horizon, reference.feet.neutrals, reference.body.way
    weight = weights.static_neutral if reference.static else weights.neutral
    for segment, columns in enumerate(horizon.columns):
        share = horizon.spans[segment] / max(horizon.standing[segment], 1)
        for stance, column in enumerate(columns):
            for axis in range(2 if column >= 0 else 0):
                neutral = neutrals[stance, axis] - way[segment + 1, axis]
                from_com = states.footholds[stance, axis] - states.com[segment + 1, axis]
                penalise(qp, from_com, neutral, weight * share)


@jitable
def _share_the_weight(
    qp: QpBuilder, model: MpcModel, reference: Reference, weights: MpcWeights
) -> None:
    """∫ N Σ (force |f - f̄|² + sole_moment |m|²) dt, over the N standing feet."""
    horizon = reference.horizon
    for segment, columns in enumerate(horizon.columns):
        feet = max(horizon.standing[segment], 1)
        scale = horizon.spans[segment] * feet
        even_share = horizon.support[segment] * (1 - reference.load[2]) / feet
        for stance, column in enumerate(columns):
            for axis in range(model.axes if column >= 0 else 0):
                if axis < 3:
                    wanted = reference.feet.frames[stance, 2, axis] * even_share
                    penalise_variable(qp, column + axis, wanted, weights.force * scale)
                else:
                    penalise_variable(qp, column + axis, 0.0, weights.sole_moment * scale)


@jitable
def _keep_aims_steady(qp: QpBuilder, reference: Reference, weights: MpcWeights) -> None:
    """steady_aim × commitment × |p - p_before|² + foothold |δ|², for each foothold."""
    feet = reference.feet
    for stance, column in enumerate(reference.horizon.stances.column):
        for axis in range(2 if column >= 0 else 0):
            before = feet.aims[stance, axis] - feet.points[stance, axis]
            penalise_variable(
                qp, column + axis, before, weights.steady_aim * feet.commitment[stance]
            )
            penalise_variable(qp, column + axis, 0.0, weights.foothold)


@jitable
def _limit_the_wrenches(qp: QpBuilder, model: MpcModel, reference: Reference) -> None:
    """0 ≤ f_z ≤ MOST_FORCE × the weight carried, and w is inside the `contact_cone`."""
    for column in range(0, reference.horizon.forces, model.axes):
        bound_variable(qp, column + 2, 0.0, MOST_FORCE * (1 - reference.load[2]))
        constrain_to_cone(qp, reference.cone, column)


@jitable
def _keep_on_good_ground(qp: QpBuilder, reference: Reference, stance: int) -> None:
    """|δ| ≤ freedom, along the foot's axes: on a map, the even ground round the plan's foothold."""
    column, frame = reference.horizon.stances.column[stance], reference.feet.frames[stance]
    for axis in range(2 if reference.mapped else 0):
        shift, freedom = np.zeros(reference.horizon.size + 1), reference.feet.freedom[stance, axis]
        shift[column], shift[column + 1] = frame[0, axis], frame[1, axis]
        constrain(qp, shift, -freedom, freedom)


@jitable
def _keep_in_reach(
    qp: QpBuilder, model: MpcModel, reference: Reference, states: Prediction, stance: int
) -> None:
    """At touchdown |p - c - home| ≤ reach in x and y, and u · (p - c - hip) ≤ the leg's extent.

    u is the leg's nominal direction, so the second is the plane that touches its sphere of reach.
    On stairs that could only be met by dropping the body, and the plan has seen to it.
    """
    body, feet, stances = reference.body, reference.feet, reference.horizon.stances
    leg, knot = stances.leg[stance], stances.knot[stance]
    heading = yaw_rotation(body.attitude[knot, 2])
    home, hip = apply(heading, model.homes[leg]), apply(heading, model.hips[leg])
    from_com = states.footholds[stance] - states.com[knot]
    for axis in range(2):
        reach = MAPPED_REACH[axis] if reference.mapped else feet.freedom[stance, axis]
        low, high = home[axis] - reach, home[axis] + reach
        if axis and reference.mapped and len(model.homes) > 2:
            low = max(low, OWN_SIDE * home[1]) if home[1] > 0 else low
            high = min(high, OWN_SIDE * home[1]) if home[1] < 0 else high
        constrain(qp, from_com[axis], low, high)
    along = feet.points[stance] - body.com[knot] - hip
    along /= norm(along)
    if math.hypot(along[0], along[1]) > SLANTED and not reference.stairs:
        farthest = model.extents[leg] + (along * hip).sum()
        constrain(qp, apply_transposed(from_com, along), -UNBOUNDED, farthest)


@jitable
def _keep_to_the_pace(qp: QpBuilder, model: MpcModel, reference: Reference, stance: int) -> None:
    """|p_x - where the foot is| ≤ its pace × the time that it has yet to swing, for its next step.

    A vaulting body sinks to meet its next foothold, and would stub a foot that can't get there.
    """
    stances, feet = reference.horizon.stances, reference.feet
    if model.vault and not reference.mapped and stances.previous[stance] < 0:
        swing = stances.swing[stance]
        pace = abs(reference.velocity[0]) + PLANNED_PACE * norm(reference.body.velocity[0])
        pace += min(SPEED_USE * model.foot_speed, ACCELERATION_USE * model.swerve * swing)
        way = pace * (min(stances.begin[stance], swing) + LAST_MOMENT)
        here = feet.origins[stance, 0] - feet.points[stance, 0]
        bound_variable(qp, stances.column[stance], here - way, here + way)


@jitable
def _keep_soles_apart(
    qp: QpBuilder, model: MpcModel, reference: Reference, states: Prediction, stance: int
) -> None:
    """On two legs, outward · (p - p_other) ≥ foot_gap, against the other foot's last foothold."""
    stances, other = reference.horizon.stances, -1
    for each in range(len(stances.leg) if len(model.homes) == 2 else 0):
        if stances.begin[each] < stances.begin[stance] and stances.leg[each] != stances.leg[stance]:
            other = each
    if other >= 0:
        left = yaw_rotation(reference.body.attitude[stances.knot[stance], 2])[:, 1]
        outward = left * np.sign(model.homes[stances.leg[stance], 1])
        apart = states.footholds[stance] - states.footholds[other]
        constrain(qp, apply_transposed(apart, outward), model.foot_gap, UNBOUNDED)
