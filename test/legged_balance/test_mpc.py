"""The compiled MPC against a plain, dense statement of the same problem, in real situations."""

import functools
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pinocchio as pin
import pytest
from scipy.linalg import expm
from scipy.optimize import nnls

from legged_balance.mpc import problem
from legged_balance.mpc.model import contact_cone, mpc_model
from legged_balance.mpc.prediction import LEAST_SWING_LEFT, predict
from legged_balance.mpc.problem import MpcWeights, build_mpc_qp
from legged_balance.mpc.qp import UNBOUNDED, Qp, free_optimum, solve_qp
from legged_balance.mpc.reference import make_reference
from legged_balance.mpc.solver import Mpc
from legged_balance.swing.shape import course
from legged_bench.trials.robots import named_robot
from legged_sim.scenario import Push, Scenario, run

Z = np.array([0.0, 0.0, 1.0])
WEIGHTS = MpcWeights(*np.multiply(MpcWeights(), np.linspace(0.7, 1.4, len(MpcWeights()))))
WALKS = {
    "trot": {"robot": "quadruped", "gait": "trot", "velocity": (0.6, 0.1, 0.5)},
    "crawl on a map": {"gait": "crawl", "velocity": (0.1, 0, 0), "terrain": "rough"},
    "bound": {"robot": "quadruped", "gait": "bound", "velocity": (0.8, 0, 0)},
    "biped": {"robot": "biped", "velocity": (0.5, 0, 0.3)},
    "biped on stairs": {"robot": "biped", "velocity": (0.5, 0, 0), "terrain": "stairs"},
    "spider": {"robot": "spider", "velocity": (0.2, 0, 0)},
}


@functools.cache
def posed(walk):
    """The model, and the references of three moments after a push."""
    scenario = Scenario(**WALKS[walk], seconds=1.5, pushes=(Push(1.0, (0.0, 0.15, 0.0)),))
    with mock.patch.object(Mpc, "_solve", autospec=True, side_effect=Mpc._solve) as solve:
        assert not run(scenario).fell
    model = mpc_model(named_robot(scenario.robot))
    return model, [make_reference(model, call.args[2]) for call in solve.call_args_list[-18::7]]


def roll_out(model, reference, x):
    """The state at each knot for the variables x, by the exponential of ṡ = A s + b."""
    horizon, feet, stances = reference.horizon, reference.feet, reference.horizon.stances
    shifts = np.array([[*x[c : c + 2], 0] if c >= 0 else np.zeros(3) for c in stances.column])
    footholds = feet.points + shifts
    s = np.r_[np.zeros(3), reference.velocity, reference.momentum, reference.attitude, 1.0]
    states, spins, wrenches = [s], [np.zeros(3)], []
    for k, span in enumerate(horizon.spans):
        centre, support = reference.body.com[k : k + 2].mean(axis=0), horizon.support[k] * Z
        force = reference.load[:3] - Z
        torque = np.r_[reference.load[3:5], 0] + np.cross(centre, support)
        for i in np.flatnonzero(horizon.columns[k] >= 0):
            w = np.r_[x[horizon.columns[k, i] :][: model.axes], np.zeros(6 - model.axes)]
            f, m = feet.frames[i] @ w[:3], feet.frames[i] @ w[3:]
            force = force + f
            torque += np.cross(feet.points[i] - centre, f) + m
            torque += np.cross(shifts[i], support / horizon.standing[k])
            wrenches.append(SimpleNamespace(segment=k, stance=i, local=w[: model.axes], f=f, m=m))
        A = np.zeros((13, 13))  # of c, v, h, θ and 1
        A[0:3, 3:6], A[6:9, 0:3] = np.eye(3), pin.skew(support)
        A[9:12, 3:6], A[9:12, 6:9] = model.per_linear, model.per_angular
        A[3:6, 12], A[6:9, 12] = force, torque
        s = expm(A * span) @ s
        spin = A[9:12] @ s
        for i in np.flatnonzero(stances.column >= 0):  # the legs' swing turns the trunk
            lifted, duration = stances.begin[i] - stances.swing[i], stances.swing[i]
            early, late = (horizon.times[k : k + 2] - lifted) / duration
            if early < 1 and late > 0:
                previous = stances.previous[i]
                chord = footholds[i] - (footholds[previous] if previous >= 0 else feet.origins[i])
                now, before, after = (
                    np.array(course(progress, reference.careful, *feet.ledges[i]))
                    for progress in (-lifted / duration, early, late)
                )
                ledge = feet.ledges[i, 0] * Z
                chord = (chord - ledge * (1 - now[1, 0])) / max(1 - now[0, 0], LEAST_SWING_LEFT)
                effect = model.per_foot[stances.leg[i]] @ np.c_[chord, ledge, feet.lifts[i] * Z]
                s[9:12] += effect @ (after - before)[:, 0]
                spin += effect @ after[:, 1] / duration
        states.append(s)
        spins.append(spin)
    com, velocity, momentum, attitude, _ = np.split(np.array(states), [3, 6, 9, 12], axis=1)
    motion = {"com": com, "velocity": velocity, "attitude": attitude, "spin": np.array(spins)}
    motion["momentum"] = np.r_[np.zeros((1, 3)), momentum[1:]]
    return SimpleNamespace(**motion, footholds=footholds, shifts=shifts, wrenches=wrenches)


def residuals(model, reference, x):
    """The cost is half the sum of their squares."""
    s, w, (horizon, body, feet) = roll_out(model, reference, x), WEIGHTS, reference[:3]
    dt = (horizon.spans + np.r_[horizon.spans[1:], problem.AFTERMATH])[:, None] / 2
    yaw = w.yaw * (problem.SQUARING if reference.stairs and model.axes == 6 else 1)
    terms = [
        (w.height * dt, (s.com - body.com)[1:, 2:]),
        (np.array([w.tilt, w.tilt, yaw]) * dt, (s.attitude - body.attitude)[1:]),
        (np.array([w.speed, w.speed, w.climb]) * dt, (s.velocity - body.velocity)[1:]),
        (w.spin * dt, s.spin[1:] - np.diff(body.attitude, axis=0) / horizon.spans[:, None]),
    ]
    if reference.stairs:
        capture = s.com[:, 0] + s.velocity[:, 0] + s.momentum[:, 1]
        planned = reference.lag + body.way[:, 0] + body.velocity[:, 0]
        terms += [(problem.CAPTURE * dt[:, 0], (capture - planned)[1:])]
    neutral = w.static_neutral if reference.static else w.neutral
    for each in s.wrenches:
        k, i = each.segment, each.stance
        span, count = horizon.spans[k], horizon.standing[k]
        offset = s.footholds[i] - s.com[k + 1] - (feet.neutrals[i] - body.way[k + 1])
        even_share = horizon.support[k] * (1 - reference.load[2]) / count * Z
        terms += [(neutral * span / count, offset[:2])]
        terms += [(w.force * span * count, each.f - even_share)]
        terms += [(w.sole_moment * span * count, each.m)]
    for i in np.flatnonzero(horizon.stances.column >= 0):
        terms += [(w.steady_aim * feet.commitment[i], (s.footholds[i] - feet.aims[i])[:2])]
        terms += [(w.foothold, s.shifts[i])]
    return np.concatenate([(np.sqrt(weight) * error).ravel() for weight, error in terms])


def slacks(model, reference, x):
    """The constraints hold where none is negative."""
    s, (horizon, body, feet), found = roll_out(model, reference, x), reference[:3], []
    stances, most = horizon.stances, problem.MOST_FORCE * (1 - reference.load[2])
    for each in s.wrenches:
        found += [each.local[2], most - each.local[2], *-(reference.cone @ each.local)]
    for i in np.flatnonzero(stances.column >= 0):
        leg, knot = stances.leg[i], stances.knot[i]
        heading, from_com = pin.exp3(body.attitude[knot, 2] * Z), s.footholds[i] - s.com[knot]
        boxes = [((from_com - heading @ model.homes[leg])[:2], feet.freedom[i])]
        if reference.mapped:
            shift = (s.shifts[i] @ feet.frames[i])[:2]
            boxes = [(boxes[0][0], problem.MAPPED_REACH), (shift, feet.freedom[i])]
        for offset, size in boxes:
            found += [*(size - offset), *(size + offset)]
        if reference.mapped and len(model.homes) > 2:
            home = (heading @ model.homes[leg])[1]
            inner = -5 if home > 0 else -7  # the box's side that is toward the middle
            found[inner] = min(
                found[inner], np.sign(home) * (from_com[1] - problem.OWN_SIDE * home)
            )
        hip = heading @ model.hips[leg]
        along = feet.points[i] - body.com[knot] - hip
        along /= np.linalg.norm(along)
        if np.linalg.norm(along[:2]) > problem.SLANTED and not reference.stairs:
            found += [model.extents[leg] - along @ (from_com - hip)]
        others = np.flatnonzero((stances.leg != leg) & (stances.begin < stances.begin[i]))
        if len(model.homes) == 2 and len(others):
            outward = heading[:, 1] * np.sign(model.homes[leg, 1])
            found += [outward @ (s.footholds[i] - s.footholds[others[-1]]) - model.foot_gap]
    return np.array(found)


def affine(function, size):
    """The matrix [J c] of a function J x + c, by finite differences."""
    constant = function(np.zeros(size))
    return np.stack([*(function(x) - constant for x in np.eye(size)), constant], axis=-1)


@pytest.mark.parametrize("walk", WALKS)
def test_the_prediction_is_the_integral_of_the_dynamics(walk):
    model, references = posed(walk)
    for reference in references:
        x = np.random.default_rng(0).normal(size=reference.horizon.size)
        plain = roll_out(model, reference, x)
        for name, expressions in predict(model, reference)._asdict().items():
            assert expressions @ np.r_[x, 1] == pytest.approx(getattr(plain, name), abs=1e-9), name


@pytest.mark.parametrize("walk", WALKS)
def test_the_cost_and_the_constraints_are_those_of_the_plain_statement(walk):
    model, (_, reference, _) = posed(walk)
    size, qp = reference.horizon.size, build_mpc_qp(*parts(model, reference))
    cost = affine(functools.partial(residuals, model, reference), size)
    assert qp.hessian == pytest.approx(cost[:, :-1].T @ cost[:, :-1], rel=1e-7, abs=1e-8)
    assert qp.gradient == pytest.approx(cost[:, :-1].T @ cost[:, -1], rel=1e-7, abs=1e-8)
    for x in np.random.default_rng(0).normal(size=(3, size)):
        values = np.r_[x, qp.matrix @ x]
        compiled = np.r_[values - qp.lower, qp.upper - values]
        compiled = np.sort(compiled[compiled < UNBOUNDED / 2])
        assert compiled == pytest.approx(np.sort(slacks(model, reference, x)), abs=1e-9)


@pytest.mark.parametrize("walk", WALKS)
def test_the_solution_meets_the_plain_statement_s_conditions_for_an_optimum(walk):
    model, (reference, _, _) = posed(walk)
    x = np.r_[solve_qp(build_mpc_qp(*parts(model, reference))), 1]
    cost, rows = (
        affine(functools.partial(each, model, reference), len(x) - 1)
        for each in (residuals, slacks)
    )
    assert (rows @ x).min() > -1e-6
    active = np.r_[rows[rows @ x < 1e-6], np.zeros((1, len(x)))]
    _, unexplained = nnls(active[:, :-1].T, cost[:, :-1].T @ (cost @ x), maxiter=10_000)
    assert unexplained < 1e-5  # the gradient is a positive sum of active constraints' normals


def test_a_free_optimum_is_taken_only_where_it_is_the_solver_s_answer():
    random, taken = np.random.default_rng(0), []
    for _ in range(50):
        root, limits = random.normal(size=(9, 6)), np.ones(8)
        qp = Qp(root.T @ root, random.normal(size=6), random.normal(size=(2, 6)), limits, -limits)
        x, is_feasible = free_optimum(qp)
        assert is_feasible == np.allclose(x, solve_qp(qp))
        taken.append(is_feasible)
    assert 0 < sum(taken) < 50


def parts(model, reference):
    return model, reference, predict(model, reference), WEIGHTS, True


def test_the_cone_holds_friction_and_the_centre_of_pressure():
    biped = named_robot("biped")
    cone, (toe, _) = contact_cone(biped, 0.5), biped.legs[0].sole / biped.leg_length
    inside = [(0.49, -0.49, 1, 0, 0, 0), (0, 0, 1, 0, 0.8 * toe, 0)]
    outside = [(0.51, 0, 1, 0, 0, 0), (0, 0, 1, 0, toe, 0), (0, 0, -1, 0, 0, 0)]
    assert [(cone @ wrench).max() <= 0 for wrench in inside + outside] == [1, 1, 0, 0, 0]
