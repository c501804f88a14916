"""Poses the MPC, solves it, and reads off what the next ticks need."""

from typing import NamedTuple

import numpy as np

from legged_balance.estimation.disturbance import steady_wrench
from legged_balance.estimation.estimator import Estimate
from legged_balance.estimation.ground import height_at
from legged_balance.mpc.constraints import constraints
from legged_balance.mpc.cost import quadratic_cost, tracking_rows
from legged_balance.mpc.horizon import Horizon, cut_horizon
from legged_balance.mpc.model import Centroidal, centroidal_model
from legged_balance.mpc.prediction import Prediction, predict
from legged_balance.mpc.qp import solve_qp
from legged_balance.mpc.reference import (
    FootReference,
    PlanArrays,
    body_reference,
    foot_reference,
    heading_of,
)
from legged_balance.swing.tracker import Swings
from legged_gait.plan import GaitPlan
from legged_model.arrays import Array, Rotation, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.rotations import from_vector, yaw_rotation
from legged_model.numerics.small_matrices import apply, apply_transposed, product, put
from legged_model.robot import Robot

LOOK_AHEAD = 0.4  # the trunk is steered to where the MPC has it this much later
LAST_AIM = 0.85  # progress after which a swinging foot keeps its target


class Decision(NamedTuple):
    """World axes. Wrenches are in weights and in weights times L."""

    wrenches: Array  # (legs, axes), each in its ground frame
    ground_frames: Array  # (legs, 3, 3)
    trunk_time: float  # s
    trunk_rotation: Rotation
    trunk_spin: Vector3  # rad/s


class Mpc:
    def __init__(self, robot: Robot) -> None:
        self.model = centroidal_model(robot)
        self.failed = False

    def decide(
        self,
        plan: GaitPlan,
        now: float,
        estimate: Estimate,
        foot_rotations: Array,
        swings: Swings,
        contact_limits: Array,
        disturbance: Array,
    ) -> Decision:
        """Also aims the swinging feet. If the QP fails, the feet share the weight evenly."""
        model, path, steps = self.model, plan.path, plan.steps
        arrays = PlanArrays(
            *(path.times, path.positions, path.velocities, path.orientations),
            *(steps.footholds, steps.neutrals, steps.normals, steps.headings),
            *(steps.freedom, steps.lift, plan.mapped),
        )
        timing = (steps.liftoff, steps.touchdown, plan.period, plan.static, now)
        for keeps_reach in (True, False):  # a foothold's region may lie out of reach
            horizon, feet, states, problem = _pose(
                model,
                arrays,
                timing,
                estimate,
                foot_rotations,
                swings,
                contact_limits,
                disturbance,
                keeps_reach,
            )
            solution = solve_qp(*problem) if horizon.size else None
            if solution is not None:
                break
        self.failed = solution is None
        if solution is None:
            solution = _even_share(horizon)
        return _decision(model, arrays, estimate, horizon, feet, states, solution, swings, now)


@kernel
def _pose(
    model: Centroidal,
    plan: PlanArrays,
    timing: tuple[Array, Array, float, bool, float],
    estimate: Estimate,
    foot_rotations: Array,
    swings: Swings,
    contact_limits: Array,
    disturbance: Array,
    keeps_reach: bool,
) -> tuple[Horizon, FootReference, Prediction, tuple[Array, Array, Array, Array, Array]]:
    liftoff, touchdown, period, static, now = timing
    unit, axes = model.time_scale, yaw_rotation(heading_of(estimate.rotation))
    horizon = cut_horizon(
        swings, (liftoff - now) / unit, (touchdown - now) / unit, period / unit, model.axes
    )
    body = body_reference(model, plan, estimate, horizon, now)
    feet = foot_reference(model, plan, estimate, horizon, body, foot_rotations, now)
    load = steady_wrench(disturbance)
    put(load[3:], apply_transposed(axes, load[3:]))
    states = predict(model, estimate, horizon, body, feet, plan.lift, load)
    aims = np.empty_like(swings.target)
    for leg in range(len(aims)):
        put(aims[leg], apply_transposed(axes, swings.target[leg] - estimate.com) / model.length)
    rows, carried = tracking_rows(horizon, body, feet, states, static), 1 - load[2]
    hessian, gradient = quadratic_cost(model, horizon, feet, swings, aims, rows, carried)
    matrix, upper, lower = constraints(
        model, plan, horizon, body, feet, states, contact_limits, carried, keeps_reach
    )
    return horizon, feet, states, (hessian, gradient, matrix, upper, lower)


def _even_share(horizon: Horizon) -> Array:
    solution = np.zeros(horizon.size)
    for columns in horizon.columns:
        used = columns[columns >= 0]
        solution[used + 2] = 1 / max(len(used), 1)
    return solution


@kernel
def _aim(
    model: Centroidal,
    plan: PlanArrays,
    estimate: Estimate,
    horizon: Horizon,
    feet: FootReference,
    solution: Array,
    swings: Swings,
) -> None:
    stances, axes = horizon.stances, yaw_rotation(heading_of(estimate.rotation))
    for stance, column in enumerate(stances.column):
        leg, hold = stances.leg[stance], stances.hold[stance]
        under_way = column >= 0 and (stance == 0 or stances.leg[stance - 1] != leg)
        if not under_way or (swings.aimed[leg] and swings.progress[leg] > LAST_AIM):
            continue
        point = feet.points[stance].copy()
        point[0] += solution[column]
        point[1] += solution[column + 1]
        target = estimate.com + apply(axes, point) * model.length
        if plan.mapped:
            normal, moved = plan.normals[leg, hold], target - plan.footholds[leg, hold]
            target[2] -= (normal[0] * moved[0] + normal[1] * moved[1]) / max(normal[2], 0.5)
        else:
            target[2] = height_at(estimate.plane, target[0], target[1])
        put(swings.target[leg], target)
        swings.aimed[leg] = True


@kernel
def _decision(
    model: Centroidal,
    plan: PlanArrays,
    estimate: Estimate,
    horizon: Horizon,
    feet: FootReference,
    states: Prediction,
    solution: Array,
    swings: Swings,
    now: float,
) -> Decision:
    _aim(model, plan, estimate, horizon, feet, solution, swings)
    legs, axes = len(model.homes), yaw_rotation(heading_of(estimate.rotation))
    wrenches, frames = np.zeros((legs, model.axes)), np.zeros((legs, 3, 3))
    for stance in range(len(horizon.stances.leg) - 1, -1, -1):  # so a leg's first stance wins
        leg, column = horizon.stances.leg[stance], horizon.columns[0, stance]
        frame = product(axes, feet.frames[stance])
        for row in range(3):
            put(frames[leg, row], frame[row])
        if column >= 0:
            put(wrenches[leg], solution[column : column + model.axes])
    knot = 1
    while knot < len(horizon.times) - 1 and horizon.times[knot] < LOOK_AHEAD:
        knot += 1
    variables = np.ones(horizon.size + 1)
    put(variables, solution)
    turn = apply(states.attitude[knot], variables) - apply(states.attitude[0], variables)
    return Decision(
        wrenches,
        frames,
        now + horizon.times[knot] * model.time_scale,
        product(from_vector(apply(axes, turn)), estimate.rotation),
        apply(axes, apply(states.spin[knot], variables)) / model.time_scale,
    )
