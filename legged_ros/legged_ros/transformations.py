"""Stands in for ROS's `tf_transformations`, on the library that it wraps. The order is xyzw."""

import numpy as np
from transforms3d.quaternions import mat2quat, quat2mat

from legged_model.arrays import Array


def quaternion_matrix(quaternion: Array) -> Array:
    """The 4 x 4 matrix of a quaternion in the order x, y, z, w."""
    matrix = np.eye(4)
    matrix[:3, :3] = quat2mat(quaternion[[3, 0, 1, 2]])
    return matrix


def quaternion_from_matrix(matrix: Array) -> Array:
    """The inverse of `quaternion_matrix`."""
    wxyz: Array = mat2quat(matrix[:3, :3])
    return wxyz[[1, 2, 3, 0]]
