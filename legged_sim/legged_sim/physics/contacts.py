"""Sums MuJoCo's contacts between the robot and the ground."""

from numpy import int32
from numpy.typing import NDArray

from legged_model.arrays import Array, Indices
from legged_model.numerics.compiled import kernel
from legged_model.numerics.small_matrices import add_scaled
from legged_model.numerics.triples import dot

TRUNK, LIMB, GROUND, WALL = -1, -2, -3, -4  # what a geom is, if not the foot of a numbered leg


# MuJoCo's, for each contact: two geoms, a point, a frame, and the address of its forces.
Contacts = tuple[NDArray[int32], Array, Array, NDArray[int32]]


@kernel
def sum_contacts(
    contacts: Contacts, forces: Array, roles: Indices, loads: Array, pressure: Array
) -> tuple[bool, bool]:
    """Fill each leg's load and the centre of pressure. Does the trunk touch? Is a wall touched?"""
    geoms, points, frames, addresses = contacts
    trunk = wall = False
    weight = 0.0
    for contact in range(len(addresses)):
        address = addresses[contact]
        if address < 0 or min(roles[geoms[contact, 0]], roles[geoms[contact, 1]]) > GROUND:
            continue
        for side in range(2):
            role = roles[geoms[contact, side]]
            trunk, wall = trunk or role == TRUNK, wall or role == WALL
            if role >= 0:
                loads[role] += forces[address]
        upward = dot(forces[address:], frames[contact, 2::3])
        weight += abs(upward)
        add_scaled(pressure, points[contact], abs(upward))
    pressure /= weight
    return trunk, wall
