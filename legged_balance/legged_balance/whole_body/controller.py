"""The stabilizer's work in one tick, before its QP and after it.

Each half is one compiled call: crossing from Python costs more than most of the steps do.
"""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.disturbance import steady_wrench, track_disturbance
from legged_balance.estimation.dynamics import LegLayout, Terms
from legged_balance.estimation.estimator import Estimate
from legged_balance.estimation.forces import Motors
from legged_balance.mpc.solver import Decision
from legged_balance.swing.tracker import FootGoals, Swings, foot_goals
from legged_balance.whole_body.admittance import Admittance, soften_positions, soften_twist
from legged_balance.whole_body.force_qp import (
    Response,
    evaluate,
    force_problem,
    response,
    trunk_acceleration,
)
from legged_balance.whole_body.impedance import Gains, joint_targets
from legged_model.arrays import Array, Flags
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled, apply, apply_transposed, put

SOONEST_TRUNK = 0.2  # in sqrt(L / g): bounds the trunk's gain when the MPC's target is near


class Build(NamedTuple):
    """What does not change."""

    layout: LegLayout
    motors: Motors
    gains: Gains
    turning: Array  # the trunk's spin for the robot's angular momentum, in the MPC's units
    weight: float
    time_scale: float
    position_only: bool


@kernel
def pose_tick(
    build: Build,
    terms: Terms,
    estimate: Estimate,
    swings: Swings,
    decision: Decision,
    contact_limits: Array,
    disturbance: Array,
    now: float,
    lead: float,
) -> tuple[FootGoals, Response, tuple[Array, Array, Array, Array, Array]]:
    layout, unit, standing = build.layout, build.time_scale, ~swings.swinging
    goals = foot_goals(swings, estimate.feet, terms.feet, lead, layout.length, unit)
    effect = response(layout, terms, standing, goals, decision.ground_frames, build.weight)
    trunk = trunk_acceleration(estimate, decision, now, SOONEST_TRUNK * unit)
    torque = apply_transposed(estimate.rotation, steady_wrench(disturbance)[3:])
    add_scaled(trunk, apply(estimate.rotation, apply(build.turning, torque)), -1 / unit**2)
    problem = force_problem(
        layout,
        effect,
        estimate,
        standing,
        decision.wrenches,
        trunk,
        contact_limits,
        build.motors.effort,
        unit,
    )
    return goals, effect, problem


@kernel
def finish_tick(
    build: Build,
    terms: Terms,
    estimate: Estimate,
    swinging: Flags,
    ground_frames: Array,
    goals: FootGoals,
    effect: Response,
    wrenches: Array,
    felt: Array,
    disturbance: Array,
    servos: Admittance,
    positions: Array,
    posture: Array,
    seconds: float,
    lead: float,
) -> Array:
    """The rows of a `JointCommand`. Also updates `disturbance` and `servos`."""
    layout, unit, standing = build.layout, build.time_scale, ~swinging
    acceleration, torque = evaluate(effect, wrenches)
    told = (ground_frames, standing, wrenches)
    track_disturbance(
        disturbance, felt / build.weight, estimate, *told, layout.length, seconds / unit
    )
    twist = np.empty(6)
    put(twist, terms.velocity[:6])
    put(twist, apply_transposed(estimate.rotation, estimate.velocity))
    if build.position_only:
        soften_twist(servos, twist, acceleration, seconds, unit)
    else:
        add_scaled(twist, acceleration, lead)
    command = joint_targets(
        layout,
        terms,
        build.motors,
        build.gains,
        standing,
        goals,
        positions,
        posture,
        twist,
        torque,
        lead,
    )
    if build.position_only:
        soften_positions(servos, command, seconds, unit)
    return command
