"""Quadratic programs, stated term by term and solved by DAQP.

An **expression** is affine in the variables x: a row a stands for a[:-1] · x + a[-1].
"""

from typing import NamedTuple

import daqp
import numpy as np

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import inlined, jitable
from legged_model.numerics.small_matrices import add_scaled, all_within, apply, put, solve

UNBOUNDED = 1e30
MOST_ITERATIONS = 300  # several times what a hard push needs, and it bounds a tick's time


class Qp(NamedTuple):
    """Minimise ½ xᵀ hessian x + gradient · x, with lower ≤ (x, matrix x) ≤ upper."""

    hessian: Array
    gradient: Array
    matrix: Array
    upper: Array
    lower: Array


class QpBuilder(NamedTuple):
    """Collects the terms of a `Qp`."""

    residuals: Array  # expressions, whose squares are summed
    diagonal: Array  # the hessian's and the gradient's terms in single variables
    matrix: Array
    bounds: Array  # lower and upper
    rows: Indices  # how many residuals and how many constraints there are so far


@jitable
def start_qp(variables: int, most_residuals: int, most_constraints: int) -> QpBuilder:
    """A problem with no cost and no constraint."""
    bounds = np.full((2, variables + most_constraints), UNBOUNDED)
    bounds[0] = -UNBOUNDED
    return QpBuilder(
        np.zeros((most_residuals, variables + 1)),
        np.zeros((2, variables)),
        np.zeros((most_constraints, variables)),
        bounds,
        np.zeros(2, np.int64),
    )


@inlined
def penalise(qp: QpBuilder, expression: Array, wanted: float, weight: float) -> None:
    """Add ½ weight (expression - wanted)² to the cost."""
    add_scaled(qp.residuals[qp.rows[0]], expression, weight**0.5)
    qp.residuals[qp.rows[0], -1] -= wanted * weight**0.5
    qp.rows[0] += 1


@inlined
def penalise_variable(qp: QpBuilder, variable: int, wanted: float, weight: float) -> None:
    """Add ½ weight (x[variable] - wanted)² to the cost."""
    qp.diagonal[0, variable] += weight
    qp.diagonal[1, variable] -= weight * wanted


@inlined
def constrain(qp: QpBuilder, expression: Array, low: float, high: float) -> None:
    """Require low ≤ expression ≤ high."""
    put(qp.matrix[qp.rows[1]], expression[:-1])
    bound_variable(
        qp, len(expression) - 1 + qp.rows[1], low - expression[-1], high - expression[-1]
    )
    qp.rows[1] += 1


@inlined
def bound_variable(qp: QpBuilder, variable: int, low: float, high: float) -> None:
    """Require low ≤ x[variable] ≤ high."""
    qp.bounds[0, variable], qp.bounds[1, variable] = low, high


@jitable
def constrain_to_cone(qp: QpBuilder, cone: Array, first: int) -> None:
    """Require cone @ wrench ≤ 0, of the wrench whose variables start at `first`."""
    for face in cone:
        put(qp.matrix[qp.rows[1], first:], face)
        bound_variable(qp, qp.matrix.shape[1] + qp.rows[1], -UNBOUNDED, 0.0)
        qp.rows[1] += 1


@jitable
def finish_qp(qp: QpBuilder) -> Qp:
    """The problem as DAQP takes it."""
    size, rows, residuals = qp.matrix.shape[1], qp.rows[1], qp.residuals[: qp.rows[0]]
    gram = np.dot(residuals.T, residuals)
    for variable in range(size):
        gram[variable, variable] += qp.diagonal[0, variable]
    hessian, gradient = gram[:size, :size].copy(), gram[size, :size] + qp.diagonal[1]
    upper, lower = qp.bounds[1, : size + rows], qp.bounds[0, : size + rows]
    return Qp(hessian, gradient, qp.matrix[:rows], upper, lower)


@jitable
def free_optimum(qp: Qp) -> tuple[Array, bool]:
    """The minimum with no constraints, and whether it meets them, and so is the solution."""
    x = -solve(qp.hessian, qp.gradient.reshape(-1, 1)).ravel()
    values = np.concatenate((x, apply(qp.matrix, x)))
    return x, bool(((qp.lower <= values) & (values <= qp.upper)).all())


def solve_qp(qp: Qp) -> Array | None:
    """None if the problem is empty, has no solution, is not finite, or takes too long."""
    if not (len(qp.gradient) and all_within(qp.gradient, 1e9)):
        return None
    solution, _, status, _ = daqp.solve(*qp, iter_limit=MOST_ITERATIONS)
    return solution if status >= 1 and all_within(solution, 1e3) else None
