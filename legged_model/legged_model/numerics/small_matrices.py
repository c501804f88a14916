"""Linear algebra for kernels. At these sizes plain loops beat BLAS, and take any memory layout."""

import math

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import inlined, jitable, kernel


@inlined
def apply(matrix: Array, vector: Array) -> Array:
    """matrix @ vector"""
    result = np.zeros(matrix.shape[0])
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            result[i] += matrix[i, j] * vector[j]
    return result


@inlined
def apply_transposed(matrix: Array, vector: Array) -> Array:
    """matrix.T @ vector"""
    return apply(matrix.T, vector)


@jitable
def product(left: Array, right: Array) -> Array:
    """left @ right"""
    result = np.zeros((left.shape[0], right.shape[1]))
    for i in range(left.shape[0]):
        for k in range(left.shape[1]):
            factor = left[i, k]
            if factor != 0.0:
                for j in range(right.shape[1]):
                    result[i, j] += factor * right[k, j]
    return result


@jitable
def solve(matrix: Array, right: Array) -> Array:
    """matrix⁻¹ @ right by elimination. No pivoting: the matrix is about positive definite."""
    reduced, result = matrix.copy(), right.copy()
    size = len(reduced)
    for pivot in range(size):
        for row in range(size):
            factor = reduced[row, pivot] / reduced[pivot, pivot]
            if row != pivot:
                for column in range(pivot, size):
                    reduced[row, column] -= factor * reduced[pivot, column]
                for column in range(result.shape[1]):
                    result[row, column] -= factor * result[pivot, column]
    for row in range(size):
        for column in range(result.shape[1]):
            result[row, column] /= reduced[row, row]
    return result


@inlined
def add_scaled(target: Array, source: Array, factor: float) -> None:
    """target += factor * source, for vectors, with no temporary."""
    for i in range(len(source)):
        target[i] += factor * source[i]


@inlined
def put(target: Array, source: Array) -> None:
    """target[:] = source, for vectors. Numba takes seconds to compile the slice assignment."""
    for i in range(len(source)):
        target[i] = source[i]


@kernel
def norm(vector: Array) -> float:
    """The Euclidean length."""
    total = 0.0
    for value in vector:
        total += value * value
    return math.sqrt(total)


@jitable
def clamp(value: float, low: float, high: float) -> float:
    """The number from `low` to `high` that is nearest to `value`."""
    return min(max(value, low), high)


@kernel
def cross(a: Vector3, b: Vector3) -> Vector3:
    """a × b"""
    result = np.empty(3)
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        result[i] = a[j] * b[k] - a[k] * b[j]
    return result


@kernel
def skew(v: Vector3) -> Array:
    """The matrix for which `skew(v) @ w` is the cross product of v and w."""
    x, y, z = v
    return np.array(((0.0, -z, y), (z, 0.0, -x), (-y, x, 0.0)))


@kernel
def all_within(values: Array, largest: float) -> bool:
    """Whether no value of a vector is larger in size. False for NaN too."""
    within = True
    for value in values:
        within = within and abs(value) <= largest
    return within
