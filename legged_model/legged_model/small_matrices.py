"""Linear algebra for kernels. At these sizes plain loops beat BLAS, and take any memory layout."""

import numpy as np

from legged_model.arrays import Array
from legged_model.compiled import inlined, kernel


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
    result = np.zeros(matrix.shape[1])
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            result[j] += matrix[i, j] * vector[i]
    return result


@kernel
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


@kernel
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


@inlined
def norm(vector: Array) -> float:
    total = 0.0
    for value in vector:
        total += value * value
    return float(total**0.5)


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
