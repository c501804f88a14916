"""Vectors as three numbers, for a kernel's inner loops, which can't afford to allocate arrays."""

import math

import numpy as np

from legged_model.arrays import Array, Vector3
from legged_model.numerics.compiled import inlined

Triple = tuple[float, float, float]


@inlined
def row(points: Array, index: int | np.integer) -> Triple:
    """points[index]"""
    return points[index, 0], points[index, 1], points[index, 2]


@inlined
def set_row(points: Array, index: int, point: Triple) -> None:
    """points[index] = point"""
    points[index, 0], points[index, 1], points[index, 2] = point


@inlined
def scaled(factor: float, vector: Triple) -> Triple:
    """factor * vector"""
    return factor * vector[0], factor * vector[1], factor * vector[2]


@inlined
def crossed(a: Triple | Vector3, b: Triple | Vector3) -> Triple:
    """a × b"""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def dot(a: Triple | Vector3, b: Triple | Vector3) -> float:
    """a · b"""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def moved(point: Triple | Vector3, distance: float, way: Triple | Vector3) -> Triple:
    """point + distance * way"""
    return point[0] + distance * way[0], point[1] + distance * way[1], point[2] + distance * way[2]


@inlined
def between(start: Triple | Vector3, end: Triple | Vector3) -> Triple:
    """end - start"""
    return moved(end, -1.0, start)


@inlined
def direction_and_length(vector: Triple) -> tuple[Triple, float]:
    """The length is never quite zero, so the direction is always finite."""
    length = math.sqrt(dot(vector, vector)) + 1e-12
    return (vector[0] / length, vector[1] / length, vector[2] / length), length


@inlined
def across(direction: Triple) -> tuple[Triple, Triple]:
    """Two unit vectors that make a right-handed frame with this one, which comes last."""
    other = (1.0, 0.0, 0.0) if abs(direction[0]) < 0.7 else (0.0, 1.0, 0.0)
    first = direction_and_length(crossed(direction, other))[0]
    return first, crossed(direction, first)
