"""The QP solver, made safe for a control loop."""

import daqp

from legged_model.arrays import Array
from legged_model.numerics.small_matrices import all_within

MOST_ITERATIONS = 300  # several times what a hard push needs, and it bounds a tick's time


def solve_qp(
    hessian: Array, gradient: Array, matrix: Array, upper: Array, lower: Array
) -> Array | None:
    """None if the problem has no solution, is not finite, or takes too long."""
    if not all_within(gradient, 1e9):
        return None
    solution, _, status, _ = daqp.solve(
        hessian, gradient, matrix, upper, lower, iter_limit=MOST_ITERATIONS
    )
    return solution if status >= 1 and all_within(solution, 1e3) else None
